package relay

import (
	"rollcall/calendar"
	"rollcall/internal/store"
)

// protocol changes whenever a message does. A command may be of another release than the server.
const protocol = 1

type method int

const (
	partitions method = iota + 1
	ping
	claim
	claimed
	setting
	setSetting
	load
	commit
	users
	rangeOf
	count
	groups
	move
	bitmaps
	dropBitmaps
)

// call is the one request on a connection. Each method fills in the fields that it needs.
type call struct {
	Protocol  int
	Method    method
	Namespace string
	Strings   []string
	Number    int
	Changes   []change
	Spans     []store.Span
	Moves     []store.Move
	Planes    []store.Plane
}

// reply answers a call. Several with More set may come before the last.
type reply struct {
	More    bool
	Error   string
	Refused bool

	Strings []string
	Lists   [][]string
	Bitmaps [][]byte
	Number  int
	Flags   []bool
	Places  []uint32
}

// change is a store.Change in a form that gob carries whole.
type change struct {
	User             string
	Expect           uint64
	Record           []byte
	Months           []store.MonthBitmap
	Number           uint32
	Set, Clear       set
	Joined, Unjoined calendar.Month
	Arrival          calendar.Date
	Remove, Add      []store.Entry
}

type set struct {
	Start calendar.Date
	Masks []calendar.Mask
}

func pack(c *store.Change) change {
	return change{
		c.User, c.Expect, c.Record, c.Months, c.Number, packSet(c.Bits.Set), packSet(c.Bits.Clear),
		c.Bits.Joined, c.Bits.Unjoined, c.Arrival, c.Remove, c.Add,
	}
}

func packSet(days calendar.Set) set {
	var packed set
	for start, mask := range days.Masks() {
		if packed.Masks == nil {
			packed.Start = start
		}
		packed.Masks = append(packed.Masks, mask)
	}
	return packed
}

func (c *change) unpack() *store.Change {
	return &store.Change{
		User: c.User, Expect: c.Expect, Record: c.Record, Months: c.Months, Number: c.Number,
		Bits: store.Bits{
			Set: calendar.SetFromMasks(c.Set.Start, c.Set.Masks), Clear: calendar.SetFromMasks(c.Clear.Start, c.Clear.Masks),
			Joined: c.Joined, Unjoined: c.Unjoined,
		},
		Arrival: c.Arrival, Remove: c.Remove, Add: c.Add,
	}
}
