// Package resolvers turns GraphQL fields into service calls, and their results into models.
// It holds no rules.
package resolvers

import (
	"github.com/99designs/gqlgen/graphql"

	"rollcall/graph"
)

// The roots hold nothing: each request's service.Session is in its context.
type (
	root         struct{}
	query        struct{}
	mutation     struct{}
	subscription struct{}
)

// Schema returns the schema with its resolvers and costs.
func Schema() graphql.ExecutableSchema {
	return graph.NewExecutableSchema(graph.Config{Resolvers: root{}, Complexity: costs()})
}

func (root) Query() graph.QueryResolver               { return query{} }
func (root) Mutation() graph.MutationResolver         { return mutation{} }
func (root) Subscription() graph.SubscriptionResolver { return subscription{} }
