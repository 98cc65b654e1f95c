// Package httpapi is the HTTP edge: it finds the tenant and the caller, applies their limits, and
// hands the request to the engine.
package httpapi

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"rollcall/internal/engine"
	"rollcall/internal/fault"
	"rollcall/internal/observe"
	"rollcall/internal/service"
	"rollcall/tenants"
)

// Parts are what a Handler connects.
type Parts struct {
	Service  *service.Service
	Engine   *engine.Engine
	Observer *observe.Observer
	// Ping returns an error unless the store answers.
	Ping func(context.Context) error
	// Pages serves every path that is not the API's.
	Pages http.Handler
}

// Handler serves all tenants.
type Handler struct {
	Parts
	gates atomic.Pointer[map[string]*gate]
	// nobody stands in for an unknown tenant, which so gets the same answers as a wrong credential.
	nobody *gate
	users  *recentUsers

	running context.Context
	drain   context.CancelCauseFunc
	sockets sync.WaitGroup
}

// New returns a handler for the given tenants.
func New(parts Parts, all []*tenants.Tenant) *Handler {
	h := &Handler{Parts: parts, users: newRecentUsers()}
	h.running, h.drain = context.WithCancelCause(context.Background())
	h.nobody = h.newGate(&tenants.Tenant{})
	h.gates.Store(&map[string]*gate{})
	h.Use(all)
	return h
}

// Use replaces the tenants, and ends the streams of those that changed or are gone. Requests under
// way finish with their old settings. Calls must not overlap.
func (h *Handler) Use(all []*tenants.Tenant) {
	before, after := *h.gates.Load(), make(map[string]*gate, len(all))
	for _, tenant := range all {
		if kept := before[tenant.Name]; kept != nil && kept.tenant == tenant {
			after[tenant.Name] = kept
		} else {
			after[tenant.Name] = h.newGate(tenant)
		}
	}
	h.gates.Store(&after)
	for name, old := range before {
		if after[name] != old {
			old.retire(endReloaded)
		}
	}
}

// ServeHTTP routes by hand, because a ServeMux wildcard costs as much as the rest of this package.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if rest, found := strings.CutPrefix(r.URL.Path, "/tenants/"); found {
		if name, page, _ := strings.Cut(rest, "/"); page == "graphql" || page == "graphql/" {
			h.serveGraphQL(w, r, h.gateOf(name))
			return
		}
	}
	switch r.URL.Path {
	case "/healthz":
		answerProbe(w, http.StatusOK, "ok")
	case "/readyz":
		h.serveReadiness(w, r)
	case "/graphql", "/query":
		engine.WriteError(w, http.StatusNotFound, fault.New(fault.NotFound, "Each tenant has its own endpoint: /tenants/<name>/graphql."))
	default:
		h.Pages.ServeHTTP(w, r)
	}
}

func (h *Handler) gateOf(name string) *gate {
	if found := (*h.gates.Load())[name]; found != nil {
		return found
	}
	return h.nobody
}

func (h *Handler) serveReadiness(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), pingTimeout)
	defer cancel()
	switch {
	case h.running.Err() != nil:
		answerProbe(w, http.StatusServiceUnavailable, "shutting down")
	case h.Ping(ctx) != nil:
		answerProbe(w, http.StatusServiceUnavailable, "the store is unavailable")
	default:
		answerProbe(w, http.StatusOK, "ok")
	}
}

func answerProbe(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text+"\n")
}
