package rules

import (
	"fmt"
	"time"

	"rollcall/calendar"
)

// Change edits a user's facts under a policy. Its View follows each edit.
// An edit that is refused leaves the facts as they were.
type Change struct{ *View }

// Change begins to edit facts in place. It first stores the freezes that have been spent since the
// last change, so that nothing done now can freeze an earlier day.
func (p *Policy) Change(facts *Facts, now time.Time) Change {
	change := Change{p.View(facts, now)}
	if facts.Settled > change.Today+maxZoneGap { // the clock was set back, as a sandbox's may be
		facts.Settled, facts.HeldToday = change.Today-1, min(facts.HeldToday, change.Today)
	}
	change.settle(change.Today-1, change.spent, change.Freezes)
	change.spent = calendar.Set{}
	return change
}

func (v *View) settle(through calendar.Date, spent calendar.Set, freezes int) {
	facts := v.facts
	if facts.FreezesIssued && v.policy.Features.MaxFreezes == 0 {
		return // the user's freezes can cover these days once the plugin is back
	}
	if spent.Len() > 0 || !facts.FreezesIssued && v.policy.Features.MaxFreezes > 0 {
		v.policy.storeFreezes(facts, freezes)
	}
	facts.Frozen.AddSet(spent)
	facts.Settled = max(facts.Settled, through)
}

// CheckIn fills today. A repeat is no refusal: it reports already and does nothing.
func (c Change) CheckIn() (already bool, rewards []Reward, refusal *Refusal) {
	if c.CheckedInToday() {
		return true, nil, nil
	}
	if c.Today < c.facts.Dropped.Before {
		return false, nil, refusedDropped
	}
	attempt := Attempt{Action: CheckIn, Date: c.Today, User: c.View}
	if refusal := c.policy.ask(attempt); refusal != nil {
		return false, nil, refusal
	}
	return false, c.fill(attempt, !c.facts.Revoked.Has(c.Today)), nil
}

// MakeUp fills a missed day.
func (c Change) MakeUp(date calendar.Date) ([]Reward, *Refusal) {
	if refusal := c.MakeUpRefusal(date); refusal != nil {
		return nil, refusal
	}
	c.facts.MadeUp.Add(date)
	return c.fill(Attempt{Action: MakeUp, Date: date, User: c.View}, true), nil
}

func (c Change) fill(attempt Attempt, pays bool) []Reward {
	before := c.Tally
	c.facts.Marked.Add(attempt.Date)
	if attempt.Date >= c.lastStep.Before {
		c.recountFrom(c.lastStep)
	} else {
		c.recount()
	}
	if !pays || len(c.policy.reactors) == 0 {
		return nil
	}
	outcome := Outcome{Attempt: attempt, Before: before}
	for _, reactor := range c.policy.reactors {
		outcome.plugin = reactor.plugin
		reactor.rule.React(&outcome)
	}
	return outcome.rewards
}

// Revoke clears a check-in or make-up, and refunds nothing.
func (c Change) Revoke(date calendar.Date) *Refusal {
	status := c.Status(date)
	if status == Dropped {
		return refusedDropped
	}
	if !status.Marked() {
		return Refuse("NOT_CHECKED_IN", fmt.Sprintf("There is no check-in or make-up on %s.", date))
	}
	if status == CheckedIn {
		c.facts.Revoked.Add(date)
	}
	c.facts.Marked.Remove(date)
	c.facts.MadeUp.Remove(date)
	c.recount()
	return nil
}

// Excuse makes the days from first to last bridge the streak.
func (c Change) Excuse(first, last calendar.Date) *Refusal {
	if first < c.KeptFrom() {
		return refusedDropped
	}
	c.facts.Excused.AddRange(first, last)
	c.recount()
	return nil
}

// Grant adds to the user's balances, up to their maximums.
func (c Change) Grant(freezes, makeUpCards int) {
	c.adjust(ItemFreeze, freezes)
	c.adjust(ItemMakeUpCard, makeUpCards)
}

// SetZone moves the user to another zone's clock, without reopening a day or losing one.
func (c Change) SetZone(clock *calendar.Clock) *Refusal {
	if !c.policy.UserTimezones {
		return Refuse("USER_TIMEZONES_DISABLED", "This service uses one time zone for everyone.")
	}
	today := max(clock.Date(c.Now), c.Today)
	for date, status := range c.Days(c.Today, today-1) {
		if status == Open || status == Future {
			c.facts.Excused.Add(date)
		}
	}
	c.facts.Zone, c.facts.HeldToday = clock.Zone().String(), today
	c.settle(today-1, calendar.Set{}, c.Freezes)
	c.Clock, c.Now, c.Today = clock, c.Now.In(clock.Zone()), today
	c.recount()
	return nil
}

// Merged accounts for each day given to Merge.
type Merged struct {
	Added   int
	Present int // already checked in or made up
	Future  int // after the user's today, and left out
	Dropped int // in months that retention has already summed up, and left out
}

// Merge adds check-ins from another system. They pay nothing, but give back a freeze that was spent
// on a day that turns out not to have been missed.
func (c Change) Merge(days calendar.Set) (merged Merged) {
	keptFrom := max(c.facts.Dropped.Before, calendar.Earliest)
	for start, mask := range days.Masks() {
		dropped := mask & calendar.Between(start, start, keptFrom-1)
		kept := mask & calendar.Between(start, keptFrom, c.Today)
		present := kept & c.facts.Marked.Mask(start)
		c.facts.Marked.AddMask(start, kept)
		for date := range (kept & c.facts.Frozen.Mask(start)).Dates(start) {
			c.facts.Frozen.Remove(date)
			c.refundFreeze()
		}
		merged.Added += (kept &^ present).Count()
		merged.Present += present.Count()
		merged.Dropped += dropped.Count()
		merged.Future += (mask &^ (kept | dropped)).Count()
	}
	c.recount()
	return merged
}

// Drop replaces the days before a past date with their summary, so that no streak or total changes.
// It reports whether there were any.
func (p *Policy) Drop(facts *Facts, before calendar.Date, now time.Time) bool {
	found := false
	for _, set := range facts.sets() {
		first, ok := set.First()
		found = found || ok && first < before
	}
	v := p.View(facts, now)
	if !found || before > v.Today {
		return false
	}
	w := v.walkThrough(facts.Dropped, before-1)
	v.settle(before-1, w.spent, w.freezes)
	summary := Summary{Before: before, Tally: w.Tally}
	if first := facts.FirstCheckIn(); first < before {
		summary.FirstCheckIn = first
	}
	facts.Dropped = summary
	for _, set := range facts.sets() {
		*set = set.Within(before, calendar.Latest)
	}
	return true
}
