package jobs

import (
	"context"
	"time"

	"rollcall/internal/service"
	"rollcall/tenants"
)

const retentionEvery = time.Hour

func sweepsAlike(a, b *tenants.Tenant) bool {
	return fingerprint(a) == fingerprint(b) && a.RulesDigest == b.RulesDigest &&
		a.Policy.RetentionMonths == b.Policy.RetentionMonths
}

// maintain re-ranks after a change of rules, and applies retention.
func (w *worker) maintain() {
	problems := trouble{log: w.log, task: "upkeep"}
	rankings := reindexer{worker: w, indexed: fingerprint(w.config.Load().Tenant)}
	for w.ctx.Err() == nil {
		config := w.config.Load()
		wait, err := rankings.step(config)
		if err == nil {
			err = w.applyRetention(config)
		}
		if problems.note(config.ctx, err); err != nil {
			wait = 5 * storePoll
		}
		sleep(w.ctx, wait, w.reloaded)
	}
}

func (w *worker) applyRetention(config *config) error {
	now := time.Now()
	holdUntil, err := w.svc.NoteRetention(config.ctx, config.Tenant, now)
	if err != nil || config.Policy.RetentionMonths == 0 {
		return err
	}
	if due, err := w.svc.PruneDue(config.ctx, config.Tenant, now); err != nil || !due {
		return err
	}
	if now.Before(holdUntil) {
		w.log.Warn("older days are hidden and will be deleted; until then, raising retentionMonths brings them back",
			"retentionMonths", config.Policy.RetentionMonths, "deleteAfter", holdUntil.UTC())
		return nil
	}
	return w.sweep(config, "retention was applied", func(ctx context.Context, tenant *tenants.Tenant) (service.Swept, error) {
		return w.svc.Prune(ctx, tenant, false)
	})
}

func (w *worker) sweep(config *config, done string, run func(context.Context, *tenants.Tenant) (service.Swept, error)) error {
	select {
	case w.sweeps <- struct{}{}:
		defer func() { <-w.sweeps }()
	case <-config.ctx.Done():
		return config.ctx.Err()
	}
	started := time.Now()
	swept, err := run(config.ctx, config.Tenant)
	if swept.Skipped > 0 {
		w.log.Error("some users could not be read", "users", swept.Skipped, "example", swept.Example)
	}
	if took := time.Since(started); err == nil && (swept.Edited > 0 || took > time.Second) {
		w.log.Info(done, "took", took.Round(time.Millisecond))
	}
	return err
}
