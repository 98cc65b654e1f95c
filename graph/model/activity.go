package model

import (
	"rollcall/calendar"
	"rollcall/internal/activity"
)

// Activity is a tenant's check-ins over a span.
type Activity struct {
	Totals
	Days   []DayActivity
	Months []MonthActivity
}

// MonthActivity is one month's part of the span.
type MonthActivity struct {
	Totals
	YyyyMm calendar.Month
}

// Totals sum up some days.
type Totals struct {
	ActiveUsers, NewUsers, CheckIns int
	// The rate leaves out days that the tenant has not reached, though users further east may have.
	ratedDays, ratedCheckIns int
}

// AverageDailyRate is the share of ActiveUsers who checked in on an average day.
func (t *Totals) AverageDailyRate() float64 { return share(t.ratedCheckIns, t.ActiveUsers*t.ratedDays) }

func (t *Totals) add(day *DayActivity, begun bool) {
	t.CheckIns += day.CheckIns
	t.NewUsers += day.NewUsers
	if begun && !day.Dropped {
		t.ratedDays++
		t.ratedCheckIns += day.CheckIns
	}
}

// DayActivity is one day's figures.
type DayActivity struct {
	Date                        calendar.Date
	CheckIns, NewUsers          int
	Retention, NewUserRetention Retention
	Dropped                     bool
}

// Retention is how many of a day's users came back.
type Retention struct{ Day1, Day7, Day30 *int }

// ActivityOf presents a report.
func ActivityOf(report *activity.Report) *Activity {
	result := &Activity{Totals: Totals{ActiveUsers: report.ActiveUsers}, Days: make([]DayActivity, len(report.Days))}
	firstMonth := report.First.Month()
	for i, users := range report.MonthlyUsers {
		result.Months = append(result.Months, MonthActivity{Totals{ActiveUsers: users}, firstMonth + calendar.Month(i)})
	}
	for i, figures := range report.Days {
		date := report.First + calendar.Date(i)
		dropped := report.KeptFrom != 0 && date < report.KeptFrom
		retention := func(cohort activity.Cohort) Retention {
			after := func(lag int) *int {
				return when(!dropped && date+activity.Lags[lag] <= report.Today, cohort.Returned[lag])
			}
			return Retention{after(0), after(1), after(2)}
		}
		day := &result.Days[i]
		*day = DayActivity{date, figures.Active.Users, figures.New.Users, retention(figures.Active), retention(figures.New), dropped}
		result.add(day, date <= report.Today)
		result.Months[date.Month()-firstMonth].add(day, date <= report.Today)
	}
	return result
}
