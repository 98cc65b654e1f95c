package dump

import (
	"cmp"
	"errors"
	"reflect"

	"rollcall/calendar"
	"rollcall/internal/record"
	"rollcall/internal/userid"
	"rollcall/rules"
)

// user is a user's line. The types in this package are the format: they do not follow the record's.
type user struct {
	ID string `json:"id"`

	CheckedIn days `json:"checkedIn,omitempty"`
	MadeUp    days `json:"madeUp,omitempty"`
	Frozen    days `json:"frozen,omitempty"`
	Excused   days `json:"excused,omitempty"`
	Revoked   days `json:"revoked,omitempty"`

	SettledThrough calendar.Date `json:"settledThrough,omitzero"`
	Freezes        *int          `json:"freezes,omitempty"`
	Withheld       withheld      `json:"withheld,omitzero"`
	MakeUpCards    int           `json:"makeUpCards,omitzero"`
	Timezone       string        `json:"timezone,omitzero"`
	HeldToday      calendar.Date `json:"heldToday,omitzero"`
	Notes          []note        `json:"notes,omitempty"`
	Dropped        dropped       `json:"dropped,omitzero"`
	Place          place         `json:"place,omitzero"`
	Announced      instant       `json:"announcedThrough,omitzero"`
	Receipts       []receipt     `json:"receipts,omitempty"`
}

type withheld struct {
	Freezes int `json:"freezes"`
	Max     int `json:"max"`
}

type note struct {
	Plugin string `json:"plugin"`
	Key    string `json:"key"`
	Value  int64  `json:"value,string"` // many JSON tools round a number past 2^53
}

type tally struct {
	Current   int           `json:"current"`
	Longest   int           `json:"longest"`
	Total     int           `json:"total"`
	StartedOn calendar.Date `json:"startedOn,omitzero"`
}

type dropped struct {
	Before       calendar.Date `json:"before"`
	FirstCheckIn calendar.Date `json:"firstCheckIn,omitzero"`
	tally
}

type place struct {
	Date   calendar.Date `json:"date,omitzero"`
	Number uint32        `json:"number"`
}

func userOf(id string, rec *record.Record) (*user, error) {
	facts := &rec.Facts
	receipts, err := rec.Receipts.Decode()
	u := &user{
		ID:        id,
		CheckedIn: daysOf(facts.Marked.Without(facts.MadeUp)), MadeUp: daysOf(facts.MadeUp),
		Frozen: daysOf(facts.Frozen), Excused: daysOf(facts.Excused), Revoked: daysOf(facts.Revoked),
		SettledThrough: facts.Settled, MakeUpCards: facts.MakeUpCards, Timezone: facts.Zone, HeldToday: facts.HeldToday,
		Withheld:  withheld(facts.Withheld),
		Notes:     convert(facts.Notes, func(n rules.Note) note { return note(n) }),
		Dropped:   dropped{facts.Dropped.Before, facts.Dropped.FirstCheckIn, tally(facts.Dropped.Tally)},
		Place:     place{rec.PlaceDay, rec.Place},
		Announced: instant(rec.Announced),
		Receipts:  convert(receipts, receiptOf),
	}
	if facts.FreezesIssued {
		u.Freezes = &facts.Freezes
	}
	return u, err
}

func (u *user) record() (*record.Record, error) {
	rec := &record.Record{
		Facts: rules.Facts{
			Settled: u.SettledThrough, MakeUpCards: u.MakeUpCards, Zone: u.Timezone, HeldToday: u.HeldToday,
			Withheld: rules.Withheld(u.Withheld),
			Notes:    convert(u.Notes, func(n note) rules.Note { return rules.Note(n) }),
			Dropped:  rules.Summary{Before: u.Dropped.Before, FirstCheckIn: u.Dropped.FirstCheckIn, Tally: rules.Tally(u.Dropped.tally)},
		},
		PlaceDay:  u.Place.Date,
		Announced: int64(u.Announced),
		Receipts:  record.EncodeReceipts(convert(u.Receipts, receipt.stored)),
	}
	rec.Place = u.Place.Number
	facts := &rec.Facts
	if u.Freezes != nil {
		facts.Freezes, facts.FreezesIssued = *u.Freezes, true
	}
	err := cmp.Or(userid.Check(u.ID), u.CheckedIn.addTo(&facts.Marked), u.MadeUp.addTo(&facts.MadeUp),
		u.Frozen.addTo(&facts.Frozen), u.Excused.addTo(&facts.Excused), u.Revoked.addTo(&facts.Revoked))
	if err != nil {
		return nil, err
	}
	facts.Marked.AddSet(facts.MadeUp)
	if !readsBack(*rec) {
		return nil, errors.New("a date or a number is out of range")
	}
	return rec, nil
}

// readsBack lets the record's own decoder say what is in range.
func readsBack(rec record.Record) bool {
	rec.Stamp = 1
	_, err := rec.Receipts.Decode()
	return err == nil && new(record.Record).Decode(rec.Encode()) == nil
}

// SameFacts reports whether two users' facts would be dumped alike.
func SameFacts(a, b *rules.Facts) bool {
	first, _ := userOf("", &record.Record{Facts: *a}) // only receipts can fail
	second, _ := userOf("", &record.Record{Facts: *b})
	return reflect.DeepEqual(first, second)
}

func convert[A, B any](from []A, each func(A) B) []B {
	var to []B
	for _, item := range from {
		to = append(to, each(item))
	}
	return to
}
