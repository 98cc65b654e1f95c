package model

import "strings"

// Cell is the API's Day.
type Cell struct {
	Date, Weekday, Status string
	Day                   int
	CanMakeUp             bool
}

// Month is the API's type of that name.
type Month struct {
	YyyyMM      string
	Count       int
	CheckedDays []int
	Days        []Cell
	MakeUpsLeft *int
}

// Period is the API's type of that name.
type Period struct {
	Count                     int
	Rate                      float64
	FirstCheckIn, FirstMissed string
	Days                      []Cell
}

// Group is the API's type of that name.
type Group struct {
	AllDays, AnyDays []string
	SharedStreak     int
}

// Period returns a span of the user's calendar.
func (u *User) Period(first, last Day) Period {
	period := Period{Count: u.Count(first, last, CheckedIn, MadeUp)}
	period.Rate = share(period.Count, u.Count(first, last, CheckedIn, MadeUp, Frozen, Missed))
	for day := first; day <= last; day++ {
		period.Days = append(period.Days, Cell{
			Date: day.String(), Weekday: strings.ToUpper(day.Time().Weekday().String()), Day: day.Time().Day(),
			Status: u.Status(day), CanMakeUp: u.MakeUpRefusal(day) == "",
		})
		if period.FirstCheckIn == "" && u.Filled(day) {
			period.FirstCheckIn = day.String()
		}
		if period.FirstMissed == "" && u.Status(day) == Missed {
			period.FirstMissed = day.String()
		}
	}
	return period
}

// Month returns the month that a day is in.
func (u *User) Month(day Day) Month {
	first, last := day.MonthSpan()
	period := u.Period(first, last)
	month := Month{day.Month(), period.Count, []int{}, period.Days, u.MakeUpsLeft(day)}
	for day := first; day <= last; day++ {
		if u.Filled(day) {
			month.CheckedDays = append(month.CheckedDays, day.Time().Day())
		}
	}
	return month
}

// GroupOf returns what users did together.
func GroupOf(users []*User, first, last Day) Group {
	all := func(test func(*User) bool) bool {
		for _, user := range users {
			if !test(user) {
				return false
			}
		}
		return true
	}
	group := Group{AllDays: []string{}, AnyDays: []string{}}
	for day := first; day <= last; day++ {
		if all(func(u *User) bool { return u.Filled(day) }) {
			group.AllDays = append(group.AllDays, day.String())
		}
		if !all(func(u *User) bool { return !u.Filled(day) }) {
			group.AnyDays = append(group.AnyDays, day.String())
		}
	}
	for day := users[0].Today + 3; all(func(u *User) bool { return !u.Breaks(day) }); day-- {
		if all(func(u *User) bool { return u.Counts(day) }) {
			group.SharedStreak++
		}
	}
	return group
}

func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
