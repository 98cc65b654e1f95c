package dump

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"rollcall/calendar"
	"rollcall/internal/record"
	"rollcall/rules"
)

// receipt is the first result of a call that had an idempotency key.
type receipt struct {
	Key     digest  `json:"keyDigest"`
	Request digest  `json:"requestDigest"`
	At      instant `json:"at"`

	Date    calendar.Date `json:"date,omitzero"`
	Already bool          `json:"already,omitzero"`
	Place   uint32        `json:"place,omitzero"`
	Refusal refusal       `json:"refusal,omitzero"`
	Rewards []reward      `json:"rewards,omitempty"`
	Streak  standing      `json:"streak"`
	Month   sheet         `json:"month,omitzero"`
}

type refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

type reward struct {
	Key    string `json:"key"`
	Item   string `json:"item"`
	Amount int    `json:"amount"`
}

type standing struct {
	tally
	Today          calendar.Date `json:"today"`
	Timezone       string        `json:"timezone"`
	CheckedInToday bool          `json:"checkedInToday"`
	NextDayAt      instant       `json:"nextDayAt,omitzero"`
	ExpiresAt      instant       `json:"expiresAt,omitzero"`
	Freezes        int           `json:"freezes"`
	MakeUpCards    int           `json:"makeUpCards"`
	MonthCount     int           `json:"monthCount"`
	StreakGoal     int           `json:"streakGoal,omitzero"`
	MonthGoal      int           `json:"monthGoal,omitzero"`
}

type sheet struct {
	Month       calendar.Month `json:"yyyyMM,omitzero"`
	Days        statuses       `json:"days"`
	MakeUpsLeft int            `json:"makeUpsLeft"`
}

func receiptOf(r record.Receipt) receipt {
	result, s := r.Result, r.Result.Standing
	return receipt{
		Key: digest(r.Key), Request: digest(r.Request), At: instant(r.At),
		Date: result.Date, Already: result.Already, Place: result.Place,
		Refusal: refusal{result.Refusal.Code, result.Refusal.Message},
		Rewards: convert(result.Rewards, func(r rules.Reward) reward { return reward(r) }),
		Streak: standing{
			tally(s.Tally), s.Today, s.Zone, s.CheckedInToday, instant(s.NextDayAt), instant(s.ExpiresAt),
			s.Freezes, s.MakeUpCards, s.MonthCount, s.StreakGoal, s.MonthGoal,
		},
		Month: sheet{result.Month.Month, statuses(result.Month.Days), result.Month.MakeUpsLeft},
	}
}

func (r receipt) stored() record.Receipt {
	s := r.Streak
	return record.Receipt{Key: uint64(r.Key), Request: uint64(r.Request), At: int64(r.At), Result: record.Result{
		Date: r.Date, Already: r.Already, Place: r.Place,
		Refusal: rules.Refusal{Code: r.Refusal.Code, Message: r.Refusal.Message},
		Rewards: convert(r.Rewards, func(r reward) rules.Reward { return rules.Reward(r) }),
		Standing: record.Standing{
			Tally: rules.Tally(s.tally), Today: s.Today, Zone: s.Timezone, CheckedInToday: s.CheckedInToday,
			NextDayAt: int64(s.NextDayAt), ExpiresAt: int64(s.ExpiresAt), Freezes: s.Freezes, MakeUpCards: s.MakeUpCards,
			MonthCount: s.MonthCount, StreakGoal: s.StreakGoal, MonthGoal: s.MonthGoal,
		},
		Month: record.Sheet{Month: r.Month.Month, Days: record.Cells(r.Month.Days), MakeUpsLeft: r.Month.MakeUpsLeft},
	}}
}

// digest is written in hexadecimal.
type digest uint64

func (d digest) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%016x", uint64(d)), nil }

func (d *digest) UnmarshalText(text []byte) error {
	value, err := strconv.ParseUint(string(text), 16, 64)
	*d = digest(value)
	return err
}

// instant is Unix seconds, written as RFC 3339.
type instant int64

func (i instant) MarshalText() ([]byte, error) { return time.Unix(int64(i), 0).UTC().MarshalText() }

func (i *instant) UnmarshalText(text []byte) error {
	at, err := time.Parse(time.RFC3339, string(text))
	*i = instant(at.Unix())
	return err
}

// statuses is record.Cells, written as a letter each.
type statuses string

// statusLetters and statusBytes correspond. A lower-case x is a missed day that could be made up.
const statusLetters = "CMFERO.Xx-"

var statusBytes = string([]byte{
	byte(rules.CheckedIn), byte(rules.MadeUp), byte(rules.Frozen), byte(rules.Excused), byte(rules.Rest), byte(rules.Open),
	byte(rules.Future), byte(rules.Missed), record.Cell(rules.Missed, true), byte(rules.Dropped),
})

func (s statuses) MarshalText() ([]byte, error) {
	return translate([]byte(s), statusBytes, statusLetters)
}

func (s *statuses) UnmarshalText(text []byte) error {
	stored, err := translate(text, statusLetters, statusBytes)
	*s = statuses(stored)
	return err
}

func translate(text []byte, from, to string) ([]byte, error) {
	translated := make([]byte, len(text))
	for i, char := range text {
		at := strings.IndexByte(from, char)
		if at < 0 {
			return nil, fmt.Errorf("%q is not a day's status", char)
		}
		translated[i] = to[at]
	}
	return translated, nil
}
