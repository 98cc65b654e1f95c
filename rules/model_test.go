package rules_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"rollcall/calendar"
	"rollcall/rules"
	"rollcall/rules/rulestest"
	"rollcall/tests/model"
)

// story is one user, played on the evaluator and on the model.
type story struct {
	*rulestest.User
	t     *testing.T
	dice  model.Dice
	naive *model.User
}

func forStories(t *testing.T, seeds int, play func(s *story)) {
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			dice := model.NewDice(seed)
			start := dice.Start()
			tenant := dice.Tenant(start)
			t.Log(tenant)
			user := rulestest.New(t, tenant.String())
			user.Now = start
			play(&story{user, t, dice, model.NewUser(tenant, start)})
		})
	}
}

func (s *story) wait() {
	s.Now = s.dice.Later(s.naive)
	s.naive.Advance(s.Now)
}

// act returns the view that the edit left, from which a mutation's payload is drawn.
func (s *story) act(action model.Action) *rules.View {
	var got model.Result
	var rewards []rules.Reward
	var refusal *rules.Refusal
	change, date := s.Change(), calendar.Date(action.Date)
	switch action.Name {
	case "checkIn":
		got.Already, rewards, refusal = change.CheckIn()
	case "makeUp":
		rewards, refusal = change.MakeUp(date)
	case "revoke":
		refusal = change.Revoke(date)
	case "excuse":
		refusal = change.Excuse(date, calendar.Date(action.Last))
	case "grant":
		change.Grant(action.Freezes, action.Cards)
	case "setTimezone":
		clock, err := calendar.NewClock(action.Zone, s.Policy.Clock.DayStart())
		require.NoError(s.t, err)
		refusal = change.SetZone(clock)
	}
	if refusal != nil {
		got.Refusal = refusal.Code
	}
	for _, reward := range rewards {
		got.Rewards = append(got.Rewards, fmt.Sprintf("%s:%d", reward.Item, reward.Amount))
	}
	slices.Sort(got.Rewards)
	s.t.Logf("%s %v", s.Now.Format(time.RFC3339), action)
	require.Equal(s.t, s.naive.Do(action), got)
	return change.View
}

func (s *story) requireAgreement(view *rules.View) {
	got := model.Streak{
		Current: view.Current, Longest: view.Longest, Total: view.Total, CheckedInToday: view.CheckedInToday(),
		Today: view.Today.String(), Timezone: view.Clock.Zone().String(), NextDayAt: view.NextDayAt().Format(time.RFC3339),
		Freezes: view.Freezes, MakeUpCards: view.MakeUpCards,
	}
	if view.StartedOn != 0 || !view.ExpiresAt().IsZero() {
		got.StartedOn, got.ExpiresAt = view.StartedOn.String(), view.ExpiresAt().Format(time.RFC3339)
	}
	require.Equal(s.t, s.naive.Streak(), got, "at %s", s.Now)
	for date, status := range view.Days(max(view.Today-75, view.KeptFrom()), view.Today+5) {
		got := [2]string{status.String()}
		if refusal := view.MakeUpRefusal(date); refusal != nil {
			got[1] = refusal.Code
		}
		if want := [2]string{s.naive.Status(model.Day(date)), s.naive.MakeUpRefusal(model.Day(date))}; got != want {
			require.Equal(s.t, want, got, "%s at %s", date, s.Now)
		}
	}
}

func TestEvaluatorAgreesWithTheModel(t *testing.T) {
	forStories(t, 80, func(s *story) {
		for range 150 {
			s.wait()
			s.requireAgreement(s.View())
			s.requireAgreement(s.act(s.dice.Action(s.naive)))
		}
	})
}

func TestLongStreaksAgreeWithTheModel(t *testing.T) {
	forStories(t, 12, func(s *story) {
		for day := range 300 {
			s.Now = s.naive.NextDayAt()
			s.naive.Advance(s.Now)
			if s.dice.Chance(98) {
				s.act(model.Action{Name: "checkIn"})
			}
			if day%5 == 0 {
				s.requireAgreement(s.View())
			}
		}
	})
}

// The model keeps every day, so agreeing with it shows that dropping changed nothing, then or later.
func TestDropChangesNoStreakTotalOrBalance(t *testing.T) {
	drops := 0
	forStories(t, 40, func(s *story) {
		for range 150 {
			s.wait()
			if before := s.View().Today - calendar.Date(s.dice.IntN(40)); s.dice.Chance(10) && s.Policy.Drop(&s.Facts, before.Month().First(), s.Now) {
				drops++
				first, found := s.Facts.Marked.First()
				require.False(s.t, found && first < before.Month().First(), "a dropped day is still stored")
			}
			s.requireAgreement(s.View())
			if action := s.dice.Action(s.naive); action.Date == 0 || calendar.Date(action.Date) >= s.View().KeptFrom() {
				s.act(action)
			}
		}
	})
	require.Positive(t, drops)
}

func TestNoChangeOfMaximumMakesOrLosesAFreeze(t *testing.T) {
	const issued = 200
	for seed := range 30 {
		dice, user := model.NewDice(seed), rulestest.New(t, utc(fmt.Sprintf("freezes: {initial: %d, max: %[1]d}", issued)))
		user.CheckIn()
		for range 40 {
			user.Configure(utc(fmt.Sprintf("freezes: {max: %d}", 1+dice.IntN(6))))
			user.Now = user.Now.AddDate(0, 0, 1+dice.IntN(4))
			shown := user.View().Freezes
			user.CheckIn()
			require.Equal(t, shown, user.View().Freezes, "a write changed the balance, with seed %d", seed)
		}
		user.Configure(utc("freezes: {max: 1000}"))
		require.Positive(t, user.Facts.Frozen.Len())
		require.Equal(t, issued, user.View().Freezes+user.Facts.Frozen.Len(), "seed %d", seed)
	}
}
