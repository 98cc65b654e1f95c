package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rollcall/calendar"
	"rollcall/rules"
	"rollcall/rules/rulestest"
)

func TestChangingARuleBackRestoresTheOldAnswers(t *testing.T) {
	const weekends = "restDays: [{weekdays: [saturday, sunday]}], freezes: {initial: 3, max: 3}"
	user := rulestest.New(t, utc(weekends))
	user.Daily("2027-01-07", "2027-01-08")
	user.Daily("2027-01-11", "2027-01-11")

	user.Configure(utc("freezes: {max: 1}"))
	assert.Equal(t, []int{1, 1}, []int{user.View().Current, user.View().Freezes})
	user.Configure(utc(""))
	user.Daily("2027-01-12", "2027-01-12")
	assert.Equal(t, []int{2, 0}, []int{user.View().Current, user.View().Freezes})
	user.Configure(utc(weekends))
	assert.Equal(t, []int{4, 3}, []int{user.View().Current, user.View().Freezes})
}

func TestDaysAfterTodayNeverCount(t *testing.T) {
	user := rulestest.New(t, utc(""))
	user.Daily("2027-01-01", "2027-01-10")
	view := user.At("2027-01-04 12:00").View()
	assert.Equal(t, rules.Tally{Current: 4, Longest: 4, Total: 4, StartedOn: user.Date("2027-01-01")}, view.Tally)
	assert.Equal(t, 4, view.Count(view.Today.Month()))
	assert.Equal(t, rules.Future, user.Status("2027-01-05"))
}

func TestMergeAccountsForEveryDayAndPaysNothing(t *testing.T) {
	user := rulestest.New(t, utc("rewards: {streak: [{days: 5, item: makeUpCard, amount: 1}]}"))
	user.Daily("2026-12-31", "2027-01-02")
	require.True(t, user.Policy.Drop(&user.Facts, user.Date("2027-01-01"), user.Now))

	var days calendar.Set
	days.AddRange(user.Date("2026-12-29"), user.Date("2027-01-10"))
	merged := user.At("2027-01-06 12:00").Change().Merge(days)
	assert.Equal(t, rules.Merged{Added: 4, Present: 2, Future: 4, Dropped: 3}, merged)
	assert.Equal(t, 7, user.View().Current)
	assert.Zero(t, user.View().MakeUpCards)
}

func TestMergeGivesBackTheFreezesOfTheDaysThatItFills(t *testing.T) {
	user := rulestest.New(t, utc("freezes: {initial: 3, max: 3}"))
	user.Daily("2027-01-01", "2027-01-01")
	require.Zero(t, user.At("2027-01-05 12:00").View().Freezes)
	for range 2 {
		user.Change().Merge(calendar.SetOf(user.Date("2027-01-02"), user.Date("2027-01-04")))
		assert.Equal(t, []int{3, 2}, []int{user.View().Current, user.View().Freezes})
		assert.Equal(t, rules.Frozen, user.Status("2027-01-03"))
	}
	user.Configure(utc(""))
	user.Change().Merge(calendar.SetOf(user.Date("2027-01-03")))
	user.Configure(utc("freezes: {max: 3}"))
	assert.Equal(t, 3, user.View().Freezes, "even while the plugin is off")
}

func TestMergeGivesBackNoFreezeBeyondTheMaximum(t *testing.T) {
	user := rulestest.New(t, utc("freezes: {initial: 1, max: 1}"))
	user.Daily("2027-01-01", "2027-01-01")
	user.At("2027-01-03 12:00").Change().Grant(1, 0)
	user.Change().Merge(calendar.SetOf(user.Date("2027-01-02")))
	user.Configure(utc("freezes: {max: 3}"))
	assert.Equal(t, 1, user.View().Freezes)
}

func TestDaysPastRetentionCannotBeEdited(t *testing.T) {
	user := rulestest.New(t, utc("makeUp: {windowDays: 90}"))
	user.Daily("2026-11-29", "2027-01-02")
	user.Policy.RetentionMonths = 2

	assert.Equal(t, rules.Dropped, user.Status("2026-11-30"))
	assert.Equal(t, rules.CheckedIn, user.Status("2026-12-01"))
	assert.Equal(t, "HISTORY_DROPPED", user.MakeUp("2026-11-28").Refusal)
	assert.Equal(t, "HISTORY_DROPPED", user.Change().Excuse(user.Date("2026-11-28"), user.Date("2026-12-28")).Code)
	assert.Equal(t, "HISTORY_DROPPED", user.Change().Revoke(user.Date("2026-11-30")).Code)
	assert.Equal(t, 35, user.View().Current)
}

func TestFreezesCoverWhatWasMissedWhileTheirPluginWasOff(t *testing.T) {
	const freezes = "freezes: {initial: 2, max: 2}"
	user := rulestest.New(t, utc(freezes))
	user.Daily("2027-03-01", "2027-03-03")
	user.Configure(utc(""))
	user.Policy.UserTimezones = true
	require.Nil(t, user.At("2027-03-05 11:00").Change().SetZone(user.Policy.Clock))
	user.Daily("2027-03-05", "2027-03-05")
	assert.Equal(t, 1, user.View().Current)
	user.Configure(utc(freezes))
	assert.Equal(t, []int{4, 1}, []int{user.View().Current, user.View().Freezes})
}

func TestFreezesWorkAfterTheClockIsSetBack(t *testing.T) {
	user := rulestest.New(t, utc("freezes: {initial: 2, max: 2}"))
	user.Daily("2027-03-20", "2027-03-20")
	user.Daily("2027-03-01", "2027-03-02")
	view := user.At("2027-03-04 12:00").View()
	assert.Equal(t, []int{2, 1}, []int{view.Current, view.Freezes})
}

func TestFreezesAboveALoweredMaximumComeBackWhenItRises(t *testing.T) {
	user := rulestest.New(t, utc("freezes: {initial: 10, max: 10}"))
	user.Daily("2027-01-01", "2027-01-01")
	under := func(limit string) int {
		user.Configure(utc("freezes: {max: " + limit + "}"))
		return user.View().Freezes
	}
	require.Equal(t, 2, under("2"))
	user.Daily("2027-01-03", "2027-01-03")
	assert.Equal(t, 1, user.View().Freezes, "what was set aside does not refill the balance")
	assert.Equal(t, []int{4, 9, 9, 1}, []int{under("5"), under("10"), under("50"), under("2")})

	user.Change().Grant(5, 0)
	assert.Equal(t, []int{2, 10, 5}, []int{under("2"), under("50"), under("5")})
	user.Daily("2027-01-06", "2027-01-06")
	assert.Equal(t, []int{3, 8}, []int{under("5"), under("10")})
}
