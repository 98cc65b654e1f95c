package service

import (
	"context"
	"strconv"

	"rollcall/tenants"
)

// The settings that the service keeps for a namespace, all in decimal.
const (
	retentionSetting = "retention"   // the months last seen in the config
	holdSetting      = "hold-until"  // Unix seconds before which retention deletes nothing
	prunedSetting    = "pruned"      // the date before which days may have been deleted
	completeSetting  = "pruned-done" // the date before which all of them have been
)

// number returns a decimal setting, or 0.
func (s *Service) number(ctx context.Context, tenant *tenants.Tenant, name string) (int64, error) {
	text, err := s.store.Setting(ctx, tenant.Namespace, name)
	if err != nil || text == "" {
		return 0, err
	}
	return strconv.ParseInt(text, 10, 64)
}

func (s *Service) setNumber(ctx context.Context, tenant *tenants.Tenant, name string, value int64) error {
	return s.store.SetSetting(ctx, tenant.Namespace, name, strconv.FormatInt(value, 10))
}

func (s *Service) raise(ctx context.Context, tenant *tenants.Tenant, name string, value int64) error {
	if current, err := s.number(ctx, tenant, name); err != nil || current >= value {
		return err
	}
	return s.setNumber(ctx, tenant, name, value)
}
