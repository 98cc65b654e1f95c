package jobs

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"rollcall/internal/service"
	"rollcall/tenants"
)

const (
	// indexedSetting holds the fingerprint that the last whole Reindex ran under, "@", and when.
	indexedSetting = "indexed"
	// rollout is how long after a Reindex other servers may still write under the old config.
	// A server that starts within it runs another.
	rollout        = 10 * time.Minute
	retentionEvery = time.Hour
)

// fingerprint sums up what rankings and timers depend on. It is "" for a tenant that has neither.
func fingerprint(tenant *tenants.Tenant) string {
	timers := len(tenant.Webhooks) > 0
	if !timers && !tenant.Policy.Features.Leaderboard {
		return ""
	}
	return fmt.Sprint(tenant.RulesDigest, " ", timers, " ", tenant.AtRiskBefore)
}

func sweepsAlike(a, b *tenants.Tenant) bool {
	return fingerprint(a) == fingerprint(b) && a.RulesDigest == b.RulesDigest &&
		a.Policy.RetentionMonths == b.Policy.RetentionMonths
}

// maintain re-ranks after a change of rules, and applies retention.
func (w *worker) maintain() {
	problems := trouble{log: w.log, task: "upkeep"}
	served := fingerprint(w.config.Load().Tenant)
	checked, changed := false, false
	for w.ctx.Err() == nil {
		config := w.config.Load()
		if now := fingerprint(config.Tenant); now != served {
			served, checked, changed = now, false, true
		}
		var err error
		if !checked {
			if err = w.reindex(config, changed); err == nil {
				checked, changed = true, false
			}
		}
		if err == nil {
			err = w.applyRetention(config)
		}
		wait := retentionEvery
		if problems.note(config.ctx, err); err != nil {
			wait = 5 * storePoll
		}
		sleep(w.ctx, wait, w.reloaded)
	}
}

func (w *worker) reindex(config *config, changed bool) error {
	st, wanted := w.svc.Store(), fingerprint(config.Tenant)
	marker, err := st.Setting(config.ctx, config.Namespace, indexedSetting)
	if err != nil {
		return err
	}
	indexed, when, _ := strings.Cut(marker, "@")
	seconds, _ := strconv.ParseInt(when, 10, 64) // 0 if there has been none
	if indexed == wanted && !changed && time.Since(time.Unix(seconds, 0)) > rollout {
		return nil
	}
	if err := st.SetSetting(config.ctx, config.Namespace, indexedSetting, "unfinished"); err != nil {
		return err
	}
	if err := w.sweep(config, "rankings and timers are up to date", w.svc.Reindex); err != nil {
		return err
	}
	return st.SetSetting(config.ctx, config.Namespace, indexedSetting, fmt.Sprint(wanted, "@", time.Now().Unix()))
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
