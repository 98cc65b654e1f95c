package engine

import (
	"bytes"
	"context"
	"reflect"
	"strings"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"rollcall/internal/fault"
)

// shortcut writes what a resolver returned in one pass. gqlgen would make a context for each field
// and a goroutine for each item of a list, which plain data has no use for.
type shortcut struct {
	encoders sync.Map // a field's alias to its encoder
}

// intercept is a field middleware. The fields that reach it are those of a root, or of the value
// that a subscription sends, so no two share an alias.
func (s *shortcut) intercept(ctx context.Context, resolve graphql.Resolver) (any, error) {
	result, err := resolve(ctx)
	if err != nil {
		return nil, fault.From(err)
	}
	field := graphql.GetFieldContext(ctx)
	if field.Object == "Subscription" || strings.HasPrefix(field.Object, "__") || strings.HasPrefix(field.Field.Name, "__") {
		return result, nil
	}
	value := reflect.ValueOf(result)
	known, ok := s.encoders.Load(field.Field.Alias)
	if !ok {
		known = compile(graphql.GetOperationContext(ctx), field.Field, value.Type())
		s.encoders.Store(field.Field.Alias, known)
	}
	out := newBuffer()
	out.Buffer = *bytes.NewBuffer(known.(encoder)(out.AvailableBuffer(), value))
	return out, nil
}
