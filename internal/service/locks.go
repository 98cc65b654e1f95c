package service

import (
	"sync"
	"time"
)

// userLocks lets one request of this process at a time change a user. Between processes the
// commit's stamp decides.
type userLocks struct {
	mu    sync.Mutex
	held  map[userKey]*userLock
	spare sync.Pool
}

type userKey struct{ namespace, user string }

type userLock struct {
	turn    chan struct{} // full while held; waiters are served in order
	holders int           // the holder and those who wait
}

// lock returns nil if the deadline passes first.
func (l *userLocks) lock(key userKey, deadline time.Time) *userLock {
	l.mu.Lock()
	lock := l.held[key]
	if lock == nil {
		if l.held == nil {
			l.held = map[userKey]*userLock{}
		}
		if lock, _ = l.spare.Get().(*userLock); lock == nil {
			lock = &userLock{turn: make(chan struct{}, 1)}
		}
		l.held[key] = lock
	}
	lock.holders++
	l.mu.Unlock()

	select {
	case lock.turn <- struct{}{}:
		return lock
	default: // only a request that has to wait pays for a timer
	}
	select {
	case lock.turn <- struct{}{}:
		return lock
	case <-time.After(time.Until(deadline)):
		l.leave(key, lock)
		return nil
	}
}

func (l *userLocks) unlock(key userKey, lock *userLock) {
	<-lock.turn
	l.leave(key, lock)
}

func (l *userLocks) leave(key userKey, lock *userLock) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if lock.holders--; lock.holders == 0 {
		delete(l.held, key)
		l.spare.Put(lock)
	}
}
