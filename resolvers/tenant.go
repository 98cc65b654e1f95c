package resolvers

import (
	"context"
	"time"

	"rollcall/graph/model"
	"rollcall/internal/service"
	"rollcall/rules"
	"rollcall/rules/freezes"
	"rollcall/rules/makeup"
	"rollcall/rules/restdays"
	"rollcall/rules/rewards"
)

func (query) Tenant(ctx context.Context) (*model.Tenant, error) {
	session := service.From(ctx)
	policy := session.Tenant.Policy
	tenant := &model.Tenant{
		ID:            session.Tenant.Name,
		Timezone:      policy.Clock.Zone().String(),
		DayStartsAt:   time.Time{}.Add(policy.Clock.DayStart()).Format("15:04"),
		Today:         session.Today(),
		UserTimezones: policy.UserTimezones,
		Sandbox:       session.Tenant.Sandbox,
		Rules:         describeRules(policy),
	}
	if policy.RetentionMonths != 0 {
		tenant.RetentionMonths = new(int32(policy.RetentionMonths))
	}
	return tenant, nil
}

func describeRules(policy *rules.Policy) model.Rules {
	described := model.Rules{Plugins: policy.PluginNames(), Leaderboard: policy.Features.Leaderboard}
	described.MakeUp, _ = rules.Find[*makeup.Rule](policy)
	described.Freezes, _ = rules.Find[*freezes.Rule](policy)
	described.Rewards, _ = rules.Find[*rewards.Rule](policy)
	if rule, found := rules.Find[*restdays.Rule](policy); found {
		for _, entry := range rule.Entries {
			rest := model.RestDaysRule{Dates: entry.Dates, From: entry.From, Until: entry.Until}
			for _, day := range entry.Weekdays {
				rest.Weekdays = append(rest.Weekdays, day.Weekday)
			}
			described.RestDays = append(described.RestDays, rest)
		}
	}
	return described
}
