package rules

import "rollcall/calendar"

// Status is what a calendar shows for a day.
type Status uint8

// A day has the first of these that applies. Stored receipts hold these numbers.
const (
	Dropped Status = iota // older than the tenant's retention
	CheckedIn
	MadeUp
	Frozen
	Excused
	Rest
	Open // today
	Future
	Missed
)

var statusNames = [...]string{
	"DROPPED", "CHECKED_IN", "MADE_UP", "FROZEN", "EXCUSED", "REST", "OPEN", "FUTURE", "MISSED",
}

// String returns the status as the API spells it.
func (s Status) String() string { return statusNames[s] }

// Marked reports whether the day was checked in or made up.
func (s Status) Marked() bool { return s == CheckedIn || s == MadeUp }

// Block is calendar.MaskDays consecutive days of one user, each a bit of a calendar.Mask.
// Working on masks keeps ten years of history about as cheap as one month.
//
// Unless a Shaper says otherwise, checked-in and made-up days count, missed days break the
// streak, and all others bridge it. Shapers see today and later days as Missed if nothing covers
// them: they decide what such a day does once it has ended.
type Block struct {
	Start calendar.Date

	marked, madeUp, frozen, excused, rest calendar.Mask
	forcedBridges, forcedBreaks           calendar.Mask
}

// With returns the days that have a status.
func (b *Block) With(status Status) calendar.Mask {
	switch status {
	case CheckedIn:
		return b.marked &^ b.madeUp
	case MadeUp:
		return b.marked & b.madeUp
	case Frozen:
		return b.frozen &^ b.marked
	case Excused:
		return b.excused &^ (b.marked | b.frozen)
	case Rest:
		return b.rest &^ (b.marked | b.frozen | b.excused)
	case Missed:
		return b.missed()
	default:
		return 0
	}
}

// Where returns the days that pass a test.
func (b *Block) Where(test func(calendar.Date) bool) calendar.Mask {
	return calendar.Where(b.Start, test)
}

// Rest makes days rest days.
func (b *Block) Rest(days calendar.Mask) { b.rest |= days }

// Bridge makes days neither count toward a streak nor break it. Their status stays.
func (b *Block) Bridge(days calendar.Mask) {
	b.forcedBridges |= days
	b.forcedBreaks &^= days
}

// Break makes days end a streak. Their status stays, and only a missed day can take a freeze.
func (b *Block) Break(days calendar.Mask) {
	b.forcedBreaks |= days
	b.forcedBridges &^= days
}

func (b *Block) missed() calendar.Mask { return ^(b.marked | b.frozen | b.excused | b.rest) }

func (b *Block) counting() calendar.Mask { return b.marked &^ (b.forcedBridges | b.forcedBreaks) }

func (b *Block) breaking() calendar.Mask { return b.missed()&^b.forcedBridges | b.forcedBreaks }
