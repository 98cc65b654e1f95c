package events

import (
	"context"
	"time"

	"rollcall/internal/store"
)

// MaxBacklog is the most pending deliveries that a tenant keeps, and the most failed ones.
const MaxBacklog = 100_000

// Trim gives up on pending deliveries beyond a limit, those that await a retry first, and deletes
// the oldest failed ones beyond it. It returns how many it deleted.
func (o Outbox) Trim(ctx context.Context, limit int) (deleted int, err error) {
	pending, failed, err := o.Counts(ctx)
	if err != nil {
		return 0, err
	}
	now := time.Now()
	giveUp := func(q *queued) store.Move {
		q.At, q.Failed, q.LastError = now, true, "too many deliveries were pending"
		return q.become()
	}
	for _, from := range []string{store.TimePrefix(now.Add(lease)), ""} {
		moved, err := o.shed(ctx, pendingIndex, from, pending-limit, giveUp)
		if pending, failed = pending-moved, failed+moved; err != nil {
			return 0, err
		}
	}
	return o.shed(ctx, failedIndex, "", failed-limit, (*queued).removal)
}

// shed moves up to excess entries out of an index, starting at a string.
func (o Outbox) shed(ctx context.Context, index store.Index, from string, excess int, out func(*queued) store.Move) (moved int, err error) {
	// Entries that another server moved first count as done, so that two servers do not shed twice.
	for excess > 0 {
		found, err := o.first(ctx, index, from, "", min(excess, pageSize))
		if err != nil || len(found) == 0 {
			return moved, err
		}
		moves := make([]store.Move, len(found))
		for i := range found {
			moves[i] = out(&found[i])
		}
		done, err := o.move(ctx, moves)
		if moved, excess = moved+done, excess-len(found); err != nil {
			return moved, err
		}
	}
	return moved, nil
}
