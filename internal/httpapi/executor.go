package httpapi

import (
	"context"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"rollcall/internal/engine"
	"rollcall/internal/fault"
	"rollcall/internal/observe"
	"rollcall/internal/service"
)

const maxOperationsPerSocket = 100

var (
	errSocketFull = fault.New(fault.RateLimited, "A connection may have %d operations open. End one first.", maxOperationsPerSocket)
	errEnding     = fault.New(fault.Unavailable, "This connection is closing. Connect again.")
)

// streamExecutor gives each operation on a stream the limits, session and report of a request.
type streamExecutor struct {
	graphql.GraphExecutor
	*stream
	// rated is whether operations count against rate limits. Over SSE, the request already has.
	rated bool
}

func (s *stream) executor(rated bool) streamExecutor {
	return streamExecutor{s.handler.Engine, s, rated}
}

func (e streamExecutor) withSession(ctx context.Context) context.Context {
	return service.NewContext(ctx, e.handler.Service.Begin(e.gate.tenant, e.pass.caller, e.pass.sandboxNow))
}

func (e streamExecutor) CreateOperationContext(ctx context.Context, params *graphql.RawParams) (*graphql.OperationContext, gqlerror.List) {
	var refusal *fault.Error
	if e.rated {
		refusal = e.gate.quotaOf(e.pass.caller).checkRate()
	}
	operation, errs := &graphql.OperationContext{}, engine.Errors(refusal)
	if refusal == nil {
		operation, errs = e.GraphExecutor.CreateOperationContext(e.withSession(ctx), params)
	}
	if len(errs) > 0 {
		e.finish(e.begin(), errs)
	}
	return operation, errs
}

func (e streamExecutor) DispatchOperation(ctx context.Context, operation *graphql.OperationContext) (graphql.ResponseHandler, context.Context) {
	request := e.begin()
	request.Operation = engine.FirstField(operation.Operation.SelectionSet)
	subscription := operation.Operation.Operation == ast.Subscription
	release, refusal := e.reserve(subscription)
	if refusal == nil {
		if refusal = e.pass.quota.enter(); refusal != nil {
			release()
		}
	}
	if refusal != nil {
		e.finish(request, engine.Errors(refusal))
		return graphql.OneShot(&graphql.Response{Errors: engine.Errors(refusal)}), ctx
	}
	// An operation is under way until its first response; a subscription sends one at once.
	leave := sync.OnceFunc(e.pass.quota.leave)
	context.AfterFunc(ctx, func() { leave(); release() }) // in case of a panic below
	if !subscription {
		ctx = context.WithoutCancel(ctx) // a change that has begun is finished
	}
	responses, ctx := e.GraphExecutor.DispatchOperation(e.withSession(ctx), operation)
	return func(ctx context.Context) *graphql.Response {
		response := responses(ctx)
		leave()
		if response == nil {
			release()
		} else if request != nil {
			e.finish(request, response.Errors)
			request = nil
		}
		return response
	}, ctx
}

// reserve counts an operation as open until release, which may be called more than once.
func (e streamExecutor) reserve(subscription bool) (release func(), refusal *fault.Error) {
	undo := e.answering.RUnlock
	switch {
	case e.operations.Add(1) > maxOperationsPerSocket:
		refusal = errSocketFull
	case subscription:
		refusal = e.gate.subscriptions.take(e.pass.caller)
		undo = func() { e.gate.subscriptions.release(e.pass.caller) }
	case !e.answering.TryRLock():
		refusal = errEnding
	}
	if refusal != nil {
		e.operations.Add(-1)
		return nil, refusal
	}
	return sync.OnceFunc(func() {
		undo()
		e.operations.Add(-1)
	}), nil
}

func (s *stream) begin() *observe.Request {
	request := &observe.Request{ID: s.id, Tenant: s.gate.tenant.Name}
	s.handler.Observer.Begin(request, s.header)
	return request
}

func (s *stream) finish(request *observe.Request, errs gqlerror.List) {
	outcome := engine.Outcome{}.FailedWith(errs)
	request.Code, request.Err = outcome.Code, outcome.Err
	s.handler.Observer.End(request)
}
