package httpapi

import (
	"net/http"

	"rollcall/internal/engine"
	"rollcall/internal/fault"
	"rollcall/internal/observe"
)

var refusalStatuses = map[fault.Code]int{
	fault.BadRequest:      http.StatusBadRequest,
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.TooLarge:        http.StatusRequestEntityTooLarge,
	fault.RateLimited:     http.StatusTooManyRequests,
	fault.Unavailable:     http.StatusServiceUnavailable,
}

func (h *Handler) serveGraphQL(w http.ResponseWriter, r *http.Request, g *gate) {
	if r.Method == http.MethodOptions || r.Header["Origin"] != nil {
		if g.cors.HandlerFunc(w, r); r.Method == http.MethodOptions {
			if first(r.Header, "Access-Control-Request-Method") == "" { // not a preflight, which is answered by now
				w.Header().Set("Allow", "GET, POST, OPTIONS")
				w.WriteHeader(http.StatusNoContent)
			}
			return
		}
	}
	request := observe.Request{ID: requestID(r.Header), Tenant: g.tenant.Name}
	w.Header()[requestIDHeader] = []string{request.ID}
	if r.Method == http.MethodGet && wantsSocket(r) {
		h.serveSocket(w, r, g, request.ID)
		return
	}
	h.Observer.Begin(&request, r.Header)
	admitted, refusal := g.admit(first(r.Header, "Authorization"), first(r.Header, clockHeader))
	if refusal == nil && wantsEvents(r) {
		if refusal = h.serveEvents(w, r, g, admitted, request.ID); refusal == nil {
			return // the stream has reported its operation
		}
	} else if refusal == nil {
		refusal = h.execute(w, r, g, admitted, &request)
	}
	if refusal != nil {
		refuse(w, refusal)
		request.Code, request.Err = refusal.Code, refusal.Cause
	}
	h.Observer.End(&request)
}

func (h *Handler) execute(w http.ResponseWriter, r *http.Request, g *gate, admitted pass, request *observe.Request) *fault.Error {
	if refusal := admitted.quota.enter(); refusal != nil {
		return refusal
	}
	defer admitted.quota.leave()
	outcome := h.Engine.Serve(w, r, h.Service.Begin(g.tenant, admitted.caller, admitted.sandboxNow))
	request.Operation, request.Code, request.Err = outcome.Operation, outcome.Code, outcome.Err
	return nil
}

func refuse(w http.ResponseWriter, refusal *fault.Error) {
	switch refusal.Code {
	case fault.Unauthenticated:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case fault.RateLimited, fault.Unavailable:
		w.Header().Set("Retry-After", "1") // every rate is at least one a second
	}
	engine.WriteError(w, refusalStatuses[refusal.Code], refusal)
}
