package engine

import (
	"context"
	"sync"

	"github.com/99designs/gqlgen/complexity"
	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// Only queries of an ordinary size are kept, which bounds the memory of both caches.
const (
	cachedDocuments = 500
	maxCachedBytes  = 16 << 10
)

// documents is gqlgen's query cache, and an extension that applies the limits. It keeps, beside
// each document, all that need not be worked out again for the next request. A document depends on
// the schema alone, so tenants can share it.
type documents struct {
	schema graphql.ExecutableSchema
	cache  *lru.LRU[*document]
}

type document struct {
	parsed     *ast.QueryDocument
	operations sync.Map // *ast.OperationDefinition to *operation
}

func newDocuments(schema graphql.ExecutableSchema) *documents {
	return &documents{schema, lru.New[*document](cachedDocuments)}
}

func (d *documents) Get(ctx context.Context, query string) (*ast.QueryDocument, bool) {
	if known, ok := d.cache.Get(ctx, query); ok {
		return known.parsed, true
	}
	return nil, false
}

func (d *documents) Add(ctx context.Context, query string, parsed *ast.QueryDocument) {
	if len(query) <= maxCachedBytes {
		d.cache.Add(ctx, query, &document{parsed: parsed})
	}
}

func (*documents) ExtensionName() string                   { return "Limits" }
func (*documents) Validate(graphql.ExecutableSchema) error { return nil }

// MutateOperationParameters runs before gqlgen parses and validates a query.
func (d *documents) MutateOperationParameters(ctx context.Context, params *graphql.RawParams) *gqlerror.Error {
	if failure := checkVariables(params.Variables); failure != nil {
		return failure
	}
	if _, known := d.cache.Get(ctx, params.Query); known {
		return nil
	}
	return checkShape(params.Query)
}

// MutateOperationContext runs after validation.
func (d *documents) MutateOperationContext(ctx context.Context, request *graphql.OperationContext) *gqlerror.Error {
	doc, ok := d.cache.Get(ctx, request.RawQuery)
	if !ok || doc.parsed != request.Doc {
		doc = &document{parsed: request.Doc}
	}
	known, _ := doc.operations.Load(request.Operation)
	op, _ := known.(*operation)
	if op == nil || op.sized {
		if cost := complexity.Calculate(ctx, d.schema, request.Operation, request.Variables); cost > maxComplexity {
			return tooLarge("The query costs %d, and the limit is %d. Ask for fewer days, users or fields.", cost, maxComplexity)
		}
	}
	if op == nil {
		op = prepare(request.Operation)
		doc.operations.Store(request.Operation, op)
	}
	return op.useShortcut(request)
}
