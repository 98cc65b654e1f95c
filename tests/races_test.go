package tests

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"rollcall/tests/api"
	"rollcall/tests/model"
)

const (
	racers    = 50
	raceRules = "makeUp: {windowDays: 19, perMonth: 3, needsCard: true}, " +
		"rewards: {daily: {item: points, amounts: [10]}, monthly: [{days: 1, item: stamp, amount: 1}]}"
)

// race is many simultaneous calls for one user, and what they must add up to.
type race struct {
	name  string
	cards int // granted beforehand
	call  func(racer int) model.Action
	want  score
}

type score struct {
	accepted    int // calls that were neither refused nor a repeat
	rewards     int
	days, cards int // the user's, afterwards
}

func always(action model.Action) func(int) model.Action {
	return func(int) model.Action { return action }
}

func differentDays(racer int) model.Action { return makeUp(today - 1 - model.Day(racer%18)) }

var races = []race{
	{name: "one check-in", call: always(api.CheckIn), want: score{1, 2, 1, 0}},
	{name: "one day made up", cards: 9, call: always(makeUp(today - 1)), want: score{1, 1, 1, 8}},
	{name: "one card", cards: 1, call: differentDays, want: score{1, 1, 1, 0}},
	{name: "the quota", cards: 9, call: differentDays, want: score{3, 1, 3, 6}},
	{name: "every grant", call: always(grantCards(1)), want: score{racers, 0, 0, racers}},
	{name: "a mix", cards: 3, want: score{3 + 1 + 16, 2, 4, 16}, call: func(racer int) model.Action {
		return []model.Action{differentDays(racer), api.CheckIn, grantCards(1)}[racer%3]
	}},
}

// together makes each racer's call at the same moment, through alternate servers.
func together(t *testing.T, servers [2]api.Client, call func(api.Client, int) (api.Payload, error)) []api.Payload {
	payloads, start := make([]api.Payload, racers), make(chan struct{})
	var running sync.WaitGroup
	for racer := range racers {
		running.Go(func() {
			<-start
			var err error
			payloads[racer], err = call(servers[racer%2], racer)
			assert.NoError(t, err)
		})
	}
	close(start)
	running.Wait()
	return payloads
}

func (r race) run(t *testing.T, servers [2]api.Client, user string, beforeStart func()) (got score) {
	if r.cards > 0 {
		act(t, servers[0], user, grantCards(r.cards), "")
	}
	beforeStart()
	for _, payload := range together(t, servers, func(client api.Client, racer int) (api.Payload, error) {
		return client.Act(user, r.call(racer), "")
	}) {
		if result := payload.Result(); !result.Already && result.Refusal == "" {
			got.accepted++
		}
		got.rewards += len(payload.Rewards)
	}
	after := streak(t, servers[1], user)
	got.days, got.cards = after.Total, after.MakeUpCards
	return got
}

func TestRacesThroughTwoServers(t *testing.T) {
	onEachStore(t, func(t *testing.T, location string) {
		servers := startShop(t, location, raceRules)
		for _, each := range races {
			for round := range 3 {
				assert.Equal(t, each.want, each.run(t, servers, fmt.Sprint(each.name, round), func() {}), each.name)
			}
		}
	})
}

func TestRacersWithOneKeyAllGetTheFirstResult(t *testing.T) {
	onEachStore(t, func(t *testing.T, location string) {
		servers := startShop(t, location, raceRules)
		for _, action := range []model.Action{api.CheckIn, grantCards(2), makeUp(today - 1)} {
			payloads := together(t, servers, func(client api.Client, _ int) (api.Payload, error) {
				return client.Act("42", action, action.Name)
			})
			assert.Equal(t, slices.Repeat(payloads[:1], racers), payloads)
			assert.Empty(t, payloads[0].UserErrors)
			assert.False(t, payloads[0].AlreadyCheckedIn)
		}
		assert.Equal(t, 1, streak(t, servers[0], "42").MakeUpCards)
	})
}

func TestRacingUsersTakeEveryPlaceOnce(t *testing.T) {
	onEachStore(t, func(t *testing.T, location string) {
		payloads := together(t, startShop(t, location, ""), func(client api.Client, racer int) (api.Payload, error) {
			return client.Act(fmt.Sprint(racer/2), api.CheckIn, "") // a double click, one on each server
		})
		var places, want []int
		for pair := range slices.Chunk(payloads, 2) {
			assert.Equal(t, pair[0].Place, pair[1].Place)
			places, want = append(places, pair[0].Place), append(want, len(want)+1)
		}
		assert.ElementsMatch(t, want, places)
	})
}
