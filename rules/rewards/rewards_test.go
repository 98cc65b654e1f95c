package rewards_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rollcall/rules/rulestest"
)

func newUser(t *testing.T, rewards string) *rulestest.User {
	return rulestest.New(t, "timezone: UTC\nrules: {makeUp: {windowDays: 7}, rewards: "+rewards+"}")
}

func TestTheLadderRepeatsUnlessToldToHold(t *testing.T) {
	for then, want := range map[string]int{"": 1 + 10 + 1 + 10, ", then: hold": 1 + 10 + 10 + 10} {
		user := newUser(t, "{daily: {item: points, amounts: [1, 10]"+then+"}}")
		assert.Equal(t, want, user.Daily("2027-01-01", "2027-01-04").Paid("points"))
	}
}

func TestAStepOfZeroPaysNothing(t *testing.T) {
	user := newUser(t, "{daily: {item: chest, amounts: [0, 0, 1]}}")
	assert.Len(t, user.Daily("2027-01-01", "2027-01-07").Rewards, 2)
}

func TestAMilestonePaysOnceForEachStreak(t *testing.T) {
	user := newUser(t, "{streak: [{days: 3, item: badge, amount: 1}]}")
	assert.Equal(t, 1, user.Daily("2027-01-01", "2027-01-04").Paid("badge"))

	require.Nil(t, user.Change().Revoke(user.Date("2027-01-03")))
	assert.Empty(t, user.MakeUp("2027-01-03").Rewards)
	assert.Equal(t, 1, user.Daily("2027-01-06", "2027-01-09").Paid("badge"))
}

func TestEveryMonthOfADecadePaysOnceUnderItsOwnKey(t *testing.T) {
	user := newUser(t, "{monthly: [{days: 28, item: stamp, amount: 1}]}")
	keys := map[string]bool{}
	paid := user.Daily("2027-01-01", "2036-12-28")
	for _, reward := range paid.Rewards {
		keys[reward.Key] = true
	}
	assert.Equal(t, 120, paid.Paid("stamp"))
	assert.Len(t, keys, 120)

	require.Nil(t, user.Change().Revoke(user.Date("2036-12-27")))
	assert.Equal(t, rulestest.Result{}, user.MakeUp("2036-12-27"))
}
