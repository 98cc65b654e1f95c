package service

import (
	"rollcall/calendar"
	"rollcall/internal/record"
	"rollcall/rules"
	"rollcall/rules/makeup"
	"rollcall/rules/rewards"
)

// Standing returns the streak and balances in a view.
func Standing(policy *rules.Policy, view *rules.View) record.Standing {
	standing := record.Standing{
		Tally: view.Tally, Zone: view.Clock.Zone().String(), Today: view.Today, CheckedInToday: view.CheckedInToday(),
		NextDayAt: view.NextDayAt().Unix(), Freezes: view.Freezes, MakeUpCards: view.MakeUpCards, MonthCount: view.Count(view.Today.Month()),
	}
	if view.Current > 0 {
		standing.ExpiresAt = view.ExpiresAt().Unix()
	}
	if rule, found := rules.Find[*rewards.Rule](policy); found {
		standing.StreakGoal, standing.MonthGoal = rule.NextStreak(view), rule.NextMonthly(view)
	}
	return standing
}

// Sheet returns one month of a view.
func Sheet(policy *rules.Policy, view *rules.View, month calendar.Month) record.Sheet {
	sheet := record.Sheet{Month: month, Days: Cells(view, month.First(), month.Last())}
	if policy.Features.MakeUpWindow > 0 {
		sheet.MakeUpsLeft = record.NoQuota
	}
	if rule, found := rules.Find[*makeup.Rule](policy); found {
		if left, limited := rule.Left(view, month); limited {
			sheet.MakeUpsLeft = left
		}
	}
	return sheet
}

// Cells returns the days from first to last.
func Cells(view *rules.View, first, last calendar.Date) record.Cells {
	cells := make([]byte, 0, last-first+1)
	for date, status := range view.Days(first, last) {
		cells = append(cells, record.Cell(status, status == rules.Missed && view.MakeUpRefusal(date) == nil))
	}
	return record.Cells(cells)
}
