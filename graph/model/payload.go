package model

import (
	"rollcall/calendar"
	"rollcall/internal/events"
	"rollcall/internal/service"
	"rollcall/rules"
)

// Payload is the result of any change to a user. Each payload type of the schema shows part of it.
type Payload struct {
	Date             calendar.Date
	AlreadyCheckedIn bool
	Streak           Streak

	result *service.Result
}

// PayloadOf wraps what a service call returned.
func PayloadOf(result *service.Result, err error) (*Payload, error) {
	if err != nil {
		return nil, err
	}
	streak := newStreak(result.Tenant, result.User, result.Standing)
	return &Payload{result.Date, result.Already, streak, result}, nil
}

// Place is the user's place in the day's order, if known.
func (p *Payload) Place() *int { return when(p.result.Place > 0, int(p.result.Place)) }

// Month is the month of Date.
func (p *Payload) Month() *Month {
	return newMonth(p.result.Tenant.Name, p.result.User, p.result.Sheet())
}

// Rewards are what the call granted.
func (p *Payload) Rewards() []events.Reward {
	rewards := make([]events.Reward, len(p.result.Rewards))
	for i, reward := range p.result.Rewards {
		rewards[i] = events.NewReward(p.result.Tenant.Name, p.result.User, reward)
	}
	return rewards
}

// UserErrors hold the refusal, if there was one.
func (p *Payload) UserErrors() []rules.Refusal {
	if p.result.Refusal == (rules.Refusal{}) {
		return nil
	}
	return []rules.Refusal{p.result.Refusal}
}
