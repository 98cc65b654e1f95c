// Package bitmaps reads the check-in bitmaps that another application keeps in Redis.
// It changes nothing there.
package bitmaps

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"github.com/redis/go-redis/v9"

	"rollcall/calendar"
	"rollcall/internal/store/redisstore"
	"rollcall/internal/transfer/collate"
)

const (
	scanCount = 2000
	// headBytes is how much of a value is fetched. A year fits in it.
	headBytes = 48
	// tellingKeys is so many that, by chance, one would have a check-in on its first day.
	tellingKeys = 50
)

// Reader reads one source once.
type Reader struct {
	Client  redis.UniversalClient
	Pattern *Pattern
	// FirstOffset is the offset of a key's first day, 0 or 1.
	FirstOffset int
	// CheckOffset has Read fail if the bits suggest that FirstOffset should be 1.
	CheckOffset bool
	// AllBitmaps has Read take even a key that looks like text, a counter or a companion of another key.
	AllBitmaps bool
	Today      calendar.Date
	// Problem is told of each key that matches and is not imported whole.
	Problem func(where string, why error)

	Counts Counts
	// Example shows how the pattern was read: by a user ID that looks like more than one, if there is any.
	Example Example

	withFirstDay int // keys that have the bit of their first day
	oneOver      int // keys whose last bit is just past their last day
	oneOverKey   string
}

// Example is a key, and the user that it was read for.
type Example struct{ Key, User string }

// Counts accounts for every key that begins as the pattern does, and every bit in those that are read.
type Counts struct {
	Read, Empty, NotMatching, WrongType, Bad int // keys
	Days, Future, Stray                      int // bits
	// Unmatched is one of the keys that did not match.
	Unmatched string
}

// Keys returns the number of keys seen. SCAN may give a key twice.
func (c Counts) Keys() int { return c.Read + c.Empty + c.NotMatching + c.WrongType + c.Bad }

// Read hands every day in the source to add.
func (r *Reader) Read(ctx context.Context, add collate.Add) error {
	if single, ok := r.Client.(*redis.Client); ok {
		switch info := single.Info(ctx).Val(); {
		case strings.Contains(info, "cluster_enabled:1"):
			return errors.New("the source is one node of a Cluster; write its URL as redis+cluster:// to read every node")
		case strings.Contains(info, "_mode:sentinel"):
			return errors.New("the source is a sentinel; write its URL as redis+sentinel://HOST:PORT?master_name=NAME")
		}
	}
	err := redisstore.EachMaster(ctx, r.Client, func(node *redis.Client) error { return r.scan(ctx, node, add) })
	switch counts := r.Counts; {
	case err != nil:
		return err
	case counts.Keys() == 0:
		return fmt.Errorf("no key in the source matches %s; check --pattern, and the database number in --from", r.Pattern)
	case counts.Keys() == counts.NotMatching:
		return fmt.Errorf("no key in the source matches %s; one that begins alike is %.100q", r.Pattern, counts.Unmatched)
	case r.CheckOffset && r.oneOver > r.withFirstDay:
		return fmt.Errorf("day 1 seems to be at offset 1: more keys end one bit late (%d, such as %.100q) than have offset 0 set (%d); "+
			"say which with --first-offset 1 or --first-offset 0", r.oneOver, r.oneOverKey, r.withFirstDay)
	case r.CheckOffset && r.withFirstDay == 0 && counts.Read >= tellingKeys:
		return fmt.Errorf("day 1 may be at offset 1: none of %d keys has offset 0 set; say which with --first-offset 1 or --first-offset 0", counts.Read)
	}
	return nil
}

func (r *Reader) scan(ctx context.Context, node redis.Cmdable, add collate.Add) error {
	for cursor := uint64(0); ; {
		keys, next, err := node.Scan(ctx, cursor, r.Pattern.glob(), scanCount).Result()
		if err != nil {
			return fmt.Errorf("scanning the source: %w", err)
		}
		if err := r.fetch(ctx, r.matching(keys), add); err != nil {
			return err
		}
		if cursor = next; cursor == 0 {
			return nil
		}
	}
}

