package httpapi

import (
	"context"
	"log"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"
)

const (
	pingTimeout = time.Second
	// keepAliveInterval stays under the 30 to 60 seconds after which proxies drop a quiet connection.
	keepAliveInterval = 25 * time.Second
)

// NewServer returns a server whose timeouts keep a slow client from holding a connection for long.
func NewServer(handler http.Handler, logger *slog.Logger) *http.Server {
	return &http.Server{
		Handler:      handler,
		ReadTimeout:  10 * time.Second, // for the headers and the body together, which saves resetting a timer
		WriteTimeout: time.Minute,
		// Above load balancers' own idle timeouts, so that they never reuse a connection as it closes.
		IdleTimeout:    11 * time.Minute,
		MaxHeaderBytes: 64 << 10, // a GET's query counts too
		ConnContext:    withConn,
		ErrorLog:       log.New(serverLog{logger}, "", 0),
	}
}

// Serve serves a NewServer on a TCP listener, until it is closed.
func Serve(server *http.Server, tcp net.Listener) error { return server.Serve(listener{tcp}) }

// serverLog gives net/http's reports one message, by which the logger can thin them out.
type serverLog struct{ *slog.Logger }

func (s serverLog) Write(line []byte) (int, error) {
	s.Error("HTTP server error", "error", strings.TrimSpace(string(line)))
	return len(line), nil
}

// Shutdown stops the handler's server. It ends streams, and lets requests under way finish until
// ctx ends.
func (h *Handler) Shutdown(ctx context.Context, server *http.Server) error {
	h.drain(endShutdown)
	if err := server.Shutdown(ctx); err != nil {
		_ = server.Close()
		return err
	}
	closed := make(chan struct{})
	go func() {
		h.sockets.Wait() // the server does not track them
		close(closed)
	}()
	select {
	case <-closed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
