package resolvers

import (
	"rollcall/calendar"
	"rollcall/graph"
	"rollcall/graph/model"
	"rollcall/internal/service"
)

// A field costs 1 for each value that it can write, and these for the work behind it.
const (
	loadCost   = 200
	searchCost = 2_000
	reportCost = 15_000
)

// SizedByArguments holds the root fields whose cost depends on their arguments.
var SizedByArguments = map[string]bool{
	"streaks": true, "period": true, "recent": true, "group": true,
	"activity": true, "leaderboard": true, "failedDeliveries": true,
}

// times caps the count at what the resolver accepts, so that a larger one gets the resolver's own,
// clearer refusal.
func times(each, count, most int) int { return each * min(max(count, 1), most) }

func costs() (c graph.ComplexityRoot) {
	const daysInMonth, listedRules = 31, 10
	c.Month.Days = func(day int) int { return daysInMonth * day }
	c.Month.CheckedDays = func(int) int { return daysInMonth }
	c.RewardProgress.Ladder = func(step int) int { return listedRules * step }

	c.Query.Streak = func(fields int, _ *string) int { return loadCost + fields }
	c.Query.Month = func(fields int, _ *string, _ *calendar.Month) int { return loadCost + fields }
	c.Query.Streaks = func(fields int, users []string) int {
		return loadCost + times(loadCost/10+fields, len(users), service.MaxUsers)
	}
	c.Query.Period = func(fields int, _ *string, from, to calendar.Date) int {
		return loadCost + times(fields, int(to-from)+1, service.MaxSpanDays)
	}
	c.Query.Recent = func(fields int, _ *string, days int32) int {
		return loadCost + times(fields, int(days), service.MaxSpanDays)
	}
	c.Query.Group = func(fields int, users []string, from, _ *calendar.Date) int {
		days := defaultGroupDays
		if from != nil {
			days = service.MaxSpanDays
		}
		return loadCost + times(loadCost/10, len(users), service.MaxUsers) + fields*days
	}
	c.Query.Activity = func(fields int, from, to calendar.Date) int {
		return reportCost + times(fields, int(to-from)+1, service.MaxActivityDays)
	}
	c.Query.Leaderboard = func(fields int, _ model.Ranking, first int32, _ *string) int {
		return searchCost + times(fields, int(first), service.MaxPageSize)
	}
	c.Query.Rank = func(fields int, _ *string, _ model.Ranking) int { return searchCost + fields }
	c.Query.FailedDeliveries = func(fields int, first int32, _ *string) int {
		return searchCost + times(fields, int(first), service.MaxPageSize)
	}
	return c
}
