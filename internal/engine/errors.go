package engine

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"rollcall/internal/fault"
)

// maxMessageLen keeps the parser from echoing much of a request.
const maxMessageLen = 300

// rewordings replace the libraries' messages that mislead: a JSON number reads as "string" or 0 in them.
var rewordings = []struct {
	from *regexp.Regexp
	to   string
}{
	{regexp.MustCompile(`^cannot use (?:value \S+|\w+) as (\w+)$`), "This is not a valid $1."},
	{regexp.MustCompile(`^operation  not found$`), "The query has several operations. Choose one with operationName."},
}

// present gives every error a code and a message that is safe to show. Resolvers' errors and panics
// arrive as faults; anything else is gqlgen's complaint about the request.
func present(ctx context.Context, err error) *gqlerror.Error {
	presented := graphql.DefaultErrorPresenter(ctx, err)
	if known, ok := errors.AsType[*fault.Error](err); ok {
		presented.Message, presented.Extensions = known.Message, withCode(known.Code)
	} else if presented.Extensions["code"] == nil {
		presented.Extensions = withCode(fault.BadInput)
	}
	for _, each := range rewordings {
		presented.Message = each.from.ReplaceAllString(presented.Message, each.to)
	}
	if message := []rune(presented.Message); len(message) > maxMessageLen {
		presented.Message = string(message[:maxMessageLen]) + "…"
	}
	return presented
}

func withCode(code fault.Code) map[string]any { return map[string]any{"code": string(code)} }

func asGraphQL(failure *fault.Error) *gqlerror.Error {
	return &gqlerror.Error{Err: failure, Message: failure.Message, Extensions: withCode(failure.Code)}
}

// Errors returns a failure as gqlgen's transports take it, or nil for nil.
func Errors(failure *fault.Error) gqlerror.List {
	if failure == nil {
		return nil
	}
	return gqlerror.List{asGraphQL(failure)}
}

// WriteError answers with a status and one error, in the shape of a GraphQL response.
func WriteError(w http.ResponseWriter, status int, failure *fault.Error) {
	w.Header()["Content-Type"] = plainJSON
	writeErrors(w, status, Errors(failure))
}

// writeErrors leaves out "data", which the specification reserves for an operation that began.
func writeErrors(w http.ResponseWriter, status int, errs gqlerror.List) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"errors": errs}) // the client may have gone
}

// Outcome is what became of a request, for metrics and logs.
type Outcome struct {
	// Operation is the first root field, which is always a name from the schema, or "".
	Operation string
	// Code is that of the first error, or "".
	Code fault.Code
	// Err is that error with its cause, which the client did not see.
	Err error
}

// FailedWith adds the first of errs, if there is one.
func (o Outcome) FailedWith(errs gqlerror.List) Outcome {
	if len(errs) > 0 {
		code, _ := errs[0].Extensions["code"].(string)
		o.Code, o.Err = fault.Code(code), errs[0]
		if known, ok := errors.AsType[*fault.Error](errs[0]); ok {
			o.Err = known
		}
	}
	return o
}
