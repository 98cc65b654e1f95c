package engine

import (
	"encoding/json"

	"github.com/vektah/gqlparser/v2/gqlerror"
)

// gqlgen converts a variable again for each argument that uses it, so aliases multiply its size.
const (
	maxVariableValues = 1_000
	maxVariableBytes  = 200 << 10
)

func checkVariables(variables map[string]any) *gqlerror.Error {
	switch values, bytes := sizeOf(variables); {
	case values > maxVariableValues:
		return tooLarge("The variables hold more than %d values.", maxVariableValues)
	case bytes > maxVariableBytes:
		return tooLarge("The variables hold more than %d bytes.", maxVariableBytes)
	}
	return nil
}

// sizeOf returns how many values lie within a JSON value, and the bytes of their text.
func sizeOf(value any) (values, bytes int) {
	add := func(part any) {
		within, length := sizeOf(part)
		values, bytes = values+1+within, bytes+length
	}
	switch value := value.(type) {
	case string:
		bytes = len(value)
	case json.Number:
		bytes = len(value)
	case []any:
		for _, item := range value {
			add(item)
		}
	case map[string]any:
		for _, member := range value {
			add(member)
		}
	}
	return values, bytes
}
