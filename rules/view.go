package rules

import (
	"iter"
	"time"

	"rollcall/calendar"
)

// View is a user's facts as a tenant's rules read them at one instant.
// It is not safe for concurrent use; a shallow copy is independent.
type View struct {
	Now   time.Time // in the user's zone
	Today calendar.Date
	Clock *calendar.Clock
	Tally
	Freezes     int
	MakeUpCards int

	policy   *Policy
	facts    *Facts
	spent    calendar.Set
	lastStep Summary
	scratch  Block
}

// maxZoneGap is how many dates apart two zones can be at one instant.
const maxZoneGap = 2

// View reads facts at an instant. The facts must not change while the view is in use.
func (p *Policy) View(facts *Facts, now time.Time) *View {
	clock := p.clockFor(facts)
	today := clock.Date(now)
	if p.UserTimezones && facts.HeldToday-today <= maxZoneGap {
		today = max(today, facts.HeldToday)
	}
	return p.view(facts, clock, now, today)
}

// LastView reads facts as of the last day that was filled, or on which the user changed zone. Nothing
// changes a streak between then and when it expires, and the view does not depend on the time, so
// what it shows can be stored.
func (p *Policy) LastView(facts *Facts) *View {
	clock, day := p.clockFor(facts), facts.LastDay()
	if p.UserTimezones {
		day = max(day, facts.HeldToday) // earlier days ended by another clock
	}
	return p.view(facts, clock, clock.Start(day), day)
}

func (p *Policy) view(facts *Facts, clock *calendar.Clock, now time.Time, today calendar.Date) *View {
	v := &View{
		Now: now.In(clock.Zone()), Today: today, Clock: clock,
		MakeUpCards: facts.MakeUpCards, policy: p, facts: facts,
	}
	v.recount()
	return v
}

func (v *View) recount() { v.recountFrom(v.facts.Dropped) }

func (v *View) recountFrom(from Summary) {
	w := v.walkThrough(from, v.Today)
	v.Tally, v.Freezes, v.spent, v.lastStep = w.Tally, w.freezes, w.spent, w.lastStep
}

func (p *Policy) clockFor(facts *Facts) *calendar.Clock {
	if p.UserTimezones && facts.Zone != "" {
		// A zone that this build does not know yet leaves the user on the tenant's clock.
		if clock, err := calendar.NewClock(facts.Zone, p.Clock.DayStart()); err == nil {
			return clock
		}
	}
	return p.Clock
}

// CheckedInToday reports whether today is filled.
func (v *View) CheckedInToday() bool { return v.facts.Marked.Has(v.Today) }

// Note returns what a plugin last remembered for the user under key, or 0.
func (v *View) Note(plugin, key string) int64 { return v.facts.Notes.get(plugin, key) }

// NextDayAt returns the instant at which today ends.
func (v *View) NextDayAt() time.Time { return v.Clock.Start(v.Today + 1) }

// ExpiresAt returns when the streak falls to 0 if the user does nothing. It is zero without a streak.
func (v *View) ExpiresAt() time.Time {
	if breaksOn, _ := v.Forecast(); breaksOn != 0 {
		return v.Clock.Start(breaksOn + 1)
	}
	return time.Time{}
}

// KeptFrom returns the first day whose status is known. Earlier days are Dropped, whether or not
// they have been deleted yet. It is 0 if there are none.
func (v *View) KeptFrom() calendar.Date {
	return max(v.facts.Dropped.Before, v.policy.KeptFrom(v.Today))
}

// Days yields the status of each day from first to last.
func (v *View) Days(first, last calendar.Date) iter.Seq2[calendar.Date, Status] {
	return func(yield func(calendar.Date, Status) bool) {
		keptFrom := v.KeptFrom()
		for start := first; start <= last; start += calendar.MaskDays {
			statuses := v.statuses(start, calendar.Between(start, first, last), keptFrom)
			for offset := range min(last-start+1, calendar.MaskDays) {
				if !yield(start+offset, statuses[offset]) {
					return
				}
			}
		}
	}
}

func (v *View) statuses(start calendar.Date, wanted calendar.Mask, keptFrom calendar.Date) (statuses [calendar.MaskDays]Status) {
	if keptFrom != 0 {
		wanted &^= calendar.Between(start, start, keptFrom-1)
	}
	fill := func(status Status, days calendar.Mask) {
		for offset := range (days & wanted).Dates(0) {
			statuses[offset] = status
		}
		wanted &^= days
	}
	block := v.block(start, v.spent)
	for status := CheckedIn; status <= Rest; status++ {
		fill(status, block.With(status))
	}
	fill(Missed, calendar.Between(start, start, v.Today-1))
	fill(Open, calendar.Between(start, v.Today, v.Today))
	fill(Future, wanted)
	return statuses
}

// Status returns the status of one day.
func (v *View) Status(date calendar.Date) Status { return v.statuses(date, 1, v.KeptFrom())[0] }

// Count returns how many days of a month were checked in or made up.
func (v *View) Count(month calendar.Month) int { return v.countIn(v.facts.Marked, month) }

// MadeUpCount returns how many days of a month were made up.
func (v *View) MadeUpCount(month calendar.Month) int { return v.countIn(v.facts.MadeUp, month) }

func (v *View) countIn(days calendar.Set, month calendar.Month) int {
	return (days.In(month) & calendar.Between(month.First(), v.KeptFrom(), v.Today)).Count()
}
