// Package engine runs GraphQL requests on gqlgen's executor, within limits and with errors masked.
package engine

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"rollcall/internal/fault"
	"rollcall/resolvers"
)

// Engine is the graphql.GraphExecutor of all tenants. Each request brings its own service.Session.
type Engine struct {
	*executor.Executor
	documents *documents
}

// New returns an engine.
func New() *Engine {
	schema := resolvers.Schema()
	documents := newDocuments(schema)
	exec := executor.New(schema)
	exec.SetQueryCache(documents)
	exec.SetErrorPresenter(present)
	exec.SetRecoverFunc(func(_ context.Context, cause any) error {
		return fault.From(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
	})
	exec.Use(extension.Introspection{})
	exec.Use(extension.AutomaticPersistedQuery{Cache: newPersistedQueries()})
	exec.Use(documents) // after persisted queries, whose text it must see
	return &Engine{exec, documents}
}

// maxErrors bounds the errors about one document.
const maxErrors = 20

// CreateOperationContext is gqlgen's, with errors that are ready to send: its WebSocket transport
// would not present them all.
func (e *Engine) CreateOperationContext(ctx context.Context, params *graphql.RawParams) (*graphql.OperationContext, gqlerror.List) {
	request, errs := e.Executor.CreateOperationContext(ctx, params)
	if errs != nil {
		errs = e.DispatchError(graphql.WithOperationContext(ctx, request), errs[:min(len(errs), maxErrors)]).Errors
	}
	return request, errs
}
