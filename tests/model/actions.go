package model

import (
	"fmt"
	"slices"
)

// Result is what an action answers.
type Result struct {
	Already bool
	Refusal string   // the code, if it was refused
	Rewards []string // each as item:amount, sorted
}

// CheckIn fills today. A date that has been checked in before pays and earns nothing.
func (u *User) CheckIn() Result {
	if u.Filled(u.Today) {
		return Result{Already: true}
	}
	before := u.tally()
	u.filled[u.Today] = CheckedIn
	if u.paidFor[u.Today] {
		return Result{}
	}
	u.paidFor[u.Today] = true
	if rule := u.tenant.Rules.Freezes; rule != nil && rule.EarnEvery > 0 && u.tally().current%rule.EarnEvery == 0 {
		u.Grant(1, 0)
	}
	return Result{Rewards: u.pay(u.Today, before)}
}

// MakeUpRefusal returns the code that a make-up would be refused with, or "".
func (u *User) MakeUpRefusal(day Day) string {
	switch rule := u.tenant.Rules.MakeUp; {
	case rule == nil:
		return "MAKE_UP_DISABLED"
	case day >= u.Today:
		return "NOT_IN_PAST"
	case day < u.Today-Day(rule.WindowDays):
		return "OUTSIDE_WINDOW"
	case u.Status(day) != Missed:
		return "NOT_MISSED"
	case u.MakeUpsLeft(day) != nil && *u.MakeUpsLeft(day) == 0:
		return "QUOTA_EXHAUSTED"
	case rule.NeedsCard && u.cards == 0:
		return "NO_CARD"
	default:
		return ""
	}
}

// MakeUpsLeft returns what is left of the quota of a day's month, or nil if there is no limit.
func (u *User) MakeUpsLeft(day Day) *int {
	rule := u.tenant.Rules.MakeUp
	if rule == nil {
		return new(0)
	}
	if rule.PerMonth == 0 {
		return nil
	}
	first, last := day.MonthSpan()
	return new(max(rule.PerMonth-u.Count(first, last, MadeUp), 0))
}

// MakeUp fills a missed day.
func (u *User) MakeUp(day Day) Result {
	if code := u.MakeUpRefusal(day); code != "" {
		return Result{Refusal: code}
	}
	if u.tenant.Rules.MakeUp.NeedsCard {
		u.cards--
	}
	before := u.tally()
	u.filled[day], u.earliest = MadeUp, min(u.earliest, day)
	return Result{Rewards: u.pay(day, before)}
}

func (u *User) pay(day Day, before tally) (paid []string) {
	rule, after := u.tenant.Rules.Rewards, u.tally()
	if rule == nil {
		return nil
	}
	give := func(item string, amount int) {
		paid = append(paid, fmt.Sprintf("%s:%d", item, amount))
		switch item {
		case "freeze":
			u.Grant(amount, 0)
		case "makeUpCard":
			u.Grant(0, amount)
		}
	}
	if ladder := rule.Daily; ladder != nil && u.filled[day] == CheckedIn {
		step := (after.current - 1) % len(ladder.Amounts)
		if ladder.Then == "hold" {
			step = min(after.current, len(ladder.Amounts)) - 1
		}
		give(ladder.Item, ladder.Amounts[step])
	}
	for i, milestone := range rule.Streak {
		if before.current < milestone.Days && milestone.Days <= after.current && u.streakPaidOn[i] < after.startedOn {
			u.streakPaidOn[i] = u.Today
			give(milestone.Item, milestone.Amount)
		}
	}
	first, last := day.MonthSpan()
	for _, milestone := range rule.Monthly {
		key := monthCount{day.Month(), milestone.Days}
		if u.Count(first, last, CheckedIn, MadeUp) == milestone.Days && !u.monthPaid[key] {
			u.monthPaid[key] = true
			give(milestone.Item, milestone.Amount)
		}
	}
	slices.Sort(paid)
	return paid
}

// Revoke clears a day.
func (u *User) Revoke(day Day) Result {
	if !u.Filled(day) {
		return Result{Refusal: "NOT_CHECKED_IN"}
	}
	delete(u.filled, day)
	return Result{}
}

// Excuse covers a span.
func (u *User) Excuse(first, last Day) Result {
	for day := first; day <= last; day++ {
		u.excused[day] = true
	}
	return Result{}
}

// Grant adds to the balances.
func (u *User) Grant(freezes, cards int) Result {
	if rule := u.tenant.Rules.Freezes; rule != nil {
		u.freezes = min(u.freezes+freezes, rule.Max)
	}
	u.cards += cards
	return Result{}
}

// SetTimezone moves the user.
func (u *User) SetTimezone(zone string) Result {
	if !u.tenant.UserTimezones {
		return Result{Refusal: "USER_TIMEZONES_DISABLED"}
	}
	u.clock = newClock(zone, u.tenant.DayStartsAt)
	for today := u.clock.day(u.now); u.Today < today; u.Today++ {
		if u.Status(u.Today) == Open {
			u.excused[u.Today] = true
		}
	}
	return Result{}
}
