package model

import (
	"cmp"
	"slices"
)

// Population is a tenant's users, by ID.
type Population map[string]*User

// Entry is the API's LeaderboardEntry.
type Entry struct {
	Rank   int
	UserID string
	Score  int
}

// Leaderboard returns a whole ranking, named as in the API.
func (p Population) Leaderboard(by string) []Entry {
	entries := []Entry{}
	for id, user := range p {
		t := user.tally()
		score := map[string]int{"CURRENT_STREAK": t.current, "LONGEST_STREAK": t.longest, "TOTAL": len(user.filled)}[by]
		if score > 0 {
			entries = append(entries, Entry{1, id, score})
		}
	}
	for i := range entries {
		for _, other := range entries {
			if other.Score > entries[i].Score {
				entries[i].Rank++
			}
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(a.Rank-b.Rank, cmp.Compare(a.UserID, b.UserID)) })
	return entries
}

// Activity is the API's type of that name.
type Activity struct {
	Figures
	Days   []DayActivity
	Months []MonthActivity
}

// Figures sum up a span of activity.
type Figures struct {
	ActiveUsers, CheckIns int
	AverageDailyRate      float64
}

// DayActivity is the API's type of that name.
type DayActivity struct {
	Date                        string
	CheckIns, NewUsers          int
	Retention, NewUserRetention Retention
}

// MonthActivity is the API's type of that name.
type MonthActivity struct {
	Figures
	YyyyMM   string
	NewUsers int
}

// Retention is the API's type of that name.
type Retention struct{ Day1, Day7, Day30 *int }

// Activity returns the check-ins from first to last, as of the tenant's today.
func (p Population) Activity(first, last, today Day) Activity {
	activity := Activity{Figures: p.figures(first, last, today)}
	for day := first; day <= last; day++ {
		var active, joined []*User
		for _, user := range p {
			if user.Status(day) == CheckedIn {
				active = append(active, user)
				if user.Count(user.earliest, day, CheckedIn) == 1 {
					joined = append(joined, user)
				}
			}
		}
		activity.Days = append(activity.Days, DayActivity{
			day.String(), len(active), len(joined), retention(active, day, today), retention(joined, day, today),
		})
		if start, end := day.MonthSpan(); day == max(start, first) {
			activity.Months = append(activity.Months, MonthActivity{Figures: p.figures(day, min(end, last), today), YyyyMM: day.Month()})
		}
		activity.Months[len(activity.Months)-1].NewUsers += len(joined)
	}
	return activity
}

func (p Population) figures(first, last, today Day) (figures Figures) {
	untilToday := 0
	for _, user := range p {
		if count := user.Count(first, last, CheckedIn); count > 0 {
			figures.ActiveUsers++
			figures.CheckIns += count
			untilToday += user.Count(first, min(last, today), CheckedIn)
		}
	}
	figures.AverageDailyRate = share(untilToday, figures.ActiveUsers*max(int(min(last, today)-first)+1, 0))
	return figures
}

func retention(users []*User, day, today Day) Retention {
	backAfter := func(days Day) *int {
		if day+days > today {
			return nil
		}
		back := 0
		for _, user := range users {
			back += user.Count(day+days, day+days, CheckedIn)
		}
		return &back
	}
	return Retention{backAfter(1), backAfter(7), backAfter(30)}
}
