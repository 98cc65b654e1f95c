package rules

import "rollcall/calendar"

// These are shared values because a calendar asks about every day that it shows.
var (
	refusedDisabled  = Refuse("MAKE_UP_DISABLED", "Missed days cannot be made up here.")
	refusedNotInPast = Refuse("NOT_IN_PAST", "Only a day before today can be made up.")
	refusedWindow    = Refuse("OUTSIDE_WINDOW", "That day is too long ago to make up.")
	refusedNotMissed = Refuse("NOT_MISSED", "That day was not missed.")
	refusedDropped   = Refuse("HISTORY_DROPPED", "That day is older than the history that is kept.")
)

// MakeUpRefusal returns why a make-up of date would be refused now, or nil if it would be accepted.
func (v *View) MakeUpRefusal(date calendar.Date) *Refusal {
	window := calendar.Date(v.policy.Features.MakeUpWindow)
	switch {
	case window == 0:
		return refusedDisabled
	case date >= v.Today:
		return refusedNotInPast
	case date < v.Today-window || !date.Storable():
		return refusedWindow
	}
	switch v.Status(date) {
	case Missed:
		return v.policy.ask(Attempt{Action: MakeUp, Date: date, User: v})
	case Dropped:
		return refusedDropped
	default:
		return refusedNotMissed
	}
}

func (p *Policy) ask(attempt Attempt) *Refusal {
	for _, gate := range p.gates {
		attempt.plugin = gate.plugin
		if refusal := gate.rule.Allow(attempt); refusal != nil {
			return refusal
		}
	}
	return nil
}
