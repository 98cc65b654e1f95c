package faults

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"rollcall/tests/api"
)

// endpoint takes webhooks, and requires that each reward comes under one event ID however often it is sent.
type endpoint struct {
	setting string
	rewards sync.Map // api.Reward to the event's ID
}

func startEndpoint(t *testing.T) *endpoint {
	e := &endpoint{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var event struct{ Data struct{ Reward *api.Reward } }
		if err := json.NewDecoder(r.Body).Decode(&event); err != nil {
			w.WriteHeader(http.StatusBadRequest) // its sender was killed
		} else if reward := event.Data.Reward; reward != nil {
			first, _ := e.rewards.LoadOrStore(*reward, r.Header.Get("webhook-id"))
			assert.Equal(t, first, r.Header.Get("webhook-id"), "%+v was announced by two events", reward)
		}
	}))
	t.Cleanup(server.Close)
	e.setting = api.Webhook(server.URL)
	return e
}

func (e *endpoint) got(reward api.Reward) bool {
	_, found := e.rewards.Load(reward)
	return found
}
