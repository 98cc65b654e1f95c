package engine

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"rollcall/internal/fault"
	"rollcall/internal/service"
)

// Header values are shared, to save an allocation for each response.
var (
	plainJSON   = []string{"application/json; charset=utf-8"}
	graphqlJSON = []string{"application/graphql-response+json; charset=utf-8"}
	noStore     = []string{"no-store"}
)

// unbufferedBytes is the size from which net/http sends chunks, unless it is told the length.
const unbufferedBytes = 2048

// Serve answers one GET or POST as the GraphQL over HTTP specification asks. It stands in for
// gqlgen's two transports, which echo bad bodies, use other status codes, and parse and write each
// result a second time.
func (e *Engine) Serve(w http.ResponseWriter, r *http.Request, session *service.Session) (outcome Outcome) {
	// Clients that know this type expect a 400 for a request error; the others, a 200.
	errorStatus, contentType := http.StatusOK, plainJSON
	if prefersGraphQLJSON(r.Header.Get("Accept")) {
		errorStatus, contentType = http.StatusBadRequest, graphqlJSON
	}
	w.Header()["Content-Type"] = contentType
	if r.Method == http.MethodGet {
		w.Header()["Cache-Control"] = noStore
	}
	fail := func(status int, errs ...*gqlerror.Error) Outcome {
		writeErrors(w, status, errs)
		return outcome.FailedWith(errs)
	}

	var params graphql.RawParams
	if refused := readParams(w, r, &params); refused != nil {
		return fail(refused.status, asGraphQL(refused.failure))
	}
	// A change that has begun is finished, whether or not the client waits. The store bounds the time.
	ctx := service.NewContext(context.Background(), session)
	defer func() {
		if cause := recover(); cause != nil {
			outcome = fail(http.StatusInternalServerError, asGraphQL(fault.From(e.PresentRecoveredError(ctx, cause))))
		}
	}()
	known := e.documents.reusable(ctx, &params)
	request, errs := e.open(ctx, known, &params)
	if errs != nil {
		if errs[0].Extensions["code"] == "PERSISTED_QUERY_NOT_FOUND" {
			errorStatus = http.StatusOK // it is one step of the protocol, which clients follow only on a 200
		}
		return fail(errorStatus, errs...)
	}
	outcome.Operation = FirstField(request.Operation.SelectionSet)
	switch kind := request.Operation.Operation; {
	case kind == ast.Subscription:
		return fail(errorStatus, asGraphQL(fault.New(fault.BadRequest, "A subscription needs a WebSocket, or a POST that accepts text/event-stream.")))
	case kind == ast.Mutation && r.Method == http.MethodGet:
		w.Header().Set("Allow", http.MethodPost)
		return fail(http.StatusMethodNotAllowed, asGraphQL(fault.New(fault.BadRequest, "A mutation needs a POST.")))
	}
	respond, ctx := e.DispatchOperation(ctx, request)
	response := respond(ctx)
	known.finished(request)
	writeResponse(w, response)
	return outcome.FailedWith(response.Errors)
}

func prefersGraphQLJSON(accept string) bool {
	modern, plain := strings.Index(accept, "application/graphql-response+json"), strings.Index(accept, "application/json")
	return modern >= 0 && (plain < 0 || modern < plain)
}

// FirstField returns the name of the first field of a validated selection.
func FirstField(selections ast.SelectionSet) string {
	switch first := selections[0].(type) {
	case *ast.InlineFragment:
		return FirstField(first.SelectionSet)
	case *ast.FragmentSpread:
		return FirstField(first.Definition.SelectionSet)
	default:
		return first.(*ast.Field).Name
	}
}

func writeResponse(w http.ResponseWriter, response *graphql.Response) {
	body := newBuffer()
	defer body.release()
	if len(response.Errors) > 0 {
		_ = json.NewEncoder(body).Encode(response) // its data is gqlgen's own JSON
	} else {
		body.WriteString(`{"data":`)
		body.Write(response.Data)
		body.WriteByte('}')
	}
	if body.Len() >= unbufferedBytes {
		w.Header().Set("Content-Length", strconv.Itoa(body.Len()))
	}
	_, _ = w.Write(body.Bytes()) // the client may have gone
}
