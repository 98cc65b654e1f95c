package jobs

import (
	"fmt"
	"time"

	"rollcall/tenants"
)

const (
	// indexedSetting holds the fingerprint that the last whole Reindex ran under. Until that has
	// been repeated, "@" and its time follow.
	indexedSetting = "indexed"
	// rollout is how long after a Reindex other servers may still write under the old config.
	rollout = 10 * time.Minute
)

// fingerprint sums up what rankings and timers depend on. It is "" for a tenant that has neither.
func fingerprint(tenant *tenants.Tenant) string {
	timers := len(tenant.Webhooks) > 0
	if !timers && !tenant.Policy.Features.Leaderboard {
		return ""
	}
	return fmt.Sprint(tenant.RulesDigest, " ", timers, " ", tenant.AtRiskBefore)
}

// reindexer runs Reindex after a change of config, and once more when the rollout is over.
type reindexer struct {
	*worker
	indexed  string // the fingerprint that this server last saw to
	checked  bool   // the store's marker has been looked at
	marker   string // what this server left there, until its pass has been repeated
	repeatAt time.Time
}

// step does what is due, and returns how long it is until more may be.
func (r *reindexer) step(config *config) (wait time.Duration, err error) {
	switch wanted := fingerprint(config.Tenant); {
	case !r.checked || wanted != r.indexed:
		err = r.begin(config, wanted)
	case r.marker != "" && !time.Now().Before(r.repeatAt):
		err = r.repeat(config)
	}
	if r.marker == "" {
		return retentionEvery, err
	}
	return time.Until(r.repeatAt), err
}

func (r *reindexer) begin(config *config, wanted string) error {
	changed := wanted != r.indexed
	r.checked = false
	stored, err := r.svc.Store().Setting(config.ctx, config.Namespace, indexedSetting)
	if err == nil && (changed || stored != wanted) {
		if err = r.mark(config, "unfinished"); err == nil {
			err = r.pass(config)
		}
		if err == nil {
			r.marker, r.repeatAt = fmt.Sprint(wanted, "@", time.Now().UnixNano()), time.Now().Add(rollout)
			err = r.mark(config, r.marker)
		}
	}
	if err == nil {
		r.indexed, r.checked = wanted, true
	}
	return err
}

// repeat leaves the work to any server that has begun since.
func (r *reindexer) repeat(config *config) error {
	stored, err := r.svc.Store().Setting(config.ctx, config.Namespace, indexedSetting)
	if err == nil && stored == r.marker {
		if err = r.pass(config); err == nil {
			err = r.mark(config, r.indexed)
		}
	}
	if err == nil {
		r.marker = ""
	}
	return err
}

func (r *reindexer) pass(config *config) error {
	return r.sweep(config, "rankings and timers are up to date", r.svc.Reindex)
}

func (r *reindexer) mark(config *config, marker string) error {
	return r.svc.Store().SetSetting(config.ctx, config.Namespace, indexedSetting, marker)
}
