package calendar

import (
	"iter"
	"math/bits"
)

// Mask selects among MaskDays consecutive days. Its lowest bit is the first of them.
type Mask uint64

// MaskDays is the number of days that one Mask covers.
const MaskDays = 64

// Between returns the mask of the days from first to last, among those that begin at start.
func Between(start, first, last Date) Mask {
	return firstDays(int(last-start)+1) &^ firstDays(int(first-start))
}

func firstDays(n int) Mask { return 1<<max(n, 0) - 1 }

// Where returns the mask of the days that pass the test, among those that begin at start.
func Where(start Date, test func(Date) bool) Mask {
	var mask Mask
	for offset := range Date(MaskDays) {
		if test(start + offset) {
			mask |= 1 << offset
		}
	}
	return mask
}

// Count returns the number of days selected.
func (m Mask) Count() int { return bits.OnesCount64(uint64(m)) }

// First returns the offset of the first day selected, or MaskDays if there is none.
func (m Mask) First() Date { return Date(bits.TrailingZeros64(uint64(m))) }

// Last returns the offset of the last day selected, or -1 if there is none.
func (m Mask) Last() Date { return Date(bits.Len64(uint64(m))) - 1 }

// Dates yields the days selected, in order, given the day of the lowest bit.
func (m Mask) Dates(start Date) iter.Seq[Date] {
	return func(yield func(Date) bool) {
		for rest := m; rest != 0 && yield(start+rest.First()); {
			rest &= rest - 1
		}
	}
}
