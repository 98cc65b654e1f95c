// Package store says what Rollcall needs of a database. A store holds bytes and bits and knows no
// rules. Every call names the tenant's namespace.
package store

import (
	"context"
	"errors"
	"fmt"

	"rollcall/calendar"
)

// Store is implemented by boltstore and redisstore, and checked by storetest.
type Store interface {
	Records
	Indexes
	Activity

	// Claim marks namespaces as Rollcall's. It refuses one that holds another program's keys or a
	// newer format, and a store that could lose history by design, with an error that wraps ErrRefused.
	Claim(ctx context.Context, namespaces ...string) error
	// Claimed reports whether a namespace has been claimed. It refuses the namespaces that Claim would, and writes nothing.
	Claimed(ctx context.Context, namespace string) (bool, error)
	// Setting returns a small value that belongs to a namespace, or "".
	Setting(ctx context.Context, namespace, name string) (string, error)
	SetSetting(ctx context.Context, namespace, name, value string) error
	// Partitions returns how many parts a namespace's indexes and bitmaps are split into.
	Partitions() int
	// AwaitsReplicas reports whether a commit that failed may be readable, yet not safe.
	AwaitsReplicas() bool
	Ping(ctx context.Context) error
	Close() error
}

// Records holds one value for each user.
type Records interface {
	// Load returns the users' records in one round trip, with "" for a user who has none.
	Load(ctx context.Context, namespace string, users ...string) ([]string, error)
	// Commit applies each change whole, if its user's record is still the one expected, and reports
	// in the change. After an error, each change is either whole or absent.
	Commit(ctx context.Context, namespace string, changes ...*Change) error
	// Users visits every user who has a record throughout the call, some perhaps twice.
	Users(ctx context.Context, namespace string, visit func(users []string) error) error
	// Watch has changed called, until Close, after each commit on any server. It is called with ""
	// when commits may have gone unreported. It must not block. A namespace has one watcher.
	Watch(ctx context.Context, namespace string, changed func(user string)) error
}

// Indexes holds sets of byte strings in byte order. Commit adds a user's entries to the user's partition.
type Indexes interface {
	// Range returns the first entries of each span, in one round trip.
	Range(ctx context.Context, namespace string, limit int, spans ...Span) ([][]string, error)
	// Count returns the number of entries in all the spans, whose bounds have at most CountPrefix bytes.
	Count(ctx context.Context, namespace string, spans ...Span) (int, error)
	// Groups returns the distinct first GroupPrefix bytes of the entries from a string on, for each partition.
	Groups(ctx context.Context, namespace string, index Index, from string) ([][]string, error)
	// Move replaces entries, and reports which of them were still there to be replaced.
	Move(ctx context.Context, namespace string, moves ...Move) ([]bool, error)
}

// Activity holds bitmaps with one bit for each user of a partition, at the user's number.
type Activity interface {
	// Bitmaps returns a partition's planes. Zeros at the end of each may be left out.
	Bitmaps(ctx context.Context, namespace string, partition int, planes ...Plane) ([][]byte, error)
	// DropBitmaps deletes the planes of earlier months.
	DropBitmaps(ctx context.Context, namespace string, before calendar.Month) error
}

// NotARecord is what Load returns for a key that holds an empty value, or one of another type.
// It reads as corrupt, for that user alone.
const NotARecord = "?"

// Format is the version of the key layout that Claim marks a namespace with.
const Format = "1"

// ErrRefused marks a set-up that Rollcall will not run on, as opposed to one that is down.
var ErrRefused = errors.New("refusing to use this store")

// ArrivalsSetting names the setting that counts a day's check-ins, in decimal.
func ArrivalsSetting(day calendar.Date) string { return "arrivals-" + day.String() }

// CheckFormat refuses a namespace that was marked by a later release.
func CheckFormat(namespace, format string) error {
	if format != Format {
		return fmt.Errorf("%w: namespace %q has format %.20q and this release reads format %s; upgrade Rollcall",
			ErrRefused, namespace, format, Format)
	}
	return nil
}
