package engine

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"
)

// reusable returns the request's operation, if it has run before and nothing about it but its
// arguments depends on the request.
func (d *documents) reusable(ctx context.Context, params *graphql.RawParams) *operation {
	doc, ok := d.cache.Get(ctx, params.Query)
	if !ok || params.Extensions["persistedQuery"] != nil {
		return nil
	}
	known, _ := doc.operations.Load(doc.parsed.Operations.ForName(params.OperationName))
	if op, ok := known.(*operation); ok && !op.sized && len(op.conditions) == 0 {
		return op
	}
	return nil
}

// open is CreateOperationContext, except that it first tries a spare context of op, which may be nil.
func (e *Engine) open(ctx context.Context, op *operation, params *graphql.RawParams) (*graphql.OperationContext, gqlerror.List) {
	if op != nil && checkVariables(params.Variables) == nil {
		if request, ok := op.spare.Get().(*graphql.OperationContext); ok {
			var err error
			if request.Variables, err = validator.VariableValues(e.documents.schema.Schema(), request.Operation, params.Variables); err == nil {
				return request, nil
			}
		}
	}
	return e.CreateOperationContext(graphql.StartOperationTrace(ctx), params)
}

// finished keeps a context for the next request, without what was this one's own.
func (op *operation) finished(request *graphql.OperationContext) {
	if op != nil {
		request.Variables, request.Extensions, request.Headers = nil, nil, nil
		op.spare.Put(request)
	}
}
