package engine

import (
	"cmp"
	"strconv"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"rollcall/internal/fault"
)

// Limits on a request, which docs/api.md lists.
const (
	MaxBodyBytes  = 1 << 20
	maxQueryBytes = 100 << 10
	maxTokens     = 10_000
	maxDepth      = 20
	maxSelections = 2_000 // once fragments are spread
	maxRepeats    = 50    // of one response name in one place
	maxAliasLen   = 64
	maxComplexity = 100_000
)

// introspectionLists says roughly how many items these fields have, since gqlgen's complexity
// counts introspection as free.
var introspectionLists = map[string]int{"types": 50, "fields": 5, "enumValues": 2, "directives": 6}

// checkShape refuses a document that would be slow to validate, in time linear in the limits.
func checkShape(query string) *gqlerror.Error {
	if len(query) > maxQueryBytes {
		return tooLarge("The query has more than %d bytes.", maxQueryBytes)
	}
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: query}, maxTokens)
	if err != nil {
		failure, located := err.(*gqlerror.Error) //nolint:errorlint // the parser does not wrap
		if !located || len(failure.Locations) == 0 {
			return tooLarge("The query has more than %d tokens.", maxTokens)
		}
		errcode.Set(failure, errcode.ParseFailed)
		return failure
	}
	m := measure{
		document: document, spreading: map[string]bool{}, used: map[string]bool{},
		checked: map[*ast.Field]bool{}, repeats: map[string]int{},
	}
	for i, operation := range document.Operations {
		for _, variable := range operation.VariableDefinitions {
			m.failure = cmp.Or(m.failure, checkDefault(variable))
		}
		m.walk(operation.SelectionSet, place{path: strconv.Itoa(i), weight: 1})
	}
	for _, fragment := range document.Fragments {
		if !m.used[fragment.Name] || document.Fragments.ForName(fragment.Name) != fragment {
			m.walk(fragment.SelectionSet, place{path: fragment.Name, weight: 1})
		}
	}
	return m.failure
}

func tooLarge(format string, args ...any) *gqlerror.Error {
	return asGraphQL(fault.New(fault.TooLarge, format, args...))
}

// measure walks a document with its fragments spread, and stops at the first limit.
type measure struct {
	document        *ast.QueryDocument
	spreading, used map[string]bool
	checked         map[*ast.Field]bool
	repeats         map[string]int // by path; validation compares every pair that shares one
	selections      int
	weight          int
	failure         *gqlerror.Error
}

type place struct {
	path          string
	depth, weight int
}

func (m *measure) walk(selections ast.SelectionSet, at place) {
	for _, selection := range selections {
		if m.selections++; m.failure == nil && m.selections > maxSelections {
			m.failure = tooLarge("The query has more than %d fields and fragments once they are spread.", maxSelections)
		}
		if m.failure != nil {
			return
		}
		switch selection := selection.(type) {
		case *ast.Field:
			m.field(selection, at)
		case *ast.InlineFragment:
			m.walk(selection.SelectionSet, at)
		case *ast.FragmentSpread:
			// Validation reports a fragment that is missing or spreads itself.
			if fragment := m.document.Fragments.ForName(selection.Name); fragment != nil && !m.spreading[fragment.Name] {
				m.spreading[fragment.Name], m.used[fragment.Name] = true, true
				m.walk(fragment.SelectionSet, at)
				m.spreading[fragment.Name] = false
			}
		}
	}
}

func (m *measure) field(field *ast.Field, at place) {
	if len(field.Alias) > maxAliasLen {
		m.failure = tooLarge("A name or alias has more than %d characters.", maxAliasLen)
		return
	}
	if !m.checked[field] {
		m.checked[field] = true
		for _, argument := range field.Arguments {
			if m.failure = checkNumber(argument.Name, argument.Value); m.failure != nil {
				return
			}
		}
	}
	inner := place{at.path + "." + field.Alias, at.depth + 1, at.weight * max(introspectionLists[field.Name], 1)}
	m.repeats[inner.path]++
	m.weight += inner.weight
	switch {
	case inner.depth > maxDepth:
		m.failure = tooLarge("The query is nested more than %d deep.", maxDepth)
	case m.repeats[inner.path] > maxRepeats:
		m.failure = tooLarge("The query selects %s more than %d times in one place.", field.Alias, maxRepeats)
	case m.weight > maxComplexity:
		m.failure = tooLarge("The query asks for too much of the schema.")
	default:
		m.walk(field.SelectionSet, inner)
	}
}

func checkDefault(variable *ast.VariableDefinition) *gqlerror.Error {
	value, _ := variable.DefaultValue.Value(nil)
	return cmp.Or(checkNumber(variable.Variable, variable.DefaultValue), checkVariables(map[string]any{"": value}))
}

// checkNumber refuses what validation lets through for a custom scalar, and gqlgen then panics on.
func checkNumber(name string, literal *ast.Value) *gqlerror.Error {
	if _, err := literal.Value(nil); err != nil {
		return asGraphQL(fault.New(fault.BadInput, "The number in %.64s is out of range. Write it as a string.", name))
	}
	return nil
}
