package model

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// zones skip midnight, repeat it, move by half an hour, and lie up to 26 hours apart.
var zones = []string{
	"UTC", "America/Santiago", "America/Havana", "Europe/Berlin", "Australia/Lord_Howe", "Asia/Kathmandu",
	"Pacific/Kiritimati", "Pacific/Pago_Pago", "Etc/GMT+12", "Pacific/Chatham",
}

// Dice makes up tenants and what their users do. A seed always gives the same ones.
type Dice struct{ *rand.Rand }

// NewDice returns the dice for a seed.
func NewDice(seed int) Dice { return Dice{rand.New(rand.NewPCG(uint64(seed), 0))} }

// Pick returns one of the choices.
func Pick[T any](d Dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// Chance is true in some percent of calls.
func (d Dice) Chance(percent int) bool { return d.IntN(100) < percent }

// Start returns an instant shortly before clocks change, a leap day or a new year.
func (d Dice) Start() time.Time {
	return time.Date(Pick(d, 2035, 2036, 2096), Pick[time.Month](d, 2, 3, 8, 9, 10, 12), 1+d.IntN(28), d.IntN(24), 0, 0, 0, time.UTC)
}

// Tenant returns a mix of rules for a story that begins at start.
func (d Dice) Tenant(start time.Time) *Tenant {
	tenant := &Tenant{
		Timezone: Pick(d, zones...), DayStartsAt: Pick(d, "00:00", "00:00", "00:30", "02:30", "04:00", "23:30"),
		UserTimezones: d.Chance(60),
	}
	rules, first := &tenant.Rules, DayOf(start)
	if d.Chance(80) {
		rules.MakeUp = &MakeUp{Pick(d, 1, 3, 7, 70), Pick(d, 0, 1, 3), d.Chance(40), d.Chance(75)}
	}
	if d.Chance(40) {
		rules.RestDays = append(rules.RestDays, RestDays{
			Weekdays: Pick(d, []string{"sunday"}, []string{"saturday", "sunday"}, []string{"monday", "thursday"}),
			From:     Pick(d, 0, first+10), Until: Pick(d, 0, first+50),
		})
	}
	if d.Chance(30) {
		rules.RestDays = append(rules.RestDays, RestDays{Dates: []Day{first + Day(d.IntN(20)), first + Day(d.IntN(90))}})
	}
	if d.Chance(70) {
		most := 1 + d.IntN(4)
		rules.Freezes = &Freezes{d.IntN(most + 1), most, Pick(d, 0, 1, 3, 7)}
	}
	if d.Chance(80) {
		item := func(own string) string { return Pick(d, own, own, "freeze", "makeUpCard") }
		rules.Rewards = &Rewards{
			Daily:   Pick(d, nil, &Ladder{"points", []int{10, 20, 30}, "repeat"}, &Ladder{"points", []int{1, 2, 3, 4}, "hold"}),
			Streak:  []Milestone{{5 + d.IntN(5), item("silver"), 2}, {1 + d.IntN(4), item("bronze"), 1}, {5, "badge", 1}},
			Monthly: []Milestone{{1 + d.IntN(5), item("stamp"), 1}, {10, item("album"), 3}},
		}
	}
	return tenant
}

// Later returns the next instant of a user's story: often the edge of a day, now and then after a long absence.
func (d Dice) Later(u *User) time.Time {
	switch roll := d.IntN(100); {
	case roll < 45:
		return u.now
	case roll < 52:
		return u.NextDayAt().Add(-time.Second)
	case roll < 72:
		return u.NextDayAt()
	case roll < 95:
		return u.now.Add(time.Duration(d.IntN(30*3600)) * time.Second)
	case roll < 99:
		return u.now.AddDate(0, 0, 2+d.IntN(4))
	default:
		return u.now.AddDate(0, 0, 30+d.IntN(60))
	}
}

// Action is a mutation, named as in the API, with its arguments.
type Action struct {
	Name           string
	Date, Last     Day
	Freezes, Cards int
	Zone           string
}

// Action returns something for a user to do now.
func (d Dice) Action(u *User) Action {
	recent := u.Today + 1 - Day(d.IntN(Pick(d, 3, 5, 10, 80)))
	switch roll := d.IntN(100); {
	case roll < 55:
		return Action{Name: "checkIn"}
	case roll < 74:
		return Action{Name: "makeUp", Date: recent}
	case roll < 83:
		return Action{Name: "revoke", Date: recent}
	case roll < 87:
		first := recent + Day(d.IntN(4))
		return Action{Name: "excuse", Date: first, Last: first + Day(d.IntN(Pick(d, 1, 3, 3, 3, 3, 70)))}
	case roll < 94:
		return Action{Name: "grant", Freezes: 1 + d.IntN(2), Cards: d.IntN(3)}
	default:
		return Action{Name: "setTimezone", Zone: Pick(d, zones...)}
	}
}

// Do plays an action.
func (u *User) Do(action Action) Result {
	switch action.Name {
	case "checkIn":
		return u.CheckIn()
	case "makeUp":
		return u.MakeUp(action.Date)
	case "revoke":
		return u.Revoke(action.Date)
	case "excuse":
		return u.Excuse(action.Date, action.Last)
	case "grant":
		return u.Grant(action.Freezes, action.Cards)
	case "setTimezone":
		return u.SetTimezone(action.Zone)
	default:
		panic(fmt.Sprintf("there is no action %q", action.Name))
	}
}
