// Package record is the one stored value that holds all of a user, and its encoding.
// docs/storage.md describes the format, which later releases must keep reading.
package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"rollcall/calendar"
	"rollcall/internal/store"
	"rollcall/rules"
)

// Version is the format that this release writes.
const Version = 1

// Record is a user's facts, and what the service keeps beside them. Instants are Unix seconds.
type Record struct {
	store.Header
	Facts rules.Facts
	// PlaceDay is the day that Header.Place is for.
	PlaceDay calendar.Date
	// Receipts are encoded apart, so that a read does not pay for them.
	Receipts Receipts

	// WrittenMinute is the real time of the last commit, in Unix minutes. OtherStamps are the last stamps
	// of the other writers who committed shortly before, by which each can tell that its commit went through.
	WrittenMinute int64
	OtherStamps   []uint64

	// The rest says what the record has put elsewhere in the store, so that a commit can replace it.
	LiveFrom  calendar.Month // the first month that has its own bitmap
	Ranked    Ranked
	Due       int64 // when the next timed event falls due
	Announced int64 // timed events up to here have been queued
}

// Ranked is a user's scores as they stand in the rankings.
type Ranked struct {
	Current, Longest, Total int
	Expires                 int64 // when Current lapses
}

// Errors from Decode.
var (
	ErrCorrupt = errors.New("the record is corrupt")
	ErrNewer   = errors.New("the record was written by a later release")
)

const checksumLen = 4

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum leaves out the number and place, which the store fills in.
func checksum(data []byte) uint32 {
	return crc32.Update(crc32.Checksum(data[:store.NumberAt], castagnoli), castagnoli, data[store.HeaderLen:])
}

// Encode returns the record's stored form.
func (r *Record) Encode() []byte {
	r.Version = Version
	c := codec{data: r.Append(make([]byte, 0, 160+len(r.Receipts)))}
	r.layout(&c)
	return binary.BigEndian.AppendUint32(c.data, checksum(c.data))
}

// Decode fills an empty record from its stored form.
func (r *Record) Decode(data []byte) error {
	if len(data) > 0 && data[0] > Version && data[0] < ' ' {
		return fmt.Errorf("%w (format %d)", ErrNewer, data[0])
	}
	end := len(data) - checksumLen
	if end < store.HeaderLen || data[0] != Version || checksum(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return ErrCorrupt
	}
	r.Header = store.ReadHeader(data)
	c := codec{data: data[store.HeaderLen:end], reading: true}
	r.layout(&c)
	if c.failed || len(c.data) > 0 || c.parts>>c.nextPart != 0 || r.Stamp == 0 {
		return ErrCorrupt
	}
	return nil
}

// layout is the body of a version 1 record, in order. Most users have few of its parts, and in
// Redis each 16 bytes saved here is 160 MB for ten million users.
func (r *Record) layout(c *codec) {
	facts := &r.Facts
	c.beginParts()
	c.bitmap(&facts.Marked)
	c.date(&facts.Settled)
	bounded(c, &r.LiveFrom, calendar.Month(12*10000))
	number(c, &r.WrittenMinute)
	for _, set := range [...]*calendar.Set{&facts.MadeUp, &facts.Frozen, &facts.Excused, &facts.Revoked} {
		if c.part(set.Len() > 0) {
			c.runs(set)
		}
	}
	if facts.FreezesIssued = c.part(facts.FreezesIssued); facts.FreezesIssued {
		c.count(&facts.Freezes)
	}
	if c.part(facts.MakeUpCards != 0) {
		c.count(&facts.MakeUpCards)
	}
	if c.part(facts.Zone != "") {
		c.text(&facts.Zone)
		c.date(&facts.HeldToday)
	}
	if c.part(len(facts.Notes) > 0) {
		for i := range list(c, (*[]rules.Note)(&facts.Notes)) {
			c.text(&facts.Notes[i].Plugin)
			c.text(&facts.Notes[i].Key)
			number(c, &facts.Notes[i].Value)
		}
	}
	if c.part(facts.Dropped.Before != 0) {
		c.date(&facts.Dropped.Before)
		c.date(&facts.Dropped.FirstCheckIn)
		c.tally(&facts.Dropped.Tally)
	}
	r.layoutBookkeeping(c)
	if c.part(facts.Withheld.Freezes != 0) {
		c.count(&facts.Withheld.Freezes)
		c.count(&facts.Withheld.Max)
	}
}

func (r *Record) layoutBookkeeping(c *codec) {
	if c.part(r.PlaceDay != 0) {
		c.date(&r.PlaceDay)
	}
	if c.part(r.Receipts != "") {
		c.text((*string)(&r.Receipts))
	}
	if c.part(len(r.OtherStamps) > 0) {
		for i := range list(c, &r.OtherStamps) {
			number(c, &r.OtherStamps[i])
		}
	}
	if c.part(r.Ranked != Ranked{}) {
		c.count(&r.Ranked.Total)
		c.count(&r.Ranked.Longest)
		c.count(&r.Ranked.Current)
		number(c, &r.Ranked.Expires)
	}
	if c.part(r.Due != 0 || r.Announced != 0) {
		number(c, &r.Due)
		number(c, &r.Announced)
	}
}
