package httpapi

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/rs/cors"

	"rollcall/tenants"
)

// gate is what the edge keeps for one version of one tenant.
type gate struct {
	tenant *tenants.Tenant
	cors   *cors.Cors

	allowance     *allowance
	users         *recentUsers
	connections   tally
	subscriptions tally

	// current ends when the tenant's settings change or the server stops.
	current context.Context
	retire  context.CancelCauseFunc
}

func (h *Handler) newGate(tenant *tenants.Tenant) *gate {
	limits := tenant.Limits
	g := &gate{
		tenant:        tenant,
		cors:          newCORS(tenant.AllowedOrigins),
		allowance:     newAllowance(limits.RequestsPerSecond, limits.InFlight),
		users:         h.users,
		connections:   tally{what: "connections", limits: limits, byUser: map[string]int{}},
		subscriptions: tally{what: "subscriptions", limits: limits, byUser: map[string]int{}},
	}
	g.current, g.retire = context.WithCancelCause(h.running)
	return g
}

func newCORS(origins []string) *cors.Cors {
	options := cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost},
		AllowedHeaders: []string{"*"}, // clients and tracers add their own, and no cookie is a credential
		ExposedHeaders: []string{"Retry-After", requestIDHeader},
		MaxAge:         7200,
	}
	if len(origins) == 0 { // which the library reads as "all"
		options.AllowOriginFunc = func(string) bool { return false }
	}
	return cors.New(options)
}

// allowsSocket applies the tenant's origins to a WebSocket, for which browsers do not.
func (g *gate) allowsSocket(r *http.Request) bool {
	origin := first(r.Header, "Origin")
	if origin == "" || g.cors.OriginAllowed(r) {
		return true
	}
	parsed, err := url.Parse(origin)
	return err == nil && strings.EqualFold(parsed.Host, r.Host)
}
