package model

import (
	"time"

	"rollcall/calendar"
	"rollcall/internal/record"
	"rollcall/internal/service"
	"rollcall/rules"
	"rollcall/rules/rewards"
	"rollcall/tenants"
)

// Streak is a user's standing.
type Streak struct {
	UserID                  string
	Current, Longest, Total int
	CheckedInToday          bool
	Today                   calendar.Date
	Freezes, MakeUpCards    int

	standing record.Standing
	tenant   *tenants.Tenant
}

// StreakOf returns a user's streak now.
func StreakOf(user *service.User) Streak {
	return newStreak(user.Tenant, user.ID, service.Standing(user.Tenant.Policy, user.View()))
}

func newStreak(tenant *tenants.Tenant, user string, standing record.Standing) Streak {
	return Streak{
		UserID: user, Current: standing.Current, Longest: standing.Longest, Total: standing.Total,
		CheckedInToday: standing.CheckedInToday, Today: standing.Today,
		Freezes: standing.Freezes, MakeUpCards: standing.MakeUpCards,
		standing: standing, tenant: tenant,
	}
}

// ID is stable for a tenant and user.
func (s *Streak) ID() string { return "Streak:" + s.tenant.Name + ":" + s.UserID }

// StartedOn is nil without a streak.
func (s *Streak) StartedOn() *calendar.Date { return when(s.Current > 0, s.standing.StartedOn) }

// Timezone is the zone that the user's days follow.
func (s *Streak) Timezone() string { return s.standing.Zone }

// NextDayAt is when today ends.
func (s *Streak) NextDayAt() time.Time { return time.Unix(s.standing.NextDayAt, 0) }

// ExpiresAt is nil without a streak.
func (s *Streak) ExpiresAt() *time.Time {
	return when(s.Current > 0, time.Unix(s.standing.ExpiresAt, 0))
}

// when returns a nullable field.
func when[T any](present bool, value T) *T {
	if !present {
		return nil
	}
	return &value
}

// RewardProgress is where a user stands among the tenant's rewards.
type RewardProgress struct {
	Ladder                                    []LadderStep
	NextStep                                  *LadderStep
	NextStreakMilestone, NextMonthlyMilestone *UpcomingMilestone
}

// LadderStep is one step of the daily ladder.
type LadderStep struct {
	Step    int
	Item    string
	Amount  int
	Reached bool
}

// UpcomingMilestone is one that the user has yet to reach.
type UpcomingMilestone struct {
	rewards.Milestone
	DaysLeft int
}

// RewardProgress is nil for a tenant without rewards.
func (s *Streak) RewardProgress() *RewardProgress {
	rule, found := rules.Find[*rewards.Rule](s.tenant.Policy)
	if !found {
		return nil
	}
	progress := &RewardProgress{
		NextStreakMilestone:  upcoming(rule.Streak, s.standing.StreakGoal, s.Current),
		NextMonthlyMilestone: upcoming(rule.Monthly, s.standing.MonthGoal, s.standing.MonthCount),
	}
	if daily := rule.Daily; daily != nil {
		reached := daily.Reached(s.Current, s.CheckedInToday)
		for i, amount := range daily.Amounts {
			progress.Ladder = append(progress.Ladder, LadderStep{i + 1, daily.Item, amount, i < reached})
		}
		progress.NextStep = &progress.Ladder[daily.Step(s.Current+1)]
	}
	return progress
}

func upcoming(milestones []rewards.Milestone, goal, reached int) *UpcomingMilestone {
	next, found := rewards.At(milestones, goal)
	return when(found, UpcomingMilestone{next, next.Days - reached})
}

// UserUpdate is what a subscription sends.
type UserUpdate struct{ user *service.User }

// UpdateOf returns a user's state as a subscription sends it.
func UpdateOf(user *service.User) *UserUpdate { return &UserUpdate{user} }

// Streak is the user's standing.
func (u *UserUpdate) Streak() *Streak { return new(StreakOf(u.user)) }

// Month is the user's current month.
func (u *UserUpdate) Month() *Month { return MonthOf(u.user, nil) }
