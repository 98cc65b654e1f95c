package httpapi

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler/transport"

	"rollcall/internal/engine"
	"rollcall/internal/fault"
)

// wantsEvents is false for a client that takes JSON too: urql lists event streams with every query.
func wantsEvents(r *http.Request) bool {
	accept := first(r.Header, "Accept")
	return strings.Contains(accept, "text/event-stream") && !strings.Contains(accept, "json") && transport.SSE{}.Supports(r)
}

// serveEvents answers the request, unless it returns a refusal.
func (h *Handler) serveEvents(w http.ResponseWriter, r *http.Request, g *gate, admitted pass, id string) *fault.Error {
	watchForHangUp(r)
	if refusal := engine.VetBody(w, r); refusal != nil {
		return refusal
	}
	s := h.newStream(r, g, id)
	defer s.close()
	if refusal := s.open(admitted); refusal != nil {
		return refusal
	}
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	events := &eventWriter{ResponseWriter: w, control: http.NewResponseController(w), stream: s}
	defer events.close()
	transport.SSE{KeepAlivePingInterval: keepAliveInterval}.Do(events, r.WithContext(graphql.StartOperationTrace(s.ctx)), s.executor(false))
	return nil
}

// eventWriter bounds the time that a write takes, and writes nothing once the stream has ended.
// That holds back the "complete" event, which would tell the client not to reconnect.
type eventWriter struct {
	http.ResponseWriter
	control *http.ResponseController
	stream  *stream
	mu      sync.Mutex // gqlgen's keep-alive goroutine may outlive the handler
}

func (e *eventWriter) Write(text []byte) (written int, err error) {
	err = e.send(func() error {
		written, err = e.ResponseWriter.Write(text)
		return err
	})
	return written, err
}

func (e *eventWriter) Flush() { _ = e.send(e.control.Flush) }

func (e *eventWriter) send(write func() error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stream.ctx.Err() == nil {
		e.extendDeadline()
		if err := write(); err != nil {
			e.stream.cancel(err)
		}
	}
	return context.Cause(e.stream.ctx)
}

func (e *eventWriter) extendDeadline() {
	_ = e.control.SetWriteDeadline(time.Now().Add(streamWriteTimeout))
}

func (e *eventWriter) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stream.cancel(nil)
	e.extendDeadline() // for the end of the response
}
