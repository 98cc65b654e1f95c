package model

import (
	"maps"
	"time"
)

// The statuses of a day, as the API spells them.
const (
	CheckedIn = "CHECKED_IN"
	MadeUp    = "MADE_UP"
	Frozen    = "FROZEN"
	Excused   = "EXCUSED"
	Rest      = "REST"
	Open      = "OPEN"
	Future    = "FUTURE"
	Missed    = "MISSED"
)

// User is one user's life so far. Its time only moves forward.
type User struct {
	Today Day

	tenant                   *Tenant
	clock                    clock
	now                      time.Time
	earliest                 Day // nothing was filled in before it
	filled                   map[Day]string
	frozen, excused, paidFor map[Day]bool
	freezes, cards           int
	streakPaidOn             map[int]Day
	monthPaid                map[monthCount]bool
}

type monthCount struct {
	month string
	days  int
}

// NewUser returns a user who has never been seen.
func NewUser(tenant *Tenant, now time.Time) *User {
	u := &User{
		tenant: tenant, clock: newClock(tenant.Timezone, tenant.DayStartsAt), now: now,
		filled: map[Day]string{}, frozen: map[Day]bool{}, excused: map[Day]bool{}, paidFor: map[Day]bool{},
		streakPaidOn: map[int]Day{}, monthPaid: map[monthCount]bool{},
	}
	u.Today = u.clock.day(now)
	u.earliest = u.Today
	if tenant.Rules.Freezes != nil {
		u.freezes = tenant.Rules.Freezes.Initial
	}
	return u
}

// Advance lives through each day that ends before now.
func (u *User) Advance(now time.Time) {
	u.now = now
	for today := u.clock.day(now); u.Today < today; {
		u.endDay()
	}
}

func (u *User) endDay() {
	if u.Status(u.Today) == Open && u.freezes > 0 && u.tally().current > 0 {
		u.frozen[u.Today] = true
		u.freezes--
	}
	u.Today++
}

// Status returns the first status that applies to a day.
func (u *User) Status(day Day) string {
	switch {
	case u.filled[day] != "":
		return u.filled[day]
	case u.frozen[day]:
		return Frozen
	case u.excused[day]:
		return Excused
	case u.tenant.Rules.rests(day):
		return Rest
	case day == u.Today:
		return Open
	case day > u.Today:
		return Future
	default:
		return Missed
	}
}

// Filled reports whether a day was checked in or made up.
func (u *User) Filled(day Day) bool { return u.filled[day] != "" }

// Counts reports whether a day adds to a streak.
func (u *User) Counts(day Day) bool { return u.Filled(day) && !u.Breaks(day) }

// Breaks reports whether a day ends a streak.
func (u *User) Breaks(day Day) bool {
	status, makeUp := u.Status(day), u.tenant.Rules.MakeUp
	return status == Missed || status == MadeUp && makeUp != nil && !makeUp.CountsTowardStreak
}

type tally struct {
	current, longest int
	startedOn        Day
}

func (u *User) tally() (t tally) {
	for day := u.earliest; day <= u.Today; day++ {
		if u.Breaks(day) {
			t.current = 0
		} else if u.Filled(day) {
			if t.current++; t.current == 1 {
				t.startedOn = day
			}
			t.longest = max(t.longest, t.current)
		}
	}
	return t
}

// Streak is the API's type of that name. An empty string stands for null.
type Streak struct {
	Current, Longest, Total int
	CheckedInToday          bool
	StartedOn, Today        string
	Timezone                string
	NextDayAt, ExpiresAt    string
	Freezes, MakeUpCards    int
}

// Streak returns the user's standing.
func (u *User) Streak() Streak {
	t := u.tally()
	streak := Streak{
		Current: t.current, Longest: t.longest, Total: len(u.filled), CheckedInToday: u.Filled(u.Today),
		Today: u.Today.String(), Timezone: u.clock.zone.String(), NextDayAt: u.NextDayAt().Format(time.RFC3339),
		Freezes: u.freezes, MakeUpCards: u.cards,
	}
	if t.current > 0 {
		idle := *u
		idle.frozen = maps.Clone(u.frozen)
		for idle.endDay(); !idle.Breaks(idle.Today - 1); {
			idle.endDay()
		}
		streak.StartedOn, streak.ExpiresAt = t.startedOn.String(), u.clock.start(idle.Today).Format(time.RFC3339)
	}
	return streak
}

// NextDayAt returns when the user's today ends.
func (u *User) NextDayAt() time.Time { return u.clock.start(u.Today + 1) }

// Count returns how many days from first to last have one of some statuses.
func (u *User) Count(first, last Day, statuses ...string) (count int) {
	for day := first; day <= last; day++ {
		for _, status := range statuses {
			if u.Status(day) == status {
				count++
			}
		}
	}
	return count
}
