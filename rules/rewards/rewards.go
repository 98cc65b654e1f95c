// Package rewards pays for check-ins: a daily ladder, streak milestones and monthly totals.
package rewards

import (
	"slices"
	"strconv"

	"rollcall/calendar"
	"rollcall/rules"
)

// Repeats reports whether the ladder starts over after its last step, rather than holding it.
func (l *Ladder) Repeats() bool { return l.Then != "hold" }

// Step returns the index in Amounts that pays for a streak of the given length.
func (l *Ladder) Step(streak int) int {
	step := max(streak-1, 0)
	if l.Repeats() {
		return step % len(l.Amounts)
	}
	return min(step, len(l.Amounts)-1)
}

// Reached returns how many steps a streak has climbed in its current pass over the ladder.
// A ladder that repeats starts over on the day after its last step.
func (l *Ladder) Reached(streak int, checkedInToday bool) int {
	if streak == 0 || l.Repeats() && !checkedInToday && l.Step(streak+1) == 0 {
		return 0
	}
	return l.Step(streak) + 1
}

// At returns the first of the milestones for a number of days.
func At(milestones []Milestone, days int) (Milestone, bool) {
	for _, milestone := range milestones {
		if milestone.Days == days {
			return milestone, true
		}
	}
	return Milestone{}, false
}

// Pays reports whether any reward is of an item.
func (r *Rule) Pays(item string) bool {
	isOf := func(milestone Milestone) bool { return milestone.Item == item }
	return r.Daily != nil && r.Daily.Item == item || slices.ContainsFunc(r.Streak, isOf) || slices.ContainsFunc(r.Monthly, isOf)
}

// React implements rules.Reactor.
func (r *Rule) React(outcome *rules.Outcome) {
	if r.Daily != nil && outcome.Action == rules.CheckIn {
		if amount := r.Daily.Amounts[r.Daily.Step(outcome.User.Current)]; amount > 0 {
			outcome.Grant("daily", r.Daily.Item, amount)
		}
	}
	r.payStreak(outcome)
	r.payMonth(outcome)
}

// NextStreak returns the length at which the user's streak next pays, or 0.
func (r *Rule) NextStreak(user *rules.View) int {
	return firstUnpaid(r.Streak, user.Current, func(days int) bool { return streakPaid(user, days) })
}

// NextMonthly returns the count at which the current month next pays, or 0.
func (r *Rule) NextMonthly(user *rules.View) int {
	month := user.Today.Month()
	return firstUnpaid(r.Monthly, user.Count(month), func(days int) bool { return monthPaid(user, month, days) })
}

// firstUnpaid passes over the milestones that were paid before a revoke took the user back below them.
func firstUnpaid(milestones []Milestone, reached int, paid func(days int) bool) int {
	for _, milestone := range milestones {
		if milestone.Days > reached && !paid(milestone.Days) {
			return milestone.Days
		}
	}
	return 0
}

// streakNote names the day on which a length last paid.
func streakNote(days int) string { return "s" + strconv.Itoa(days) }

func streakPaid(user *rules.View, days int) bool {
	return user.Current > 0 && calendar.Date(user.Note(pluginName, streakNote(days))) >= user.StartedOn
}

func (r *Rule) payStreak(outcome *rules.Outcome) {
	user := outcome.User
	for _, milestone := range r.Streak {
		if days := milestone.Days; outcome.Before.Current < days && days <= user.Current && !streakPaid(user, days) {
			outcome.Remember(streakNote(days), int64(user.Today))
			pay(outcome, streakNote(days), r.Streak, days)
		}
	}
}

// monthsPerNote is how many months' "paid" bits fit in one remembered number.
const monthsPerNote = 60

// monthNote names the bit that says whether a count has paid in a month.
func monthNote(month calendar.Month, count int) (key string, bit int64) {
	return "m" + strconv.Itoa(count) + "/" + strconv.Itoa(int(month/monthsPerNote)), 1 << (month % monthsPerNote)
}

func monthPaid(user *rules.View, month calendar.Month, count int) bool {
	key, bit := monthNote(month, count)
	return user.Note(pluginName, key)&bit != 0
}

func (r *Rule) payMonth(outcome *rules.Outcome) {
	if len(r.Monthly) == 0 {
		return
	}
	month := outcome.Month()
	count := outcome.User.Count(month)
	if _, found := At(r.Monthly, count); found && !monthPaid(outcome.User, month, count) {
		key, bit := monthNote(month, count)
		outcome.Remember(key, outcome.Recall(key)|bit)
		pay(outcome, key, r.Monthly, count)
	}
}

func pay(outcome *rules.Outcome, reason string, milestones []Milestone, days int) {
	for _, milestone := range milestones {
		if milestone.Days == days {
			outcome.Grant(reason+"/"+milestone.Item, milestone.Item, milestone.Amount)
		}
	}
}
