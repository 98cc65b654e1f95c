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

// Next returns the first of the milestones that lies beyond reached.
func Next(milestones []Milestone, reached int) (Milestone, bool) {
	for _, milestone := range milestones {
		if milestone.Days > reached {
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

// payStreak remembers, for each length, the day on which it last paid.
func (r *Rule) payStreak(outcome *rules.Outcome) {
	user, previous := outcome.User, 0
	for _, milestone := range r.Streak {
		if milestone.Days == previous || milestone.Days <= outcome.Before.Current || milestone.Days > user.Current {
			continue
		}
		previous = milestone.Days
		key := "s" + strconv.Itoa(milestone.Days)
		if calendar.Date(outcome.Recall(key)) < user.StartedOn {
			outcome.Remember(key, int64(user.Today))
			pay(outcome, key, r.Streak, milestone.Days)
		}
	}
}

// monthsPerNote is how many months' "paid" bits fit in one remembered number.
const monthsPerNote = 60

// payMonth remembers, for each count, a bit for each month in which it paid.
func (r *Rule) payMonth(outcome *rules.Outcome) {
	if len(r.Monthly) == 0 {
		return
	}
	month := outcome.Month()
	count := outcome.User.Count(month)
	if reached, ok := Next(r.Monthly, count-1); !ok || reached.Days != count {
		return
	}
	key := "m" + strconv.Itoa(count) + "/" + strconv.Itoa(int(month/monthsPerNote))
	if paid, bit := outcome.Recall(key), int64(1)<<(month%monthsPerNote); paid&bit == 0 {
		outcome.Remember(key, paid|bit)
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
