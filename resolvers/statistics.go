package resolvers

import (
	"context"

	"rollcall/calendar"
	"rollcall/graph/model"
	"rollcall/internal/ranking"
	"rollcall/internal/service"
)

var boards = map[model.Ranking]ranking.Board{
	model.RankingCurrentStreak: ranking.Current,
	model.RankingLongestStreak: ranking.Longest,
	model.RankingTotal:         ranking.Total,
}

func (query) Leaderboard(ctx context.Context, by model.Ranking, first int32, after *string) (*model.Leaderboard, error) {
	position, err := readCursor(string(by), after)
	if err != nil {
		return nil, err
	}
	page, more, err := service.From(ctx).Leaderboard(ctx, boards[by], position, int(first))
	return &model.Leaderboard{Nodes: page, PageInfo: pageInfo(string(by), page, more)}, err
}

func (query) Rank(ctx context.Context, userID *string, by model.Ranking) (*ranking.Entry, error) {
	return service.From(ctx).Rank(ctx, boards[by], userID)
}

func (query) Activity(ctx context.Context, from, to calendar.Date) (*model.Activity, error) {
	report, err := service.From(ctx).Activity(ctx, from, to)
	if err != nil {
		return nil, err
	}
	return model.ActivityOf(report), nil
}
