package calendar_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rollcall/calendar"
)

// Each zone, with years in which it did something odd.
var awkwardYears = map[string][]int{
	"UTC":                 {2100},
	"America/Santiago":    {2026, 2040, 2096}, // skips midnight, and repeats the hour before it
	"America/Havana":      {2026, 2044},       // repeats midnight
	"America/St_Johns":    {2006},             // went back at 00:01, into the day before
	"Europe/Berlin":       {2026, 2048, 2196},
	"Europe/Dublin":       {2026},       // negative daylight saving
	"Australia/Lord_Howe": {2026, 2104}, // moves by half an hour
	"Antarctica/Troll":    {2026},       // moves by two hours
	"Africa/Casablanca":   {2026, 2088},
	"Asia/Kathmandu":      {1985},
	"Pacific/Chatham":     {2026, 2052},
	"Pacific/Apia":        {2011}, // skipped December 30
	"Pacific/Kiritimati":  {1994}, // skipped December 31
	"Pacific/Pago_Pago":   {1971},
}

var dayStarts = []time.Duration{0, 30 * time.Minute, 2 * time.Hour, 150 * time.Minute, 4 * time.Hour, 23*time.Hour + 59*time.Minute}

// oddDays returns noon of the days around which a year's offset changes, and of its leap day and end.
func oddDays(zone *time.Location, year int) []time.Time {
	days := []time.Time{time.Date(year, 2, 29, 12, 0, 0, 0, time.UTC), time.Date(year, 12, 31, 12, 0, 0, 0, time.UTC)}
	for at := time.Date(year, 1, 1, 12, 0, 0, 0, time.UTC); at.Year() == year; at = at.AddDate(0, 0, 1) {
		if at.In(zone).Format("-0700") != at.AddDate(0, 0, 1).In(zone).Format("-0700") {
			days = append(days, at)
		}
	}
	return days
}

// scan reads the wall clock every minute, and returns when it first reached each date.
func scan(zone *time.Location, dayStart time.Duration, from, to time.Time) map[calendar.Date]time.Time {
	starts := map[calendar.Date]time.Time{}
	var reached calendar.Date
	for at := from; at.Before(to); at = at.Add(time.Minute) {
		wall := at.In(zone)
		date := calendar.NewDate(wall.Date())
		if time.Duration(wall.Hour())*time.Hour+time.Duration(wall.Minute())*time.Minute < dayStart {
			date--
		}
		if reached == 0 {
			reached = date
		}
		for reached < date {
			reached++
			starts[reached] = at
		}
	}
	return starts
}

func TestClockAgreesWithAScanOfTheWallClock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for name, years := range awkwardYears {
		for _, dayStart := range dayStarts {
			clock, err := calendar.NewClock(name, dayStart)
			require.NoError(t, err)
			for _, year := range years {
				for _, day := range oddDays(clock.Zone(), year) {
					starts := scan(clock.Zone(), dayStart, day.AddDate(0, 0, -2), day.AddDate(0, 0, 3))
					require.GreaterOrEqual(t, len(starts), 4)
					for date, start := range starts {
						require.Equal(t, start, clock.Start(date), "%s at %s: the start of %s", name, dayStart, date)
						end, known := starts[date+1]
						if !known || end.Equal(start) {
							continue
						}
						inside := start.Add(time.Duration(random.Int64N(int64(end.Sub(start)))))
						for _, at := range []time.Time{start, start.Add(end.Sub(start) / 48), inside, end.Add(-time.Nanosecond)} {
							clock.Date(at.AddDate(0, 0, random.IntN(3)-1)) // the remembered day must not matter
							require.Equal(t, date, clock.Date(at), "%s at %s: the date of %s", name, dayStart, at)
						}
						require.Equal(t, end, clock.Start(date+1))
					}
				}
			}
		}
	}
}

func TestNewClockRefusesWhatIsNotAnIANAName(t *testing.T) {
	for _, name := range []string{"", "Local", "localtime", "posix/UTC", "Asia//Tokyo", "Asia/", "Asia", "Mars/Olympus", "../UTC", "+08:00"} {
		_, err := calendar.NewClock(name, 0)
		assert.ErrorContains(t, err, "not an IANA time zone", name)
	}
}
