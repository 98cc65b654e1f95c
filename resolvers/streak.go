package resolvers

import (
	"context"

	"rollcall/graph/model"
	"rollcall/internal/service"
)

func (query) Streak(ctx context.Context, userID *string) (*model.Streak, error) {
	user, err := service.From(ctx).User(ctx, userID)
	if err != nil {
		return nil, err
	}
	return new(model.StreakOf(user)), nil
}

func (query) Streaks(ctx context.Context, userIDs []string) ([]model.Streak, error) {
	users, err := service.From(ctx).Users(ctx, userIDs)
	streaks := make([]model.Streak, len(users))
	for i, user := range users {
		streaks[i] = model.StreakOf(user)
	}
	return streaks, err
}

func (subscription) UserChanged(ctx context.Context, userID *string) (<-chan *model.UserUpdate, error) {
	return service.Watch(ctx, service.From(ctx), userID, model.UpdateOf)
}
