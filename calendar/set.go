package calendar

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// Set is a set of dates, at one bit a day. The zero value is empty.
// A copy shares memory with the original: Clone it before changing either.
type Set struct {
	start Date // the day of the lowest bit of masks[0]
	masks []Mask
}

// SetOf returns the set of the given dates.
func SetOf(dates ...Date) Set {
	var set Set
	for _, date := range dates {
		set.Add(date)
	}
	return set
}

// SetFromMasks returns the set whose consecutive masks begin at start. It keeps the slice.
func SetFromMasks(start Date, masks []Mask) Set { return Set{start, masks} }

// Clone returns an independent copy, with room for one more mask.
func (s Set) Clone() Set {
	if len(s.masks) == 0 {
		return Set{}
	}
	return Set{s.start, append(make([]Mask, 0, len(s.masks)+1), s.masks...)}
}

// Mask returns the members among the MaskDays days that begin at start.
func (s Set) Mask(start Date) Mask {
	index, shift := s.locate(start)
	return s.at(index)>>shift | s.at(index+1)<<(MaskDays-shift)
}

func (s Set) locate(date Date) (index int, shift uint) {
	offset := int(date - s.start)
	return offset >> 6, uint(offset & 63)
}

func (s Set) at(index int) Mask {
	if uint(index) < uint(len(s.masks)) {
		return s.masks[index]
	}
	return 0
}

// Has reports whether date is a member.
func (s Set) Has(date Date) bool {
	index, shift := s.locate(date)
	return s.at(index)>>shift&1 != 0
}

// Add makes date a member.
func (s *Set) Add(date Date) { s.AddMask(date, 1) }

// AddRange adds the days from first to last.
func (s *Set) AddRange(first, last Date) {
	for start := first; start <= last; start += MaskDays {
		s.AddMask(start, Between(start, first, last))
	}
}

// AddSet adds the members of other.
func (s *Set) AddSet(other Set) {
	for start, mask := range other.Masks() {
		s.AddMask(start, mask)
	}
}

// AddMask adds the days that mask selects among those that begin at start.
func (s *Set) AddMask(start Date, mask Mask) {
	if mask == 0 {
		return
	}
	start, mask = start+mask.First(), mask>>mask.First()
	if len(s.masks) == 0 {
		s.start = start
	}
	if before, _ := s.locate(start); before < 0 {
		s.masks = slices.Insert(s.masks, 0, make([]Mask, -before)...)
		s.start += Date(before * MaskDays)
	}
	last, _ := s.locate(start + mask.Last())
	s.masks = append(s.masks, make([]Mask, max(last+1-len(s.masks), 0))...)
	index, shift := s.locate(start)
	s.masks[index] |= mask << shift
	if last > index {
		s.masks[last] |= mask >> (MaskDays - shift)
	}
}

// Remove takes date out of the set.
func (s *Set) Remove(date Date) {
	if index, shift := s.locate(date); s.Has(date) {
		s.masks[index] &^= 1 << shift
	}
}

// Masks yields the set's masks in order, each with the day of its lowest bit. Some may be empty.
func (s Set) Masks() iter.Seq2[Date, Mask] {
	return func(yield func(Date, Mask) bool) {
		for i, mask := range s.masks {
			if !yield(s.start+Date(i*MaskDays), mask) {
				return
			}
		}
	}
}

// Within returns a new set of the members from first to last.
func (s Set) Within(first, last Date) Set {
	return s.filter(func(start Date) Mask { return Between(start, first, last) })
}

// Without returns a new set of the members that other lacks.
func (s Set) Without(other Set) Set {
	return s.filter(func(start Date) Mask { return ^other.Mask(start) })
}

func (s Set) filter(keep func(start Date) Mask) Set {
	var kept Set
	for start, mask := range s.Masks() {
		if mask &= keep(start); mask != 0 {
			kept.AddMask(start, mask)
		}
	}
	return kept
}

// All yields the members in order.
func (s Set) All() iter.Seq[Date] {
	return func(yield func(Date) bool) {
		for start, mask := range s.Masks() {
			for date := range mask.Dates(start) {
				if !yield(date) {
					return
				}
			}
		}
	}
}

// Runs yields the first and last day of each unbroken run of members, in order.
func (s Set) Runs() iter.Seq2[Date, Date] {
	return func(yield func(first, last Date) bool) {
		for first, found := s.First(); found; {
			end := first
			for s.Has(end) {
				end += (^s.Mask(end)).First()
			}
			if !yield(first, end-1) {
				return
			}
			first, found = s.Next(end)
		}
	}
}

// Len returns the number of members.
func (s Set) Len() int {
	count := 0
	for _, mask := range s.masks {
		count += mask.Count()
	}
	return count
}

// Next returns the first member on or after from.
func (s Set) Next(from Date) (Date, bool) {
	for start := max(from, s.start); int(start-s.start) < len(s.masks)*MaskDays; start += MaskDays {
		if mask := s.Mask(start); mask != 0 {
			return start + mask.First(), true
		}
	}
	return 0, false
}

// First returns the earliest member.
func (s Set) First() (Date, bool) { return s.Next(s.start) }

// Last returns the latest member.
func (s Set) Last() (Date, bool) {
	for i, mask := range slices.Backward(s.masks) {
		if mask != 0 {
			return s.start + Date(i*MaskDays) + mask.Last(), true
		}
	}
	return 0, false
}

// In returns the members in a month. The lowest bit is its first day.
func (s Set) In(month Month) Mask { return s.Mask(month.First()) & firstDays(month.Len()) }

// Bitmap returns a month in Redis's bit order, where offset 0 is its first day.
func (s Set) Bitmap(month Month) [4]byte {
	var bitmap [4]byte
	binary.BigEndian.PutUint32(bitmap[:], bits.Reverse32(uint32(s.In(month))))
	return bitmap
}
