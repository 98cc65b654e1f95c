// Package collate puts input that arrives in any order into the order of its users, in bounded memory.
package collate

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"

	"github.com/lanrat/extsort"

	"rollcall/calendar"
)

// Add takes some days of a user, whose ID has passed userid.Check.
type Add func(user string, start calendar.Date, days calendar.Mask) error

const (
	// chunkItems are sorted in memory at a time. More than that go through a temporary file.
	chunkItems = 1 << 16
	// An item of ByUser is the user ID, then this many bytes: a NUL, which sorts before any byte of
	// an ID, the start and the mask.
	suffixLen = 1 + 4 + 8
)

// ByUser runs read to its end, and only if that succeeds visits each user once, in byte order.
func ByUser(ctx context.Context, read func(Add) error, visit func(user string, days calendar.Set) error) error {
	var user string
	var days calendar.Set
	err := Distinct(ctx, func(add func(string) error) error {
		var item []byte
		return read(func(user string, start calendar.Date, days calendar.Mask) error {
			item = binary.BigEndian.AppendUint32(append(append(item[:0], user...), 0), uint32(start))
			item = binary.BigEndian.AppendUint64(item, uint64(days))
			return add(string(item))
		})
	}, func(item string) error {
		owner, suffix := item[:len(item)-suffixLen], []byte(item[len(item)-suffixLen+1:])
		if owner != user && user != "" {
			if err := visit(user, days); err != nil {
				return err
			}
			days = calendar.Set{}
		}
		user = owner
		days.AddMask(calendar.Date(binary.BigEndian.Uint32(suffix)), calendar.Mask(binary.BigEndian.Uint64(suffix[4:])))
		return nil
	})
	if err != nil || user == "" {
		return err
	}
	return visit(user, days)
}

// Distinct runs read to its end, and only if that succeeds visits each item once, in byte order.
// Items are not empty.
func Distinct(ctx context.Context, read func(add func(item string) error) error, visit func(item string) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	items := make(chan string, 1024)
	sorter, sorted, failed := extsort.Strings(items, &extsort.Config{
		ChunkSize: chunkItems, NumWorkers: 1, SortedChanBuffSize: 1024, TempFilesDir: os.TempDir(),
	})
	stopped := make(chan struct{}) // before items is closed, only by a failure
	go func() {
		defer close(stopped)
		sorter.Sort(ctx)
	}()
	err := read(func(item string) error {
		select {
		case items <- item:
			return nil
		case <-stopped:
			return sortError(ctx, <-failed)
		}
	})
	if err != nil {
		return err
	}
	close(items)

	last := ""
	for item := range sorted {
		if item == last {
			continue
		}
		if err := visit(item); err != nil {
			return err
		}
		last = item
	}
	return sortError(ctx, <-failed)
}

func sortError(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("sorting in %s (TMPDIR chooses the folder): %w", os.TempDir(), err)
}
