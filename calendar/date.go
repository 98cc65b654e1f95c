// Package calendar holds dates as integers, sets of dates as bitmaps, and the
// mapping from an instant to a date.
package calendar

import (
	"fmt"
	"time"
)

// Date is a civil date, as the number of days since 1970-01-01.
type Date int32

// Only dates from Earliest to Latest are stored, which bounds the size of a history.
const (
	Earliest Date = 365   // 1971-01-01
	Latest   Date = 84005 // 2199-12-31
)

const secondsPerDay = 24 * 60 * 60

// NewDate returns the given date. Like time.Date, it carries values that are out of range.
func NewDate(year int, month time.Month, day int) Date {
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// ParseDate reads a date written as 2027-01-02.
func ParseDate(text string) (Date, error) {
	parsed, err := time.Parse(time.DateOnly, text)
	if err != nil || parsed.Year() == 0 {
		return 0, fmt.Errorf("%.40q is not a date such as 2027-01-02", text)
	}
	return NewDate(parsed.Date()), nil
}

// Storable reports whether d lies from Earliest to Latest.
func (d Date) Storable() bool { return Earliest <= d && d <= Latest }

// Civil returns the year, month and day of the month.
func (d Date) Civil() (year int, month time.Month, day int) {
	return time.Unix(int64(d)*secondsPerDay, 0).UTC().Date()
}

// Day returns the day of the month, from 1.
func (d Date) Day() int {
	_, _, day := d.Civil()
	return day
}

// Month returns the month that d is in.
func (d Date) Month() Month {
	year, month, _ := d.Civil()
	return NewMonth(year, month)
}

// Weekday returns the day of the week.
func (d Date) Weekday() time.Weekday {
	return time.Weekday((d%7 + 7 + Date(time.Thursday)) % 7)
}

// Append adds d to text, as 2027-01-02.
func (d Date) Append(text []byte) []byte {
	year, month, day := d.Civil()
	text = append(appendPair(appendPair(text, year/100), year), '-')
	return appendPair(append(appendPair(text, int(month)), '-'), day)
}

func (d Date) String() string { return string(d.Append(make([]byte, 0, len(time.DateOnly)))) }

// MarshalText implements encoding.TextMarshaler.
func (d Date) MarshalText() ([]byte, error) { return d.Append(nil), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDate(string(text))
	return err
}

// appendPair adds the last two decimal digits of n.
func appendPair(text []byte, n int) []byte {
	pair := uint(n) % 100
	return append(text, byte('0'+pair/10), byte('0'+pair%10))
}
