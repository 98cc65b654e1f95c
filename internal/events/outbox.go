package events

import (
	"context"
	"slices"
	"strings"
	"time"

	"rollcall/internal/store"
)

// Outbox is one tenant's pending and failed deliveries.
type Outbox struct {
	Store     store.Store
	Namespace string
}

const pageSize = 500

// first returns the earliest deliveries of an index from one string up to another.
func (o Outbox) first(ctx context.Context, index store.Index, from, to string, limit int) ([]queued, error) {
	found, err := o.Store.Range(ctx, o.Namespace, limit, store.Across(o.Store, index, from, to)...)
	var all []queued
	for partition, values := range found {
		for _, value := range values {
			all = append(all, readQueued(index, partition, value))
		}
	}
	slices.SortFunc(all, func(a, b queued) int { return strings.Compare(a.entry.Value, b.entry.Value) })
	return all[:min(len(all), limit)], err
}

// rewrite walks an index up to a string, makes the moves that decide asks for, and counts those
// that found their entry and those that did not.
func (o Outbox) rewrite(ctx context.Context, index store.Index, to string, decide func(*queued) (store.Move, bool)) (moved, missed int, err error) {
	for _, span := range store.Across(o.Store, index, "", to) {
		for {
			found, err := o.Store.Range(ctx, o.Namespace, pageSize, span)
			if err != nil {
				return moved, missed, err
			}
			var moves []store.Move
			for _, value := range found[0] {
				delivery := readQueued(index, span.Partition, value)
				if move, wanted := decide(&delivery); wanted {
					moves = append(moves, move)
				}
				span.From = store.After(value)
			}
			done, err := o.move(ctx, moves)
			if moved, missed = moved+done, missed+len(moves)-done; err != nil {
				return moved, missed, err
			}
			if len(found[0]) < pageSize {
				break
			}
		}
	}
	return moved, missed, nil
}

func (o Outbox) move(ctx context.Context, moves []store.Move) (done int, err error) {
	if len(moves) == 0 {
		return 0, nil
	}
	moved, err := o.Store.Move(ctx, o.Namespace, moves...)
	for _, ok := range moved {
		if ok {
			done++
		}
	}
	return done, err
}

func (o Outbox) count(ctx context.Context, index store.Index, to string) (int, error) {
	return o.Store.Count(ctx, o.Namespace, store.Across(o.Store, index, "", to)...)
}

// Counts returns how many deliveries are still being tried, and how many were given up on.
func (o Outbox) Counts(ctx context.Context) (pending, failed int, err error) {
	if pending, err = o.count(ctx, pendingIndex, ""); err == nil {
		failed, err = o.count(ctx, failedIndex, "")
	}
	return pending, failed, err
}

// Congested reports whether so many deliveries are overdue that events which can wait should.
func (o Outbox) Congested(ctx context.Context) (bool, error) {
	overdue, err := o.count(ctx, pendingIndex, store.TimePrefix(time.Now()))
	return overdue > MaxBacklog/10, err
}

// All visits every delivery. One that is retried meanwhile may be visited twice.
func (o Outbox) All(ctx context.Context, visit func(Delivery)) error {
	for _, index := range []store.Index{pendingIndex, failedIndex} {
		_, _, err := o.rewrite(ctx, index, "", func(q *queued) (store.Move, bool) {
			visit(q.Delivery)
			return store.Move{}, false
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Failed returns the deliveries that were given up on, oldest first, after the one with a Position.
func (o Outbox) Failed(ctx context.Context, after string, limit int) ([]Delivery, error) {
	if after != "" {
		after = store.PastPrefix(after)
	}
	found, err := o.first(ctx, failedIndex, after, "", limit)
	deliveries := make([]Delivery, len(found))
	for i := range found {
		deliveries[i] = found[i].Delivery
	}
	return deliveries, err
}

// Position returns the part of a delivery's entry that fixes its place in the order.
func (d Delivery) Position() string {
	return store.TimePrefix(d.At) + d.User + "\n" + d.EventID + "\n" + d.Endpoint + "\n"
}

// Replay queues failed deliveries again: those of the given events, or all if eventIDs is nil.
func (o Outbox) Replay(ctx context.Context, eventIDs []string) (int, error) {
	now := time.Now()
	replayed, _, err := o.rewrite(ctx, failedIndex, store.PastPrefix(store.TimePrefix(now)), func(q *queued) (store.Move, bool) {
		q.At, q.Failed, q.Attempts = now, false, 0
		return q.become(), eventIDs == nil || slices.Contains(eventIDs, q.EventID)
	})
	return replayed, err
}

// Forget removes a user's deliveries.
func (o Outbox) Forget(ctx context.Context, user string) error {
	for again := true; again; {
		again = false
		for _, index := range []store.Index{pendingIndex, failedIndex} {
			_, missed, err := o.rewrite(ctx, index, "", func(q *queued) (store.Move, bool) {
				return q.removal(), q.User == user
			})
			if err != nil {
				return err
			}
			again = again || missed > 0 // a sender moved it first
		}
	}
	return nil
}
