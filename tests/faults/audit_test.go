package faults

import (
	"net/http"
	"slices"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rollcall/tests/api"
	"rollcall/tests/model"
)

// damage is what the store holds that differs from what callers were told.
type damage struct {
	lost      []write // acknowledged, and not there
	paidTwice int     // rewards and grants applied more often than they were earned or asked for
	unpaid    int     // check-ins that were stored or acknowledged without their reward
}

// audit waits for service to resume, ends the load, and compares.
func (l *load) audit() (found damage) {
	l.t.Helper()
	l.awaitReadiness(http.StatusOK)
	l.await(&l.acknowledged, 100)
	l.stop()

	var users []string
	for user := range l.writes {
		users = append(users, user)
	}
	client, checkIns := l.client.Load().At(noonOf(len(routine)-1)), 0
	for some := range slices.Chunk(users, 100) {
		var data struct{ Streaks []model.Streak }
		require.NoError(l.t, client.Query("query($users: [ID!]!) { streaks(userIds: $users) { total checkedInToday makeUpCards } }",
			api.Vars{"users": some}, &data))
		for i, stored := range data.Streaks {
			found.add(l.writes[some[i]], stored)
			checkIns += stored.Total
		}
	}
	var data struct{ Activity model.Activity }
	require.NoError(l.t, client.Query("query($from: Date!, $to: Date!) { activity(from: $from, to: $to) { checkIns } }",
		api.Vars{"from": model.DayOf(firstNoon), "to": model.DayOf(client.Now)}, &data))
	assert.Equal(l.t, checkIns, data.Activity.CheckIns, "a commit was applied in part")

	l.t.Logf("%d acknowledged, %d UNAVAILABLE, %d unanswered; %d lost, %d paid twice, %d unpaid",
		l.acknowledged.Load(), l.unavailable.Load(), l.unanswered.Load(), len(found.lost), found.paidTwice, found.unpaid)
	return found
}

func (d *damage) add(writes []write, stored model.Streak) {
	grants, rewards := stored.MakeUpCards/grantSize, stored.MakeUpCards%grantSize
	d.paidTwice += max(grants-1, 0) + max(rewards-stored.Total, 0)
	d.unpaid += max(stored.Total-rewards, 0)
	present := []bool{stored.Total == 2 || stored.Total == 1 && !stored.CheckedInToday, grants > 0, stored.CheckedInToday}
	for _, each := range writes {
		if each.acknowledged && !present[each.step] {
			d.lost = append(d.lost, each)
		}
		if each.acknowledged && routine[each.step] == api.CheckIn && len(each.rewards) == 0 {
			d.unpaid++
		}
	}
}
