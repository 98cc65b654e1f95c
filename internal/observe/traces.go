package observe

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"rollcall/internal/fault"
)

// Traces exports a span for each request over OTLP. A nil *Traces exports nothing.
type Traces struct {
	provider *sdktrace.TracerProvider
	tracer   trace.Tracer
}

// NewTraces returns nil unless the standard OTEL_ variables ask for traces.
func NewTraces(ctx context.Context, version string, log *slog.Logger) (*Traces, error) {
	if wanted, err := tracesWanted(); !wanted {
		return nil, err
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("cannot export traces", "error", err) }))
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, err
	}
	source, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "rollcall"), attribute.String("service.version", version)),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(source))
	return &Traces{provider, provider.Tracer("rollcall")}, nil
}

func tracesWanted() (bool, error) {
	otlp := func(name string) string {
		return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
	}
	switch exporter := strings.ToLower(os.Getenv("OTEL_TRACES_EXPORTER")); {
	case strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"), exporter == "none", exporter == "" && otlp("ENDPOINT") == "":
		return false, nil
	case exporter != "" && exporter != "otlp":
		return false, fmt.Errorf("OTEL_TRACES_EXPORTER is %q; use otlp or none", exporter)
	case otlp("PROTOCOL") == "grpc":
		return false, fmt.Errorf("traces are not sent over gRPC; set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf and use the collector's HTTP port")
	}
	return true, nil
}

// Close sends the spans that are waiting.
func (t *Traces) Close(ctx context.Context) error {
	if t == nil {
		return nil
	}
	return t.provider.Shutdown(ctx)
}

func (t *Traces) start(header http.Header) trace.Span {
	if t == nil {
		return nil
	}
	parent := propagation.TraceContext{}.Extract(context.Background(), propagation.HeaderCarrier(header))
	_, span := t.tracer.Start(parent, "graphql", trace.WithSpanKind(trace.SpanKindServer))
	return span
}

func endSpan(request *Request) {
	span := request.span
	if span == nil {
		return
	}
	span.SetName(strings.TrimSpace("graphql " + request.Operation))
	span.SetAttributes(
		attribute.String("rollcall.tenant", request.Tenant),
		attribute.String("rollcall.request_id", request.ID),
		attribute.String("rollcall.outcome", request.outcome()))
	if request.Code == fault.Internal || request.Code == fault.Unavailable || request.Code == fault.Unreadable {
		span.SetStatus(codes.Error, request.outcome())
	}
	span.End()
}
