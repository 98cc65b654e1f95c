package observe

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"time"

	"go.opentelemetry.io/otel/trace"

	"rollcall/internal/fault"
)

// Observer is told of each GraphQL request. With metrics, traces and debug logs off, a request
// that succeeds costs it nothing.
type Observer struct {
	log     *slog.Logger
	metrics *Metrics
	traces  *Traces
	watched bool
}

// New returns an observer. Metrics and traces may be nil.
func New(log *slog.Logger, metrics *Metrics, traces *Traces) *Observer {
	return &Observer{log, metrics, traces, metrics != nil || traces != nil || log.Enabled(context.Background(), slog.LevelDebug)}
}

// Request describes one request, or one operation on a stream. Tenant, Operation and Code become
// labels, so none may be a caller's own text.
type Request struct {
	ID        string
	Tenant    string
	Operation string     // a root field of the schema
	Code      fault.Code // empty on success
	Err       error      // for operators only

	start time.Time
	span  trace.Span
}

// Begin starts to observe a request.
func (o *Observer) Begin(request *Request, header http.Header) {
	if o.watched {
		request.start, request.span = time.Now(), o.traces.start(header)
	}
}

// End reports a request.
func (o *Observer) End(request *Request) {
	if !o.watched && request.Code == "" {
		return
	}
	o.metrics.count(request)
	o.write(request)
	endSpan(request)
}

// Streams adds to the number of a tenant's open WebSocket and SSE connections.
func (o *Observer) Streams(tenant string, change int) {
	if o.metrics != nil {
		o.metrics.streams.WithLabelValues(tenant).Add(float64(change))
	}
}

func (r *Request) outcome() string   { return cmp.Or(string(r.Code), "OK") }
func (r *Request) operation() string { return cmp.Or(r.Operation, "none") }

// write gives each kind of failure its own message, so that a flood of one does not hide another.
func (o *Observer) write(request *Request) {
	level, message := slog.LevelDebug, "request"
	switch request.Code {
	case fault.Internal, fault.Unreadable:
		level, message = slog.LevelError, "request failed"
	case fault.Unavailable:
		level, message = slog.LevelError, "request failed in an outage"
	case fault.RateLimited:
		level, message = slog.LevelWarn, "request was rate limited"
	case fault.Unauthenticated:
		level, message = slog.LevelInfo, "credential refused"
	}
	if !o.log.Enabled(context.Background(), level) {
		return
	}
	attrs := []slog.Attr{
		slog.String("tenant", request.Tenant), slog.String("request_id", request.ID),
		slog.String("operation", request.operation()), slog.String("outcome", request.outcome()),
	}
	if o.watched {
		attrs = append(attrs, slog.Duration("duration", time.Since(request.start)))
	}
	if request.span != nil {
		attrs = append(attrs, slog.String("trace_id", request.span.SpanContext().TraceID().String()))
	}
	if request.Err != nil && level > slog.LevelDebug { // a caller's mistake may quote the request
		attrs = append(attrs, slog.Any("error", request.Err))
	}
	o.log.LogAttrs(context.Background(), level, message, attrs...)
}
