package httpapi

import (
	"sync"
	"time"
)

// maxEarly is how much sooner than asked a deadline may pass.
const maxEarly = 100 * time.Millisecond

// deadline reaches the socket only when a read or write depends on it, and it has moved.
type deadline struct {
	arm func(time.Time) error

	mu            sync.Mutex
	wanted, armed time.Time
	calls         int
}

func (d *deadline) set(at time.Time) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.wanted = at
	return d.sync()
}

func (d *deadline) during(call func([]byte) (int, error), buffer []byte) (int, error) {
	d.count(1)
	defer d.count(-1)
	return call(buffer)
}

func (d *deadline) count(calls int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.calls += calls
	_ = d.sync() // it fails only on a closed socket, as the call then does
}

func (d *deadline) sync() error {
	if early := d.wanted.Sub(d.armed); d.calls == 0 || 0 <= early && early <= maxEarly {
		return nil
	}
	d.armed = d.wanted
	return d.arm(d.armed)
}
