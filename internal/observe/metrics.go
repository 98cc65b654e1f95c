package observe

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics holds the Prometheus series of one server.
type Metrics struct {
	registry  *prometheus.Registry
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
	streams   *prometheus.GaugeVec
}

// NewMetrics returns Rollcall's metrics, with those of the Go runtime and the process.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	return &Metrics{
		registry: registry,
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "rollcall_requests_total", Help: "GraphQL requests, by first root field and first error code.",
		}, []string{"tenant", "operation", "outcome"}),
		// Buckets for each of a thousand tenants would be hundreds of thousands of series.
		durations: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "rollcall_request_duration_seconds", Help: "Time to answer a GraphQL request.",
			Buckets: []float64{.00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, 1, 5},
		}, []string{"operation"}),
		streams: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "rollcall_open_streams", Help: "Open WebSocket and SSE connections.",
		}, []string{"tenant"}),
	}
}

// Handler serves /metrics. It has no credential, so it belongs on a listener of its own.
func (m *Metrics) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	return mux
}

func (m *Metrics) count(request *Request) {
	if m != nil {
		m.requests.WithLabelValues(request.Tenant, request.operation(), request.outcome()).Inc()
		m.durations.WithLabelValues(request.operation()).Observe(time.Since(request.start).Seconds())
	}
}
