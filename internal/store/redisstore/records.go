package redisstore

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/store"
)

// Load implements store.Records.
func (s *Store) Load(ctx context.Context, namespace string, users ...string) ([]string, error) {
	loads := make([]*load, len(users))
	for i, user := range users {
		loads[i] = &load{key: s.userKeys(namespace, user).record(user)}
	}
	if len(loads) == 1 {
		if err := s.share(ctx, job{load: loads[0]}); err != nil {
			return nil, err
		}
	} else {
		s.send(ctx, s.client, loads, nil)
	}
	records := make([]string, len(users))
	for i, each := range loads {
		record, err := each.reply.Result()
		switch {
		case errors.Is(err, redis.Nil):
		case err == nil && record != "":
			records[i] = record
		case err == nil || redis.HasErrorPrefix(err, "WRONGTYPE"):
			records[i] = store.NotARecord
		default:
			return nil, err
		}
	}
	return records, nil
}

// Commit implements store.Records.
func (s *Store) Commit(ctx context.Context, namespace string, changes ...*store.Change) error {
	commits := make([]*commit, len(changes))
	for i, change := range changes {
		keys := s.userKeys(namespace, change.User)
		commits[i] = &commit{keys: keys, recordKey: keys.record(change.User), change: change}
		if err := s.takeTicket(namespace, change); err != nil {
			return err
		}
	}
	if len(commits) != 1 {
		return s.commitMany(ctx, commits)
	}
	err := s.share(ctx, job{commit: commits[0]})
	return errors.Join(err, commits[0].err)
}

// Users implements store.Records.
func (s *Store) Users(ctx context.Context, namespace string, visit func(users []string) error) error {
	return s.scan(ctx, namespace+":*"+recordSuffix, func(keys []string) error {
		users := keys[:0]
		for _, key := range keys {
			if user, ok := s.userOf(namespace, key); ok {
				users = append(users, user)
			}
		}
		return visit(users)
	})
}
