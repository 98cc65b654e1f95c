package httpapi

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// conn spares a request two of net/http's chores: moving the socket's timers seven times, and a
// read whose only purpose is to notice a client that hangs up.
type conn struct {
	net.Conn
	reading, writing deadline
	watched          atomic.Bool
	skipped          bool // the last read
}

type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	socket, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return newConn(socket), nil
}

func newConn(socket net.Conn) *conn {
	return &conn{Conn: socket, reading: deadline{arm: socket.SetReadDeadline}, writing: deadline{arm: socket.SetWriteDeadline}}
}

type connKey struct{}

func withConn(ctx context.Context, c net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, c)
}

// watchForHangUp makes the request's context end when its client goes, which only a stream needs.
// It must be called before the body is read.
func watchForHangUp(r *http.Request) {
	if c, ok := r.Context().Value(connKey{}).(*conn); ok {
		c.watched.Store(true)
	}
}

// Read finds nothing for a read of one byte, which is how net/http watches for a hang-up.
// A reader that does need the byte asks again, and gets it.
func (c *conn) Read(into []byte) (int, error) {
	if c.skipped = len(into) == 1 && !c.skipped && !c.watched.Load(); c.skipped {
		return 0, nil
	}
	return c.reading.during(c.Conn.Read, into)
}

func (c *conn) Write(from []byte) (int, error) { return c.writing.during(c.Conn.Write, from) }

func (c *conn) SetReadDeadline(at time.Time) error  { return c.reading.set(at) }
func (c *conn) SetWriteDeadline(at time.Time) error { return c.writing.set(at) }

func (c *conn) SetDeadline(at time.Time) error {
	return errors.Join(c.reading.set(at), c.writing.set(at))
}

// CloseWrite lets a client that is still sending see the refusal of its request.
func (c *conn) CloseWrite() error { return c.Conn.(*net.TCPConn).CloseWrite() }
