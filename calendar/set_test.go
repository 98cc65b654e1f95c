package calendar_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rollcall/calendar"
)

type plainSet map[calendar.Date]bool

func (p plainSet) sorted() []calendar.Date { return slices.Sorted(maps.Keys(p)) }

func (p plainSet) where(keep func(calendar.Date) bool) []calendar.Date {
	var kept []calendar.Date
	for _, date := range p.sorted() {
		if keep(date) {
			kept = append(kept, date)
		}
	}
	return kept
}

var origin = calendar.NewDate(2028, 1, 1)

func someDate(random *rand.Rand) calendar.Date { return origin + calendar.Date(random.IntN(600)-300) }

func someMask(random *rand.Rand) calendar.Mask {
	masks := []uint64{0, 1, 1 << 63, 1<<64 - 1, random.Uint64(), random.Uint64() & random.Uint64() & random.Uint64()}
	return calendar.Mask(masks[random.IntN(len(masks))])
}

// editBoth makes one random edit to a set and to its plain twin.
func editBoth(random *rand.Rand, set *calendar.Set, plain plainSet) {
	date := someDate(random)
	switch random.IntN(5) {
	case 0:
		set.Add(date)
		plain[date] = true
	case 1:
		last := date + calendar.Date(random.IntN(140)-5)
		set.AddRange(date, last)
		for ; date <= last; date++ {
			plain[date] = true
		}
	case 2:
		mask := someMask(random)
		set.AddMask(date, mask)
		for offset := range calendar.Date(64) {
			if mask>>offset&1 == 1 {
				plain[date+offset] = true
			}
		}
	default:
		for range random.IntN(200) {
			set.Remove(date)
			delete(plain, date)
			date++
		}
	}
}

func someSet(random *rand.Rand) (calendar.Set, plainSet) {
	set, plain := calendar.Set{}, plainSet{}
	for range random.IntN(10) {
		editBoth(random, &set, plain)
	}
	return set, plain
}

func forSeeds(t *testing.T, check func(random *rand.Rand, set calendar.Set, plain plainSet)) {
	t.Helper()
	var seed uint64
	defer func() {
		if t.Failed() {
			t.Logf("seed %d", seed)
		}
	}()
	for ; seed < 400; seed++ {
		random := rand.New(rand.NewPCG(seed, 0))
		set, plain := someSet(random)
		check(random, set, plain)
	}
}

func TestSetHoldsWhatAPlainSetHolds(t *testing.T) {
	forSeeds(t, func(random *rand.Rand, set calendar.Set, plain plainSet) {
		want := plain.sorted()
		require.Equal(t, want, slices.Collect(set.All()))
		require.Equal(t, want, slices.Collect(calendar.SetOf(want...).All()))
		require.Equal(t, len(want), set.Len())

		first, hasFirst := set.First()
		last, hasLast := set.Last()
		require.Equal(t, []bool{len(want) > 0, len(want) > 0}, []bool{hasFirst, hasLast})
		if len(want) > 0 {
			require.Equal(t, []calendar.Date{want[0], want[len(want)-1]}, []calendar.Date{first, last})
		}
		for range 20 {
			from := someDate(random) + calendar.Date(random.IntN(400)-200)
			require.Equal(t, plain[from], set.Has(from))
			require.Equal(t, calendar.Where(from, func(date calendar.Date) bool { return plain[date] }), set.Mask(from))
			index, _ := slices.BinarySearch(want, from)
			next, found := set.Next(from)
			require.Equal(t, index < len(want), found)
			if found {
				require.Equal(t, want[index], next)
			}
		}
	})
}

func TestSetAlgebra(t *testing.T) {
	forSeeds(t, func(random *rand.Rand, set calendar.Set, plain plainSet) {
		before := plain.sorted()
		other, otherPlain := someSet(random)
		first, last := someDate(random), someDate(random)
		require.Equal(t, plain.where(func(date calendar.Date) bool { return first <= date && date <= last }),
			slices.Collect(set.Within(first, last).All()))
		require.Equal(t, plain.where(func(date calendar.Date) bool { return !otherPlain[date] }),
			slices.Collect(set.Without(other).All()))

		union := set.Clone()
		union.AddSet(other)
		maps.Copy(plain, otherPlain)
		require.Equal(t, plain.sorted(), slices.Collect(union.All()))
		require.Equal(t, before, slices.Collect(set.All()), "editing a clone changed the original")
	})
}

func TestRunsAreMaximal(t *testing.T) {
	forSeeds(t, func(_ *rand.Rand, set calendar.Set, plain plainSet) {
		var firsts, lasts []calendar.Date
		for first, last := range set.Runs() {
			firsts, lasts = append(firsts, first), append(lasts, last)
		}
		require.Equal(t, plain.where(func(date calendar.Date) bool { return !plain[date-1] }), firsts)
		require.Equal(t, plain.where(func(date calendar.Date) bool { return !plain[date+1] }), lasts)
	})
}

func TestMonthBitmapIsWhatSetbitWouldWrite(t *testing.T) {
	forSeeds(t, func(random *rand.Rand, set calendar.Set, plain plainSet) {
		month := someDate(random).Month()
		days := plain.where(func(date calendar.Date) bool { return date.Month() == month })
		var want [4]byte
		for _, date := range days {
			offset := date.Day() - 1
			want[offset/8] |= 0x80 >> (offset % 8)
		}
		require.Equal(t, want, set.Bitmap(month))
		require.Equal(t, days, slices.Collect(set.In(month).Dates(month.First())))
	})
}

func TestBetweenAtEveryOffset(t *testing.T) {
	for first := origin - 70; first < origin+70; first++ {
		for last := origin - 70; last < origin+135; last++ {
			want := calendar.Where(origin, func(date calendar.Date) bool { return first <= date && date <= last })
			if got := calendar.Between(origin, first, last); got != want {
				require.Equal(t, want, got, "from %s to %s", first, last)
			}
		}
	}
}

func TestEndsOfAMask(t *testing.T) {
	for mask, want := range map[calendar.Mask][3]int{0: {64, -1, 0}, 0b10110: {1, 4, 3}, 1<<64 - 1: {0, 63, 64}} {
		assert.Equal(t, want, [3]int{int(mask.First()), int(mask.Last()), mask.Count()})
	}
}
