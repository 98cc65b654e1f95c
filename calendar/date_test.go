package calendar_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rollcall/calendar"
)

func TestEveryStorableDateAgreesWithPackageTime(t *testing.T) {
	type civil struct {
		text, month string
		weekday     time.Weekday
		day, length int
	}
	at := time.Date(1971, 1, 1, 0, 0, 0, 0, time.UTC)
	for date := calendar.Earliest; date <= calendar.Latest; date, at = date+1, at.AddDate(0, 0, 1) {
		want := civil{at.Format(time.DateOnly), at.Format("200601"), at.Weekday(), at.Day(), at.AddDate(0, 1, -at.Day()).Day()}
		got := civil{date.String(), date.Month().String(), date.Weekday(), date.Day(), date.Month().Len()}
		if parsed, err := calendar.ParseDate(want.text); got != want || err != nil || parsed != date {
			require.Failf(t, "wrong date", "want %v, got %v, parsed as %s, %v", want, got, parsed, err)
		}
	}
	assert.Equal(t, 2200, at.Year())
	assert.False(t, (calendar.Earliest - 1).Storable())
	assert.False(t, (calendar.Latest + 1).Storable())
}

func TestDatesBefore1970(t *testing.T) {
	for text, weekday := range map[string]time.Weekday{"1969-12-31": time.Wednesday, "0001-01-01": time.Monday} {
		date, err := calendar.ParseDate(text)
		require.NoError(t, err)
		assert.Equal(t, text, date.String())
		assert.Equal(t, weekday, date.Weekday())
	}
}

func TestParseDateRefuses(t *testing.T) {
	for _, text := range []string{
		"", "2027-02-29", "2100-02-29", "2027-13-01", "2027-1-2", "20270102", "0000-01-01", "2027-01-02T00:00:00Z", " 2027-01-02",
	} {
		_, err := calendar.ParseDate(text)
		assert.ErrorContains(t, err, "not a date", text)
	}
}

func TestParseMonth(t *testing.T) {
	for _, text := range []string{"202802", "2028-02"} {
		month, err := calendar.ParseMonth(text)
		require.NoError(t, err)
		assert.Equal(t, "2028-02-01 2028-02-29", month.First().String()+" "+month.Last().String())
	}
	for _, text := range []string{"", "202800", "202813", "20282", "2028-2", "2028/02", "000001", "2028-02-01", "+02802"} {
		_, err := calendar.ParseMonth(text)
		assert.ErrorContains(t, err, "not a month", text)
	}
}

func TestEveryMonthStartsWhereTheStandardLibrarySays(t *testing.T) {
	for month := calendar.NewMonth(0, time.January); month <= calendar.NewMonth(10000, time.January); month++ {
		if year, name := month.Civil(); month.First() != calendar.NewDate(year, name, 1) {
			require.Fail(t, "wrong first day", "%d-%d", year, name)
		}
	}
}
