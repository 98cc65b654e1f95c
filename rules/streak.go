package rules

import "rollcall/calendar"

// Tally is the numbers of a streak.
type Tally struct {
	Current   int           `json:"current"`
	Longest   int           `json:"longest"`
	Total     int           `json:"total"`
	StartedOn calendar.Date `json:"startedOn,omitzero"` // 0 while Current is 0
}

// add extends the tally over a block of days. It is the one definition of a streak: the number of
// counting days since the last breaking day.
func (t *Tally) add(start calendar.Date, counting, breaking calendar.Mask) {
	for breaking != 0 {
		before := breaking&-breaking - 1
		t.Longest = max(t.Longest, t.Current+(counting&before).Count())
		t.Current, t.StartedOn = 0, 0
		counting &^= before
		if counting.Count() <= t.Longest {
			// No run inside the block can be a record: only what follows its last break matters.
			counting &^= 1<<breaking.Last() - 1
			break
		}
		breaking &^= counting&-counting - 1
	}
	if t.Current == 0 && counting != 0 {
		t.StartedOn = start + counting.First()
	}
	t.Current += counting.Count()
	t.Longest = max(t.Longest, t.Current)
}

// walk is a user's streak and freezes as they stand at the end of some day.
type walk struct {
	Tally
	freezes int
	spent   calendar.Set // freezes spent on the way, which the facts do not hold yet
	// lastStep sums up the days before the last block, so that a change to it need not replay them.
	lastStep Summary
}

// walkThrough replays the user's days that follow a summary, up to last.
func (v *View) walkThrough(from Summary, last calendar.Date) walk {
	facts := v.facts
	w := walk{Tally: from.Tally, freezes: v.policy.freezeBalance(facts), lastStep: from}
	for start := from.Before; start <= last; {
		w.lastStep.Before, w.lastStep.Tally = start, w.Tally
		if w.Current == 0 {
			// Without a streak, nothing happens until the next marked day.
			var found bool
			if start, found = facts.Marked.Next(start); !found || start > last {
				break
			}
		}
		block := v.block(start, calendar.Set{})
		days := calendar.Between(start, start, last)
		counting := block.counting() & days
		breaking := block.breaking() & days
		if last == v.Today && last-start < calendar.MaskDays {
			breaking &^= 1 << (last - start) &^ block.marked // today is still open
		}
		w.Total += (block.marked & days).Count()
		if w.freezes > 0 && start+calendar.MaskDays > facts.Settled {
			unsettled := calendar.Between(start, facts.Settled+1, last)
			breaking &^= w.freeze(start, counting, breaking, block.missed()&unsettled)
		}
		w.add(start, counting, breaking)
		start += calendar.MaskDays
	}
	return w
}

// freeze spends a freeze on each eligible breaking day that would end a live streak, and returns
// those days.
func (w *walk) freeze(start calendar.Date, counting, breaking, eligible calendar.Mask) calendar.Mask {
	var frozen calendar.Mask
	alive := w.Current > 0
	for ; breaking&eligible != 0 && w.freezes > 0; breaking &= breaking - 1 {
		day := breaking & -breaking
		alive = (alive || counting&(day-1) != 0) && eligible&day != 0
		counting &^= day - 1
		if alive {
			frozen |= day
			w.freezes--
		}
	}
	w.spent.AddMask(start, frozen)
	return frozen
}

// block returns the days that begin at start, shaped by the tenant's rules. The result is
// overwritten by the next call.
func (v *View) block(start calendar.Date, spent calendar.Set) *Block {
	facts := v.facts
	v.scratch = Block{
		Start:   start,
		marked:  facts.Marked.Mask(start) & calendar.Between(start, start, v.Today),
		madeUp:  facts.MadeUp.Mask(start),
		frozen:  facts.Frozen.Mask(start) | spent.Mask(start),
		excused: facts.Excused.Mask(start),
	}
	for _, shaper := range v.policy.shapers {
		shaper.Shape(&v.scratch)
	}
	return &v.scratch
}

// forecastDays bounds the search for a streak's end, since a rule may bridge every day.
const forecastDays = 20 * 366

// Forecast returns the day that will break the streak if the user does nothing, and the days on
// which a freeze will be spent before then. It is 0 when there is no streak.
func (v *View) Forecast() (breaksOn calendar.Date, frozen calendar.Set) {
	if v.Current == 0 {
		return 0, frozen
	}
	w := walk{Tally: v.Tally, freezes: v.Freezes}
	for start := v.Today; start < v.Today+forecastDays; start += calendar.MaskDays {
		block := v.block(start, calendar.Set{})
		unsettled := calendar.Between(start, v.facts.Settled+1, start+calendar.MaskDays)
		breaking := block.breaking()
		breaking &^= w.freeze(start, 0, breaking, block.missed()&unsettled)
		if breaking != 0 {
			return start + breaking.First(), w.spent
		}
	}
	return v.Today + forecastDays, w.spent
}
