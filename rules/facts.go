package rules

import (
	"slices"

	"rollcall/calendar"
)

// Facts is all that is stored about a user's days. The zero value is a user never seen.
// A zero Date means "none".
type Facts struct {
	Marked  calendar.Set // checked in or made up
	MadeUp  calendar.Set // the part of Marked that was filled in later
	Frozen  calendar.Set
	Excused calendar.Set
	Revoked calendar.Set // check-ins that were cleared, and must not pay again

	// Settled is the last day for which Frozen is final. Later freezes are worked out on reading.
	Settled calendar.Date
	// Freezes is the balance as of Settled. Until FreezesIssued, the tenant's initial amount applies.
	Freezes       int
	FreezesIssued bool
	Withheld      Withheld
	MakeUpCards   int

	Zone string // the user's own zone, if any
	// HeldToday is the user's today while a zone further west catches up with it.
	HeldToday calendar.Date

	Notes   Notes
	Dropped Summary
}

// Withheld is the freezes that did not fit under a lowered maximum. One comes back for each step
// that the maximum rises above Max.
type Withheld struct{ Freezes, Max int }

// Summary stands in for the days that retention has dropped.
type Summary struct {
	Before       calendar.Date `json:"before"` // the first day that was kept
	FirstCheckIn calendar.Date `json:"firstCheckIn,omitzero"`
	Tally
}

// Clone returns an independent copy.
func (f *Facts) Clone() Facts {
	clone := *f
	for _, set := range clone.sets() {
		*set = set.Clone()
	}
	clone.Notes = slices.Clone(f.Notes)
	return clone
}

func (f *Facts) sets() [5]*calendar.Set {
	return [...]*calendar.Set{&f.Marked, &f.MadeUp, &f.Frozen, &f.Excused, &f.Revoked}
}

// CheckIns returns the days on which the user checked in on the day itself. It may share memory with Marked.
func (f *Facts) CheckIns() calendar.Set {
	if f.MadeUp.Len() == 0 {
		return f.Marked
	}
	return f.Marked.Without(f.MadeUp)
}

// LastDay returns the last day that was filled or, if none is left, the first that was kept.
func (f *Facts) LastDay() calendar.Date {
	last, _ := f.Marked.Last()
	return max(last, f.Dropped.Before)
}

// FirstCheckIn returns the day of the user's first check-in, dropped days included, or 0.
func (f *Facts) FirstCheckIn() calendar.Date {
	if f.Dropped.FirstCheckIn != 0 {
		return f.Dropped.FirstCheckIn
	}
	for date := range f.Marked.All() {
		if !f.MadeUp.Has(date) {
			return date
		}
	}
	return 0
}

// Notes is the state that plugins keep for a user. It outlives a plugin being switched off.
type Notes []Note

// Note is one number that a plugin remembers.
type Note struct {
	Plugin string `json:"plugin"`
	Key    string `json:"key"`
	Value  int64  `json:"value"`
}

func (n Notes) index(plugin, key string) int {
	return slices.IndexFunc(n, func(note Note) bool { return note.Key == key && note.Plugin == plugin })
}

func (n Notes) get(plugin, key string) int64 {
	if i := n.index(plugin, key); i >= 0 {
		return n[i].Value
	}
	return 0
}

func (n *Notes) set(plugin, key string, value int64) {
	switch i := n.index(plugin, key); {
	case i >= 0 && value == 0:
		*n = slices.Delete(*n, i, i+1)
	case i >= 0:
		(*n)[i].Value = value
	case value != 0:
		*n = append(*n, Note{plugin, key, value})
	}
}
