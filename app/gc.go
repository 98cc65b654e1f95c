package app

import (
	"os"
	"runtime"
)

const ballastBytes = 48 << 20

// roomyHeap makes the collector run less often while the heap is small, as it usually is, until
// the returned function is called. A higher GOGC would also multiply a large heap. The ballast is
// never touched, so it takes no physical memory itself.
func roomyHeap() (release func()) {
	var ballast []byte
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, ballastBytes)
	}
	return func() { runtime.KeepAlive(ballast) }
}
