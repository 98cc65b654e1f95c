package resolvers

import (
	"context"

	"rollcall/calendar"
	"rollcall/graph/model"
	"rollcall/internal/service"
)

func (mutation) CheckIn(ctx context.Context, userID, idempotencyKey *string) (*model.Payload, error) {
	return model.PayloadOf(service.From(ctx).CheckIn(ctx, userID, idempotencyKey))
}

func (mutation) MakeUp(ctx context.Context, userID *string, date calendar.Date, idempotencyKey *string) (*model.Payload, error) {
	return model.PayloadOf(service.From(ctx).MakeUp(ctx, userID, date, idempotencyKey))
}

func (mutation) SetTimezone(ctx context.Context, userID *string, timezone string) (*model.Payload, error) {
	return model.PayloadOf(service.From(ctx).SetTimezone(ctx, userID, timezone))
}

func (mutation) Revoke(ctx context.Context, userID string, date calendar.Date) (*model.Payload, error) {
	return model.PayloadOf(service.From(ctx).Revoke(ctx, userID, date))
}

func (mutation) Excuse(ctx context.Context, userID string, from, to calendar.Date) (*model.Payload, error) {
	return model.PayloadOf(service.From(ctx).Excuse(ctx, userID, from, to))
}

func (mutation) Grant(ctx context.Context, userID string, freezes, makeUpCards int32, idempotencyKey *string) (*model.Payload, error) {
	return model.PayloadOf(service.From(ctx).Grant(ctx, userID, int(freezes), int(makeUpCards), idempotencyKey))
}

func (mutation) DeleteUser(ctx context.Context, userID string) (*model.Payload, error) {
	return model.PayloadOf(service.From(ctx).DeleteUser(ctx, userID))
}
