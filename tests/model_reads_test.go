package tests

import (
	"slices"

	"github.com/stretchr/testify/require"

	"rollcall/tests/api"
	"rollcall/tests/model"
)

// span returns some days that end around the tenant's today.
func (s *story) span() (first, last model.Day) {
	last = s.tenant.Today(s.now) + 2 - model.Day(s.dice.IntN(model.Pick(s.dice, 4, 4, 30)))
	return last - model.Day(s.dice.IntN(100)), last
}

func (s *story) checkUser(id string) {
	type reads struct {
		Streak         model.Streak
		Streaks        []model.Streak
		Month          model.Month
		Period, Recent model.Period
	}
	const period = "{ count rate firstCheckIn firstMissed days " + api.DayFields + " }"
	const query = `query($user: ID, $all: [ID!]!, $month: YearMonth, $from: Date!, $to: Date!) {
		streak(userId: $user) ` + api.StreakFields + ` streaks(userIds: $all) ` + api.StreakFields + `
		month(userId: $user, yyyyMM: $month) ` + api.MonthFields + `
		period(userId: $user, from: $from, to: $to) ` + period + ` recent(userId: $user) ` + period + ` }`
	user := s.users[id]
	first, last := s.span()
	want := reads{user.Streak(), nil, user.Month(last), user.Period(first, last), user.Period(user.Today-6, user.Today)}
	for _, each := range cast {
		want.Streaks = append(want.Streaks, s.users[each].Streak())
	}
	var got reads
	require.NoError(s.t, s.client().Query(query, api.Vars{"user": id, "all": cast, "month": last.Month(), "from": first, "to": last}, &got))
	require.Equal(s.t, want, got, "%q at %s", id, s.now)
}

func (s *story) checkLeaderboard(by string) {
	id := model.Pick(s.dice, cast...)
	want := s.users.Leaderboard(by)
	var own model.Entry
	if index := slices.IndexFunc(want, func(entry model.Entry) bool { return entry.UserID == id }); index >= 0 {
		own = want[index]
	}
	entries, rank := leaderboard(s.t, s.client(), by, 1+s.dice.IntN(5), id)
	require.Equal(s.t, want, entries, "%s at %s", by, s.now)
	require.Equal(s.t, own, rank, "%s of %q at %s", by, id, s.now)
}

func (s *story) checkGroup() {
	var ids []string
	var members []*model.User
	for _, index := range s.dice.Perm(len(cast))[:1+s.dice.IntN(3)] {
		ids, members = append(ids, cast[index]), append(members, s.users[cast[index]])
	}
	first, last := s.span()
	var got struct{ Group model.Group }
	require.NoError(s.t, s.client().Query(`query($ids: [ID!]!, $from: Date, $to: Date) {
		group(userIds: $ids, from: $from, to: $to) { allDays anyDays sharedStreak } }`,
		api.Vars{"ids": ids, "from": first, "to": last}, &got))
	require.Equal(s.t, model.GroupOf(members, first, last), got.Group, "%q at %s", ids, s.now)
}

func (s *story) checkActivity() {
	first, last := s.span()
	want := s.users.Activity(first, last, s.tenant.Today(s.now))
	require.Equal(s.t, want, activity(s.t, s.client(), first, last), "from %s to %s at %s", first, last, s.now)
}
