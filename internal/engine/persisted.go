package engine

import (
	"context"

	"github.com/99designs/gqlgen/graphql/handler/lru"

	"rollcall/internal/service"
)

const persistedQueryCount = 4000

// persistedQueries keeps tenants apart, so that none can run or probe for another's queries.
// A client whose query was evicted sends it again.
type persistedQueries struct{ cache *lru.LRU[string] }

func newPersistedQueries() persistedQueries {
	return persistedQueries{lru.New[string](persistedQueryCount)}
}

func (p persistedQueries) Get(ctx context.Context, hash string) (string, bool) {
	return p.cache.Get(ctx, tenantKey(ctx, hash))
}

func (p persistedQueries) Add(ctx context.Context, hash, query string) {
	if len(query) <= maxCachedBytes {
		p.cache.Add(ctx, tenantKey(ctx, hash), query)
	}
}

func tenantKey(ctx context.Context, hash string) string {
	return service.From(ctx).Tenant.Name + "/" + hash
}
