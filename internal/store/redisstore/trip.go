package redisstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

var errUnreplicated = errors.New("too few replicas acknowledged the commit")

// trip sends commands that each keep their own error. written is a key on the one node that they
// write to, or "". It returns an error if that node's replicas were to be awaited and did not answer
// in half of ctx's time.
func (s *Store) trip(ctx context.Context, to redis.UniversalClient, written string, queue func(redis.Pipeliner)) error {
	waits := s.replicas > 0 && written != ""
	if waits && s.cluster != nil && to == s.client {
		// WAIT covers only its own connection, and a cluster pipeline would send it to any node.
		if node, err := s.cluster.MasterForKey(ctx, written); err == nil {
			to = node
		}
	}
	pipe := to.Pipeline()
	queue(pipe)
	var acknowledged *redis.Cmd
	if deadline, _ := ctx.Deadline(); waits {
		acknowledged = pipe.Do(ctx, "wait", s.replicas, max(time.Until(deadline).Milliseconds()/2, 1))
	}
	if commands, _ := pipe.Exec(ctx); s.cluster != nil && slices.ContainsFunc(commands, failed) {
		s.cluster.ReloadState(ctx) // a node's own client would not notice a failover
	}
	if !waits {
		return nil
	}
	count, err := acknowledged.Int()
	if err == nil && count < s.replicas {
		return fmt.Errorf("%w: %d of %d", errUnreplicated, count, s.replicas)
	}
	return err
}
