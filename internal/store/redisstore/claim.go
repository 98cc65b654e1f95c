package redisstore

import (
	"context"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/store"
)

// Fields of a meta hash.
const (
	formatField  = "format"
	numbersField = "numbers" // the commit script names it too
)

// Claim implements store.Store.
func (s *Store) Claim(ctx context.Context, namespaces ...string) error {
	if s.unfit != nil {
		return s.unfit
	}
	unmarked, err := s.unmarked(ctx, namespaces)
	if err != nil || len(unmarked) == 0 {
		return err
	}
	return s.pipelined(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for _, namespace := range unmarked {
			pipe.HSetNX(ctx, s.tenantKeys(namespace).meta(), formatField, store.Format)
		}
	})
}

// Claimed implements store.Store.
func (s *Store) Claimed(ctx context.Context, namespace string) (bool, error) {
	unmarked, err := s.unmarked(ctx, []string{namespace})
	if err != nil || len(unmarked) == 0 {
		return err == nil, err
	}
	return s.hasMeta(ctx, namespace)
}

// unmarked returns the namespaces that have yet to be claimed, unless one must be refused.
func (s *Store) unmarked(ctx context.Context, namespaces []string) ([]string, error) {
	formats := make([]*redis.StringCmd, len(namespaces))
	err := s.pipelined(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for i, namespace := range namespaces {
			formats[i] = pipe.HGet(ctx, s.tenantKeys(namespace).meta(), formatField)
		}
	})
	if err != nil {
		return nil, err
	}
	var unmarked []string
	for i, namespace := range namespaces {
		s.probe.Store(namespace)
		if format := formats[i].Val(); format == "" {
			unmarked = append(unmarked, namespace)
		} else if err := store.CheckFormat(namespace, format); err != nil {
			return nil, err
		}
	}
	if len(unmarked) == 0 {
		return nil, nil
	}
	return unmarked, s.refuseForeignKeys(ctx, unmarked)
}

// refuseForeignKeys makes one pass over the keys, however many namespaces are new.
func (s *Store) refuseForeignKeys(ctx context.Context, namespaces []string) error {
	unchecked := map[string]bool{}
	for _, namespace := range namespaces {
		unchecked[namespace] = true
	}
	pattern := "*:*"
	if len(namespaces) == 1 {
		pattern = namespaces[0] + ":*"
	}
	return s.scan(ctx, pattern, func(keys []string) error {
		for _, key := range keys {
			for end, char := range key {
				if char != ':' || !unchecked[key[:end]] {
					continue
				}
				delete(unchecked, key[:end])
				if err := s.refuseUnlessOurs(ctx, key[:end], key); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// hasMeta finds a namespace that is ours though its marker was not seen: another server claimed it a
// moment ago, or kept writing after Redis had lost the marker.
func (s *Store) hasMeta(ctx context.Context, namespace string) (bool, error) {
	var metas []*redis.IntCmd
	err := s.pipelined(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		metas = append(metas, pipe.Exists(ctx, s.tenantKeys(namespace).meta()))
		for partition := range s.Partitions() {
			metas = append(metas, pipe.Exists(ctx, s.partitionKeys(namespace, partition).meta()))
		}
	})
	return slices.ContainsFunc(metas, func(meta *redis.IntCmd) bool { return meta.Val() == 1 }), err
}

func (s *Store) refuseUnlessOurs(ctx context.Context, namespace, example string) error {
	if ours, err := s.hasMeta(ctx, namespace); ours || err != nil {
		return err
	}
	return fmt.Errorf("%w: namespace %q holds keys that Rollcall did not write, such as %.80q. "+
		"Give the tenant another namespace, then bring them in with "+
		"`rollcall import redis --tenant NAME --from URL --pattern '%s:{user}:{yyyyMM}'`. "+
		"If Rollcall wrote them under another hashTags setting, use export and restore",
		store.ErrRefused, namespace, example, namespace)
}

// Holds reports whether a Redis has a namespace's marker, with or without hash tags. Comparing URLs
// would miss another name for the same server.
func Holds(ctx context.Context, client redis.Cmdable, namespace string) (bool, error) {
	for _, each := range []keys{{namespace, ""}, taggedTenantKeys(namespace)} {
		found, err := client.Exists(ctx, each.meta()).Result()
		if found > 0 || err != nil {
			return found > 0, err
		}
	}
	return false, nil
}
