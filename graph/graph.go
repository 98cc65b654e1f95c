// Package graph is the GraphQL schema and the executor that gqlgen generates from it.
package graph

import (
	"strings"

	"github.com/vektah/gqlparser/v2/formatter"
)

//go:generate go tool gqlgen generate

// SDL returns the schema as one document.
func SDL() string {
	var sdl strings.Builder
	formatter.NewFormatter(&sdl, formatter.WithIndent("  ")).FormatSchema(NewExecutableSchema(Config{}).Schema())
	return sdl.String()
}
