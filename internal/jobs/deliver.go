package jobs

import (
	"context"
	"time"

	"rollcall/internal/events"
	"rollcall/internal/service"
	"rollcall/tenants"
)

const (
	trimEvery = 5 * time.Second
	// idle is the wait of a tenant that has no webhooks, until a reload wakes it.
	idle = 24 * time.Hour
)

// courier is the state of a worker's deliver loop.
type courier struct {
	*worker
	outbox            events.Outbox
	sender            *events.Sender
	timersAt, trimmed time.Time
}

// deliver fires timers and sends webhooks.
func (w *worker) deliver() {
	outbox := w.svc.Outbox(w.config.Load().Tenant)
	c := courier{worker: w, outbox: outbox, sender: events.NewSender(outbox, func() { service.Signal(w.queued) })}
	problems := trouble{log: w.log, task: "webhooks"}
	for w.ctx.Err() == nil {
		wait, err := c.step(w.config.Load().Tenant)
		if problems.note(w.ctx, err); err != nil {
			sleep(w.ctx, storePoll, nil)
		} else {
			sleep(w.ctx, wait, w.queued)
		}
	}
	// What this misses is sent again when its lease ends.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = c.sender.Save(ctx)
}

func (c *courier) step(tenant *tenants.Tenant) (wait time.Duration, err error) {
	next, err := c.sender.Step(c.ctx, tenant.Webhooks)
	if err != nil || len(tenant.Webhooks) == 0 && next.IsZero() {
		return idle, err
	}
	now := time.Now()
	if !now.Before(c.timersAt) {
		more, err := c.svc.FireTimers(c.ctx, tenant)
		if err != nil {
			return 0, err
		}
		if !more {
			c.timersAt = now.Add(storePoll)
		}
	}
	if now.Sub(c.trimmed) > trimEvery {
		c.trimmed = now
		deleted, err := c.outbox.Trim(c.ctx, events.MaxBacklog)
		if deleted > 0 {
			c.log.Error("too many failed webhook deliveries; the oldest were deleted", "deleted", deleted, "kept", events.MaxBacklog)
		}
		if err != nil {
			return 0, err
		}
	}
	if next.IsZero() || c.timersAt.Before(next) {
		next = c.timersAt
	}
	return time.Until(next), nil
}
