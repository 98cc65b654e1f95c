package calendar

import (
	"fmt"
	"time"
)

// Month is a month of a year, as the number of months since January of year 0.
type Month int32

// NewMonth returns the given month.
func NewMonth(year int, month time.Month) Month { return Month(year*12 + int(month) - 1) }

// ParseMonth reads a month written as 202701 or 2027-01.
func ParseMonth(text string) (Month, error) {
	layout := "200601"
	if len(text) > len(layout) {
		layout = "2006-01"
	}
	parsed, err := time.Parse(layout, text)
	if err != nil || parsed.Year() == 0 {
		return 0, fmt.Errorf("%.40q is not a month such as 202701 or 2027-01", text)
	}
	return NewMonth(parsed.Year(), parsed.Month()), nil
}

// Civil returns the year and the month in it.
func (m Month) Civil() (year int, month time.Month) { return int(m / 12), time.Month(m%12 + 1) }

// First returns the first day of the month. It counts years from March, so that leap days come
// last, and is several times quicker than time.Date.
func (m Month) First() Date {
	const monthsIn400Years, daysToEpoch = 4800, 719468 + 146097
	sinceMarch := int(m) - 2 + monthsIn400Years // so that it is never negative
	year, month := sinceMarch/12, sinceMarch%12
	return Date(365*year + year/4 - year/100 + year/400 + (153*month+2)/5 - daysToEpoch)
}

// Last returns the last day of the month.
func (m Month) Last() Date { return (m + 1).First() - 1 }

// Len returns the number of days in the month.
func (m Month) Len() int { return int(m.Last()-m.First()) + 1 }

// Append adds m to text, as 202701.
func (m Month) Append(text []byte) []byte {
	year, month := m.Civil()
	return appendPair(appendPair(appendPair(text, year/100), year), int(month))
}

func (m Month) String() string { return string(m.Append(make([]byte, 0, len("200601")))) }

// MarshalText implements encoding.TextMarshaler.
func (m Month) MarshalText() ([]byte, error) { return m.Append(nil), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Month) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMonth(string(text))
	return err
}
