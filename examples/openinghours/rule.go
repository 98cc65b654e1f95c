package main

import (
	"errors"
	"fmt"
	"time"

	"rollcall/rules"
)

var plugin = rules.Plugin{
	Name:    "openingHours",
	Summary: "Takes check-ins only while the shop is open, and pays double on Fridays.",
	Options: []rules.Option{
		{Name: "opens", Help: "the hour at which the shop opens, from 0"},
		{Name: "closes", Help: "the hour at which it closes, up to 24"},
		{Name: "points", Default: "10", Help: "what a visit pays"},
	},
	New: func(decode func(any) error) (rules.Rule, error) {
		rule := &openingHours{Opens: -1, Points: 10}
		if err := decode(rule); err != nil {
			return nil, err
		}
		if rule.Opens < 0 || rule.Opens >= rule.Closes || rule.Closes > 24 {
			return nil, errors.New("set opens and closes to hours from 0 to 24, opens first")
		}
		if rule.Points < 1 || rule.Points > rules.MaxAmount/2 {
			return nil, fmt.Errorf("set points from 1 to %d", rules.MaxAmount/2)
		}
		return rule, nil
	},
}

type openingHours struct {
	Opens  int `yaml:"opens"`
	Closes int `yaml:"closes"`
	Points int `yaml:"points"`
}

// Allow makes the rule a rules.Gate. Make-ups pass at any hour.
func (r *openingHours) Allow(attempt rules.Attempt) *rules.Refusal {
	hour := attempt.User.Now.Hour()
	if attempt.Action == rules.CheckIn && (hour < r.Opens || hour >= r.Closes) {
		return rules.Refuse("CLOSED", fmt.Sprintf("Check in between %d:00 and %d:00.", r.Opens, r.Closes))
	}
	return nil
}

// React makes the rule a rules.Reactor.
func (r *openingHours) React(outcome *rules.Outcome) {
	if outcome.Action != rules.CheckIn {
		return
	}
	points := r.Points
	if outcome.Date.Weekday() == time.Friday {
		points *= 2
	}
	outcome.Grant("visit", "points", points)
}
