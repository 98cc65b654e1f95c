package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"rollcall/internal/store"
	"rollcall/tenants"
)

// Swept is the result of a pass over a tenant's users.
type Swept struct {
	Edited  int
	Skipped int   // users who could not be read
	Example error // why one of them could not
}

func (s *Service) sweep(ctx context.Context, tenant *tenants.Tenant, dryRun bool, edit func(*draft) bool) (swept Swept, err error) {
	err = s.store.Users(ctx, tenant.Namespace, func(users []string) error {
		slices.Sort(users)
		users = slices.Compact(users)
		edited := make([]bool, len(users))
		errs, err := s.update(ctx, tenant, users, dryRun, func(i int, d *draft) (bool, error) {
			edited[i] = edit(d)
			return edited[i], nil
		})
		for i, failure := range errs {
			if failure != nil {
				swept.Skipped, swept.Example = swept.Skipped+1, cmp.Or(swept.Example, failure)
			} else if edited[i] {
				swept.Edited++
			}
		}
		return err
	})
	return swept, err
}

// Reindex brings every user's rankings and timer up to date with the tenant's rules.
func (s *Service) Reindex(ctx context.Context, tenant *tenants.Tenant) (Swept, error) {
	return s.sweep(ctx, tenant, false, func(*draft) bool { return false })
}

const timersPerStep = 500

// FireTimers queues the timed events of some users who are due, and reports whether more may be.
// The commit's stamp lets only one server queue each.
func (s *Service) FireTimers(ctx context.Context, tenant *tenants.Tenant) (more bool, err error) {
	spans := store.Across(s.store, dueIndex, "", store.TimePrefix(time.Now()))
	found, err := s.store.Range(ctx, tenant.Namespace, max(timersPerStep/len(spans), 1), spans...)
	var users []string
	var spent []store.Move
	for partition, entries := range found {
		for _, entry := range entries {
			_, user := store.CutTime(entry)
			users = append(users, user)
			spent = append(spent, store.Move{Partition: partition, From: store.Entry{Index: dueIndex, Value: entry}})
		}
	}
	if err != nil || len(users) == 0 {
		return false, err
	}
	if congested, err := s.Outbox(tenant).Congested(ctx); congested || err != nil {
		return false, err
	}
	defer Signal(s.Queued(tenant))
	slices.Sort(users)
	unchanged := func(int, *draft) (bool, error) { return false, nil }
	if _, err := s.update(ctx, tenant, slices.Compact(users), false, unchanged); err != nil {
		return false, err
	}
	// The commits removed these, but for users who cannot be read, who would block the index.
	_, err = s.store.Move(ctx, tenant.Namespace, spent...)
	return true, err
}
