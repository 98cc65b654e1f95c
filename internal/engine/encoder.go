package engine

import (
	"bytes"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"rollcall/calendar"
	"rollcall/graph/model"
	"rollcall/rules"
)

// encoder appends a Go value to out, as the JSON that a selection asks for.
type encoder func(out []byte, value reflect.Value) []byte

// compile returns the encoder of a field whose values have a Go type. Fields are bound by name, as
// gqlgen binds them, and collected by gqlgen itself.
func compile(request *graphql.OperationContext, field graphql.CollectedField, goType reflect.Type) encoder {
	if leaf, ok := leaves[goType]; ok {
		return leaf
	}
	switch goType.Kind() {
	case reflect.Pointer:
		return nullable(compile(request, field, goType.Elem()))
	case reflect.Slice:
		return list(compile(request, field, goType.Elem()))
	default:
		return object(request, field, goType)
	}
}

func nullable(element encoder) encoder {
	return func(out []byte, value reflect.Value) []byte {
		if value.IsNil() {
			return append(out, "null"...)
		}
		return element(out, value.Elem())
	}
}

func list(item encoder) encoder {
	return func(out []byte, value reflect.Value) []byte {
		out = append(out, '[')
		for i := range value.Len() {
			if i > 0 {
				out = append(out, ',')
			}
			out = item(out, value.Index(i))
		}
		return append(out, ']')
	}
}

// member is one field of an object: the text before its value, the path to a struct field if it is
// one, and what writes the value from there.
type member struct {
	key   string
	path  []int
	write encoder
}

func object(request *graphql.OperationContext, parent graphql.CollectedField, goType reflect.Type) encoder {
	typeName, comma := parent.Definition.Type.Name(), ""
	var members []member
	for _, field := range graphql.CollectFields(request, parent.Selections, []string{typeName}) {
		next := member{write: func(out []byte, _ reflect.Value) []byte { return appendName(out, typeName) }}
		if field.Name != "__typename" {
			next = bind(request, field, goType)
		}
		next.key, comma = comma+strconv.Quote(field.Alias)+":", ","
		members = append(members, next)
	}
	return func(out []byte, value reflect.Value) []byte {
		out = append(out, '{')
		for i := range members {
			each, part := &members[i], value
			for _, index := range each.path {
				part = part.Field(index)
			}
			out = each.write(append(out, each.key...), part)
		}
		return append(out, '}')
	}
}

// bind finds a field in a struct: a method without arguments, or a struct field.
func bind(request *graphql.OperationContext, field graphql.CollectedField, owner reflect.Type) member {
	for method := range reflect.PointerTo(owner).Methods() {
		if strings.EqualFold(method.Name, field.Name) {
			write := compile(request, field, method.Type.Out(0))
			return member{write: func(out []byte, value reflect.Value) []byte {
				return write(out, method.Func.Call([]reflect.Value{value.Addr()})[0])
			}}
		}
	}
	for _, candidate := range reflect.VisibleFields(owner) {
		if candidate.IsExported() && strings.EqualFold(candidate.Name, field.Name) {
			return member{path: candidate.Index, write: compile(request, field, candidate.Type)}
		}
	}
	panic(fmt.Sprintf("%s has no field or method for %s", owner, field.Name))
}

var leaves = map[reflect.Type]encoder{
	reflect.TypeFor[int]():   appendInt,
	reflect.TypeFor[int32](): appendInt,
	reflect.TypeFor[bool](): func(out []byte, value reflect.Value) []byte {
		return strconv.AppendBool(out, value.Bool())
	},
	reflect.TypeFor[string](): func(out []byte, value reflect.Value) []byte {
		return appendMarshaled(out, graphql.MarshalString(value.String()))
	},
	reflect.TypeFor[float64](): func(out []byte, value reflect.Value) []byte {
		return appendMarshaled(out, graphql.MarshalFloat(value.Float()))
	},
	reflect.TypeFor[time.Time](): func(out []byte, value reflect.Value) []byte {
		return appendMarshaled(out, model.MarshalDateTime(value.Interface().(time.Time)))
	},
	reflect.TypeFor[calendar.Month](): func(out []byte, value reflect.Value) []byte {
		return append(calendar.Month(value.Int()).Append(append(out, '"')), '"')
	},
	reflect.TypeFor[calendar.Date](): func(out []byte, value reflect.Value) []byte {
		return append(calendar.Date(value.Int()).Append(append(out, '"')), '"')
	},
	reflect.TypeFor[rules.Status](): func(out []byte, value reflect.Value) []byte {
		return appendName(out, rules.Status(value.Uint()).String())
	},
	reflect.TypeFor[time.Weekday](): func(out []byte, value reflect.Value) []byte {
		return appendName(out, model.WeekdayName(time.Weekday(value.Int())))
	},
}

func appendInt(out []byte, value reflect.Value) []byte {
	return strconv.AppendInt(out, value.Int(), 10)
}

// appendName writes a GraphQL name, which needs no escaping.
func appendName(out []byte, name string) []byte {
	return append(append(append(out, '"'), name...), '"')
}

func appendMarshaled(out []byte, value graphql.Marshaler) []byte {
	longer := bytes.NewBuffer(out)
	value.MarshalGQL(longer)
	return longer.Bytes()
}
