package redisstore

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/store"
)

// inspect checks one node's set-up through INFO, since managed services may refuse CONFIG GET.
func (s *Store) inspect(ctx context.Context, node *redis.Client, log *slog.Logger) error {
	sections, err := node.InfoMap(ctx).Result()
	if _, refused := errors.AsType[redis.Error](err); err != nil && !refused {
		return err
	}
	log = log.With("node", node.Options().Addr)
	policy := sections["Memory"]["maxmemory_policy"]
	switch {
	case sections["Cluster"]["cluster_enabled"] == "1" && !s.tagged:
		return fmt.Errorf("%w: this Redis is part of a Cluster; begin the URL with redis+cluster://", store.ErrRefused)
	case sections["Sentinel"] != nil:
		return fmt.Errorf("%w: this is a sentinel; write the URL as redis+sentinel://HOST:PORT?master_name=NAME", store.ErrRefused)
	case strings.HasPrefix(policy, "allkeys"):
		log.Warn("Redis may have evicted history, and is only fit to export from", "policy", policy, "evicted_keys", sections["Stats"]["evicted_keys"])
		s.unfit = fmt.Errorf("%w: Redis has maxmemory-policy %s, which deletes history when memory runs short; "+
			"run `CONFIG SET maxmemory-policy noeviction` and put the same in redis.conf", store.ErrRefused, policy)
	case sections["Replication"]["role"] == "slave":
		log.Warn("this Redis is a replica: writes will fail, and reads may be stale; name its master")
	case policy == "":
		log.Warn("Redis does not report its eviction policy or persistence; make sure of noeviction and appendonly yes")
	case sections["Persistence"]["aof_enabled"] != "1":
		log.Warn("Redis has no append-only persistence: a restart loses every check-in since its last snapshot, " +
			"or all of them if it takes none; set appendonly yes")
	}
	if err := commitScript.Load(ctx, node).Err(); err != nil {
		return fmt.Errorf("loading the commit script: %w", err)
	}
	return nil
}
