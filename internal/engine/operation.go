package engine

import (
	"slices"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"rollcall/internal/fault"
	"rollcall/resolvers"
)

// operation is one that is known to be within the limits.
type operation struct {
	sized bool // its cost depends on variables, and is checked each time
	// conditions are the variables of its @skip and @include. Each mix of their values selects other
	// fields, and so has its own shortcut.
	conditions []string
	shortcuts  []graphql.FieldMiddleware
	// spare holds the contexts of finished requests, in which gqlgen has the fields collected.
	spare sync.Pool
}

// maxKeptConditions bounds the shortcuts that one operation keeps.
const maxKeptConditions = 3

func prepare(definition *ast.OperationDefinition) *operation {
	op := &operation{}
	op.visit(definition.SelectionSet)
	if len(op.conditions) <= maxKeptConditions {
		for range 1 << len(op.conditions) {
			op.shortcuts = append(op.shortcuts, new(shortcut).intercept)
		}
	}
	return op
}

func (op *operation) visit(selections ast.SelectionSet) {
	for _, selection := range selections {
		var directives ast.DirectiveList
		var inner ast.SelectionSet
		switch selection := selection.(type) {
		case *ast.Field:
			op.sized = op.sized || resolvers.SizedByArguments[selection.Name]
			directives, inner = selection.Directives, selection.SelectionSet
		case *ast.InlineFragment:
			directives, inner = selection.Directives, selection.SelectionSet
		case *ast.FragmentSpread:
			directives, inner = selection.Directives, selection.Definition.SelectionSet
		}
		for _, directive := range directives {
			condition := directive.Arguments.ForName("if")
			if condition != nil && condition.Value.Kind == ast.Variable && !slices.Contains(op.conditions, condition.Value.Raw) {
				op.conditions = append(op.conditions, condition.Value.Raw)
			}
		}
		op.visit(inner)
	}
}

func (op *operation) useShortcut(request *graphql.OperationContext) *gqlerror.Error {
	mix := 0
	for i, name := range op.conditions {
		on, isBool := request.Variables[name].(bool)
		if !isBool {
			return asGraphQL(fault.New(fault.BadInput, "The variable %.64s must be true or false.", name))
		}
		if on {
			mix |= 1 << i
		}
	}
	if op.shortcuts == nil {
		request.ResolverMiddleware = new(shortcut).intercept
	} else {
		request.ResolverMiddleware = op.shortcuts[mix]
	}
	return nil
}
