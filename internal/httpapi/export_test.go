package httpapi

import "time"

func init() {
	keyCheckInterval, streamWriteTimeout = 20*time.Millisecond, 2*time.Second
}
