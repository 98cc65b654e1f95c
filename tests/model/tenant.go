package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Tenant is a tenant's settings.
type Tenant struct {
	Timezone      string
	DayStartsAt   string
	UserTimezones bool
	Rules         Rules
}

// String returns the settings as the config file has them under the tenant's name.
func (t *Tenant) String() string {
	rules, err := json.Marshal(t.Rules)
	if err != nil {
		panic(err)
	}
	return fmt.Sprintf("timezone: %s\ndayStartsAt: %q\nuserTimezones: %t\nrules: %s", t.Timezone, t.DayStartsAt, t.UserTimezones, rules)
}

// Rules are the built-in plugins. One that is nil is off.
type Rules struct {
	MakeUp      *MakeUp    `json:"makeUp,omitempty"`
	RestDays    []RestDays `json:"restDays,omitempty"`
	Freezes     *Freezes   `json:"freezes,omitempty"`
	Rewards     *Rewards   `json:"rewards,omitempty"`
	Leaderboard *struct{}  `json:"leaderboard,omitempty"`
}

// MakeUp is the makeUp plugin's options.
type MakeUp struct {
	WindowDays         int  `json:"windowDays"`
	PerMonth           int  `json:"perMonth,omitempty"`
	NeedsCard          bool `json:"needsCard"`
	CountsTowardStreak bool `json:"countsTowardStreak"`
}

// RestDays is one entry of the restDays plugin.
type RestDays struct {
	Weekdays []string `json:"weekdays,omitempty"`
	Dates    []Day    `json:"dates,omitempty"`
	From     Day      `json:"from,omitempty"`
	Until    Day      `json:"until,omitempty"`
}

// Freezes is the freezes plugin's options.
type Freezes struct {
	Initial   int `json:"initial"`
	Max       int `json:"max"`
	EarnEvery int `json:"earnEvery,omitempty"`
}

// Rewards is the rewards plugin's options.
type Rewards struct {
	Daily   *Ladder     `json:"daily,omitempty"`
	Streak  []Milestone `json:"streak,omitempty"`
	Monthly []Milestone `json:"monthly,omitempty"`
}

// Ladder is the daily reward.
type Ladder struct {
	Item    string `json:"item"`
	Amounts []int  `json:"amounts"`
	Then    string `json:"then"`
}

// Milestone is a reward for a streak's length or a month's count.
type Milestone struct {
	Days   int    `json:"days"`
	Item   string `json:"item"`
	Amount int    `json:"amount"`
}

// Today returns the tenant's date at an instant.
func (t *Tenant) Today(now time.Time) Day { return newClock(t.Timezone, t.DayStartsAt).day(now) }

func (r Rules) rests(day Day) bool {
	for _, entry := range r.RestDays {
		if day < entry.From || entry.Until != 0 && day > entry.Until {
			continue
		}
		sameWeekday := func(name string) bool { return strings.EqualFold(name, day.Time().Weekday().String()) }
		if slices.Contains(entry.Dates, day) || slices.ContainsFunc(entry.Weekdays, sameWeekday) {
			return true
		}
	}
	return false
}
