package events

import (
	"context"
	"math/rand/v2"
	"time"

	"rollcall/internal/store"
	"rollcall/tenants"
)

const (
	// maxInFlight is how many requests one server has open for one tenant.
	maxInFlight = 64
	// lease is how long other servers leave a delivery alone once one has taken it.
	lease = postTimeout + 5*time.Second
	// hungAfter timeouts in a row, an endpoint gets one request at a time, and leaves room for others.
	hungAfter = 3
	// rolloutAttempts take 13 minutes, in which a server that has a new endpoint's config can claim it.
	rolloutAttempts = 6
)

// retryDelays follow the first attempt, the second, and so on: about a day in all.
var retryDelays = []time.Duration{
	time.Second, 3 * time.Second, 10 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute,
	30 * time.Minute, time.Hour, 2 * time.Hour, 4 * time.Hour, 8 * time.Hour, 8 * time.Hour,
}

// Sender delivers one tenant's outbox. Any number of servers may run one each.
// Its methods are for one goroutine.
type Sender struct {
	outbox    Outbox
	finished  chan attempt
	wake      func()
	inFlight  int
	endpoints map[string]*endpoint
	unsaved   []store.Move // the results of finished attempts
}

type attempt struct {
	queued
	failure string
}

type endpoint struct{ inFlight, timeouts int }

// NewSender returns a sender that calls wake whenever an attempt has finished and Step has work.
func NewSender(outbox Outbox, wake func()) *Sender {
	return &Sender{
		outbox: outbox, wake: wake,
		finished: make(chan attempt, maxInFlight), endpoints: map[string]*endpoint{},
	}
}

// Step records the attempts that have finished and starts those that are due. It returns when the
// next one is due, or the zero time if it knows of none.
func (s *Sender) Step(ctx context.Context, webhooks []tenants.Webhook) (next time.Time, err error) {
	if err := s.Save(ctx); err != nil || s.inFlight == maxInFlight {
		return next, err
	}
	found, err := s.outbox.first(ctx, pendingIndex, "", "", maxInFlight-s.inFlight)
	if err != nil {
		return next, err
	}
	now := time.Now()
	var claims []store.Move
	for i := range found {
		if next = found[i].At; next.After(now) {
			break
		}
		found[i].At = now.Add(lease)
		claims = append(claims, found[i].become())
	}
	if len(claims) == 0 {
		return next, nil
	}
	claimed, err := s.outbox.Store.Move(ctx, s.outbox.Namespace, claims...)
	if err != nil {
		return next, err
	}
	configured := map[string]tenants.Webhook{}
	for _, webhook := range webhooks {
		configured[EndpointID(webhook)] = webhook
	}
	for i, ours := range claimed {
		if ours {
			s.start(ctx, found[i], configured)
		}
	}
	return next, nil
}

func (s *Sender) start(ctx context.Context, delivery queued, configured map[string]tenants.Webhook) {
	webhook, known := configured[delivery.Endpoint]
	if known && s.endpoints[delivery.Endpoint] == nil {
		s.endpoints[delivery.Endpoint] = &endpoint{}
	}
	switch state := s.endpoints[delivery.Endpoint]; {
	case !known:
		s.record(attempt{delivery, noEndpoint})
		s.wake()
	case state.timeouts >= hungAfter && state.inFlight > 0:
		s.record(attempt{delivery, timedOut})
		s.wake()
	default:
		state.inFlight++
		s.inFlight++
		go func() {
			s.finished <- attempt{delivery, post(ctx, webhook, delivery.Delivery)}
			s.wake()
		}()
	}
}

// Save records the attempts that have finished.
func (s *Sender) Save(ctx context.Context) error {
	for len(s.finished) > 0 {
		done := <-s.finished
		state := s.endpoints[done.Endpoint]
		state.inFlight--
		s.inFlight--
		if state.timeouts++; done.failure != timedOut {
			state.timeouts = 0
		}
		s.record(done)
	}
	if _, err := s.outbox.move(ctx, s.unsaved); err != nil {
		return err
	}
	s.unsaved = nil
	return nil
}

func (s *Sender) record(done attempt) {
	if done.failure == "" {
		s.unsaved = append(s.unsaved, done.removal())
		return
	}
	done.At, done.LastError = time.Now(), done.failure
	done.Failed = done.Attempts >= len(retryDelays) || done.failure == gone ||
		done.failure == noEndpoint && done.Attempts >= rolloutAttempts
	if !done.Failed {
		delay := retryDelays[done.Attempts]
		done.At = done.At.Add(delay + rand.N(delay/10))
	}
	done.Attempts++
	s.unsaved = append(s.unsaved, done.become())
}