func (r *Reader) matching(keys []string) []period {
	periods := make([]period, 0, len(keys))
	for _, key := range keys {
		switch found, err := r.Pattern.match(key); {
		case errors.Is(err, errNoMatch):
			r.Counts.NotMatching++
			r.Counts.Unmatched = key
		case err != nil:
			r.Counts.Bad++
			r.report(key, err)
		default:
			periods = append(periods, found)
		}
	}
	return periods
}

func (r *Reader) report(key string, why error) { r.Problem(fmt.Sprintf("key %.300q", key), why) }

func (r *Reader) fetch(ctx context.Context, periods []period, add collate.Add) error {
	owners, err := r.companions(ctx, periods)
	if err != nil {
		return err
	}
	pipeline := r.Client.Pipeline()
	values := make([]*redis.StringCmd, len(periods))
	for i, each := range periods {
		values[i] = pipeline.GetRange(ctx, each.key, 0, headBytes-1)
	}
	if _, err := pipeline.Exec(ctx); err != nil && !wrongType(err) {
		return fmt.Errorf("reading the source: %w", err)
	}
	for i, each := range periods {
		value, err := values[i].Result()
		var tail int64
		if err == nil && len(value) == headBytes {
			tail, err = r.Client.BitCount(ctx, each.key, &redis.BitCount{Start: headBytes, End: -1}).Result()
		}
		if wrongType(err) {
			r.Counts.WrongType++
			r.report(each.key, errors.New("it is not a string, so it holds no bitmap"))
			continue
		}
		if err != nil {
			return fmt.Errorf("reading the source: %w", err)
		}
		if !r.AllBitmaps && looksLikeText(each, value) {
			r.Counts.WrongType++
			r.report(each.key, fmt.Errorf("it holds %.20q, which looks like text or a counter; if it is a bitmap, add --all-bitmaps", value))
			continue
		}
		if owner, found := owners[each.key]; found {
			r.Counts.Bad++
			r.report(each.key, fmt.Errorf("it looks like a companion of %.300q; if %.300q is a user, add --all-bitmaps", owner, each.user))
			continue
		}
		r.Counts.Stray += int(tail)
		if err := r.take(each, value, add); err != nil {
			return err
		}
	}
	return nil
}

func wrongType(err error) bool { return redis.HasErrorPrefix(err, "WRONGTYPE") }

func (r *Reader) take(from period, bitmap string, add collate.Add) error {
	var set calendar.Set
	for i := range len(bitmap) {
		set.AddMask(from.first+calendar.Date(8*i-r.FirstOffset), calendar.Mask(bits.Reverse8(bitmap[i])))
	}
	last, found := set.Last()
	if !found {
		r.Counts.Empty++
		return nil
	}
	r.Counts.Read++
	if r.Example.Key == "" || strings.ContainsAny(from.user, ":{") {
		r.Example = Example{from.key, from.user}
	}
	if set.Has(from.first) {
		r.withFirstDay++
	}
	if last == min(from.last, r.Today)+1 {
		r.oneOver, r.oneOverKey = r.oneOver+1, from.key
	}
	future := 0
	for start, mask := range set.Masks() {
		inside := mask & calendar.Between(start, from.first, from.last)
		days := inside & calendar.Between(start, from.first, r.Today)
		r.Counts.Stray += (mask &^ inside).Count()
		r.Counts.Days += days.Count()
		future += (inside &^ days).Count()
		if days == 0 {
			continue
		}
		if err := add(from.user, start, days); err != nil {
			return err
		}
	}
	if future > 0 {
		r.Counts.Future += future
		r.report(from.key, fmt.Errorf("%d of its days are after today, %s", future, r.Today))
	}
	return nil
}
