// Package ranking keeps leaderboards in a store's indexes.
//
// An entry is the minute at which the score lapses, the score inverted, and the user. Entries that
// lapse together form a group, in rank order. A read merges the groups that have not lapsed, so a
// streak leaves the board on time though nothing is written.
package ranking

import (
	"encoding/binary"
	"math"
	"time"

	"rollcall/internal/record"
	"rollcall/internal/store"
	"rollcall/rules"
)

// Board is what users are ranked by.
type Board store.Index

// The boards.
const (
	Current Board = "current"
	Longest Board = "longest"
	Total   Board = "total"
)

// Entry is one user's place on a board.
type Entry struct {
	Rank   int
	UserID string
	Score  int
}

// Scores returns what a view puts on the boards.
func Scores(view *rules.View) record.Ranked {
	scores := record.Ranked{Current: view.Current, Longest: view.Longest, Total: view.Total}
	if view.Current > 0 {
		scores.Expires = view.ExpiresAt().Unix()
	}
	return scores
}

// Score returns the one of a user's scores that a board shows at an instant.
func (b Board) Score(scores record.Ranked, now time.Time) int {
	score, lapses := b.stored(scores)
	if lapses < firstLiveMinute(now) {
		return 0
	}
	return score
}

const never = math.MaxUint32

func (b Board) stored(scores record.Ranked) (score int, lapses uint32) {
	switch b {
	case Current:
		return scores.Current, uint32(scores.Expires / 60)
	case Longest:
		return scores.Longest, never
	default:
		return scores.Total, never
	}
}

func firstLiveMinute(now time.Time) uint32 { return uint32(now.Unix()/60) + 1 }

// Update adds to a change what takes its user from one set of scores to another.
func Update(change *store.Change, before, after record.Ranked) {
	if before == after {
		return
	}
	for _, board := range [...]Board{Current, Longest, Total} {
		old, oldLapses := board.stored(before)
		score, lapses := board.stored(after)
		if old == score && oldLapses == lapses {
			continue
		}
		if old > 0 {
			change.Remove = append(change.Remove, board.entry(oldLapses, old, change.User))
		}
		if score > 0 {
			change.Add = append(change.Add, board.entry(lapses, score, change.User))
		}
	}
}

func (b Board) entry(lapses uint32, score int, user string) store.Entry {
	return store.Entry{Index: store.Index(b), Value: word(lapses) + Entry{UserID: user, Score: score}.Position()}
}

// Position returns a string that sorts in rank order. It serves as a cursor.
func (e Entry) Position() string { return word(^uint32(e.Score)) + e.UserID }

func entryAt(position string) Entry {
	var inverted [4]byte
	user := position[copy(inverted[:], position):]
	return Entry{UserID: user, Score: int(^binary.BigEndian.Uint32(inverted[:]))}
}

func word(n uint32) string { return string(binary.BigEndian.AppendUint32(nil, n)) }
