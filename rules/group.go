package rules

import (
	"slices"

	"rollcall/calendar"
)

// SharedStreak returns the streak that users hold together: the days that counted for all of them
// since the last day that broke the streak of any.
func SharedStreak(users []*View) int {
	first, kept, last := calendar.Earliest, calendar.Earliest, calendar.Earliest
	for _, user := range users {
		if user.Current == 0 {
			return 0
		}
		first, kept, last = max(first, user.StartedOn), max(kept, user.facts.Dropped.Before), max(last, user.Today)
	}
	// Nothing breaks anyone's streak from the latest start on.
	shared := surelyShared(users, first, kept)
	for start := max(first, kept); start <= last; start += calendar.MaskDays {
		counting := ^calendar.Mask(0)
		for _, user := range users {
			counting &= user.block(start, user.spent).counting()
		}
		shared += counting.Count()
	}
	return shared
}

// surelyShared returns how many deleted days from first on must have counted for all. A summary says
// how many days of a streak were bridged, but not which.
func surelyShared(users []*View, first, kept calendar.Date) int {
	shared := int(kept - first)
	for i := 0; i < len(users) && shared > 0; i++ {
		user := users[i]
		shared -= int(kept-user.StartedOn) - user.walkThrough(user.facts.Dropped, kept-1).Current
	}
	return max(shared, 0)
}

// Together returns the days from first to last that all of the users filled, and those that any did.
func Together(users []*View, first, last calendar.Date) (all, some []calendar.Date) {
	for start := first; start <= last; start += calendar.MaskDays {
		byAll, bySome := ^calendar.Mask(0), calendar.Mask(0)
		for _, user := range users {
			filled := user.facts.Marked.Mask(start) & calendar.Between(start, user.KeptFrom(), min(last, user.Today))
			byAll, bySome = byAll&filled, bySome|filled
		}
		all, some = slices.AppendSeq(all, byAll.Dates(start)), slices.AppendSeq(some, bySome.Dates(start))
	}
	return all, some
}
