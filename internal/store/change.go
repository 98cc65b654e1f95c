package store

import (
	"encoding/binary"
	"iter"

	"rollcall/calendar"
)

// Change is all that one commit does for one user.
type Change struct {
	User string
	// Expect is the stamp of the record that was loaded, or 0 if there was none.
	Expect uint64
	// Record is the new record, which begins with a Header. Nil deletes the user.
	Record []byte
	// Months are the month bitmaps to publish for other readers. An empty one is deleted.
	Months []MonthBitmap

	// Number is the user's, from the header. If it is 0 and there are Bits, the store issues one.
	Number uint32
	Bits   Bits
	// Arrival, unless 0, has the store put the user's place in that day's order into the header.
	Arrival calendar.Date

	Remove, Add []Entry

	// Conflict reports that the record was not the one expected, so that this attempt did nothing.
	// A commit that was sent twice conflicts with itself.
	Conflict bool
	// Place reports the user's place, if Arrival asked for one.
	Place uint32
}

// MonthBitmap is one month of a user's days, in Redis's bit order.
type MonthBitmap struct {
	Month  calendar.Month
	Bitmap [4]byte
}

// Header is the start of every record: the part that stores read and write.
type Header struct {
	Version byte
	Stamp   uint64 // differs for every commit, and is never 0
	Number  uint32 // the user's bit in each Plane, from 1
	Place   uint32
}

// Where a header's big-endian fields lie. The Redis commit script relies on these.
const (
	StampAt   = 1
	NumberAt  = 9
	PlaceAt   = 13
	HeaderLen = 17
)

// Append adds the header to record.
func (h Header) Append(record []byte) []byte {
	record = binary.BigEndian.AppendUint64(append(record, h.Version), h.Stamp)
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(record, h.Number), h.Place)
}

// ReadHeader returns the header of a record of at least HeaderLen bytes.
func ReadHeader(record []byte) Header {
	return Header{
		Version: record[0],
		Stamp:   binary.BigEndian.Uint64(record[StampAt:]),
		Number:  binary.BigEndian.Uint32(record[NumberAt:]),
		Place:   binary.BigEndian.Uint32(record[PlaceAt:]),
	}
}

// Bits is what a commit changes in the activity bitmaps.
type Bits struct {
	Set, Clear calendar.Set // days
	// Joined and Unjoined, unless 0, are the new and the former month of the user's first check-in.
	Joined, Unjoined calendar.Month
}

// All yields each plane that changes, with the user's new bit in it.
func (b *Bits) All() iter.Seq2[Plane, bool] {
	return func(yield func(Plane, bool) bool) {
		for day := range b.Set.All() {
			if !yield(DayPlane(day), true) {
				return
			}
		}
		for day := range b.Clear.All() {
			if !yield(DayPlane(day), false) {
				return
			}
		}
		if b.Joined != 0 && !yield(JoinedPlane(b.Joined), true) {
			return
		}
		if b.Unjoined != 0 {
			yield(JoinedPlane(b.Unjoined), false)
		}
	}
}

// NeedsNumber reports whether the store must issue the user a number.
func (c *Change) NeedsNumber() bool {
	return c.Number == 0 && (c.Bits.Set.Len() > 0 || c.Bits.Joined != 0)
}
