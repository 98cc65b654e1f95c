// Package jobs is the background work for each tenant: webhooks, timed events, re-ranking and
// retention. Every server runs it, and no answer about a user depends on it.
package jobs

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"rollcall/internal/service"
	"rollcall/tenants"
)

const (
	configPoll = 250 * time.Millisecond
	// storePoll is how soon work that another server left, or that time brought due, is noticed.
	storePoll = time.Second
	maxSweeps = 2 // passes over a tenant's users at once
)

// Run works for the tenants that current returns, until ctx ends.
func Run(ctx context.Context, svc *service.Service, current func() []*tenants.Tenant, log *slog.Logger) {
	var running sync.WaitGroup
	defer running.Wait()
	workers, sweeps := map[string]*worker{}, make(chan struct{}, maxSweeps)
	for round := 1; ctx.Err() == nil; round++ {
		for _, tenant := range current() {
			w := workers[tenant.Namespace]
			if w == nil {
				w = newWorker(ctx, svc, tenant, sweeps, log)
				workers[tenant.Namespace] = w
				running.Go(w.deliver)
				running.Go(w.maintain)
			}
			w.adopt(tenant)
			w.seen = round
		}
		for namespace, w := range workers {
			if w.seen != round {
				w.stop()
				delete(workers, namespace)
			}
		}
		sleep(ctx, configPoll, nil)
	}
}

// worker serves one namespace through all reloads.
type worker struct {
	ctx    context.Context
	stop   context.CancelFunc
	svc    *service.Service
	log    *slog.Logger
	sweeps chan struct{}
	seen   int

	config atomic.Pointer[config]
	// queued wakes deliver; reloaded wakes maintain.
	queued, reloaded chan struct{}
}

// config is a tenant, with a context that ends when it is replaced by one that sweeps differently.
type config struct {
	*tenants.Tenant
	ctx    context.Context
	cancel context.CancelFunc
}

func newWorker(ctx context.Context, svc *service.Service, tenant *tenants.Tenant, sweeps chan struct{}, log *slog.Logger) *worker {
	w := &worker{
		svc: svc, log: log.With("tenant", tenant.Name), sweeps: sweeps,
		queued: svc.Queued(tenant), reloaded: make(chan struct{}, 1),
	}
	w.ctx, w.stop = context.WithCancel(ctx)
	w.adopt(tenant)
	return w
}

func (w *worker) adopt(tenant *tenants.Tenant) {
	old := w.config.Load()
	if old != nil && old.Tenant == tenant {
		return
	}
	next := &config{Tenant: tenant}
	if old != nil && sweepsAlike(old.Tenant, tenant) {
		next.ctx, next.cancel = old.ctx, old.cancel
	} else {
		next.ctx, next.cancel = context.WithCancel(w.ctx)
	}
	w.config.Store(next)
	if old != nil && old.ctx != next.ctx {
		old.cancel()
		service.Signal(w.reloaded)
	}
	service.Signal(w.queued)
}

// sleep ends early on a signal, or with ctx.
func sleep(ctx context.Context, duration time.Duration, signal <-chan struct{}) {
	timer := time.NewTimer(duration)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-signal:
	case <-ctx.Done():
	}
}

// trouble logs the first of a run of failures, so that an outage does not flood the log.
type trouble struct {
	log     *slog.Logger
	task    string
	ongoing bool
}

func (t *trouble) note(ctx context.Context, err error) {
	if err != nil && !t.ongoing && ctx.Err() == nil {
		t.log.Warn("background work failed and will be retried", "task", t.task, "error", err)
	}
	t.ongoing = err != nil
}
