package engine

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/goccy/go-json"

	"rollcall/internal/fault"
)

// rejection is a request that is not GraphQL over HTTP.
type rejection struct {
	status  int
	failure *fault.Error
}

func reject(status int, format string, args ...any) *rejection {
	return &rejection{status, fault.New(fault.BadRequest, format, args...)}
}

var bodyTooLarge = &rejection{
	http.StatusRequestEntityTooLarge, fault.New(fault.TooLarge, "The body has more than %d bytes.", MaxBodyBytes),
}

func readParams(w http.ResponseWriter, r *http.Request, params *graphql.RawParams) (refused *rejection) {
	switch r.Method {
	case http.MethodPost:
		body := newBuffer()
		defer body.release()
		refused = readBody(w, r, &body.Buffer, params)
	case http.MethodGet:
		refused = readURL(r, params)
	default:
		w.Header().Set("Allow", "GET, POST")
		return reject(http.StatusMethodNotAllowed, "Use GET or POST.")
	}
	if refused == nil && params.Query == "" && params.Extensions["persistedQuery"] == nil {
		return reject(http.StatusBadRequest, "The request has no query.")
	}
	return refused
}

func readBody(w http.ResponseWriter, r *http.Request, body *bytes.Buffer, params *graphql.RawParams) *rejection {
	if !isJSON(r.Header.Get("Content-Type")) {
		return reject(http.StatusUnsupportedMediaType, "Send the body as JSON in UTF-8, with Content-Type: application/json.")
	}
	if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, MaxBodyBytes)); err != nil {
		if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
			// A client that is cut off while it sends may never see the answer.
			_, _ = io.CopyN(io.Discard, r.Body, 8*MaxBodyBytes)
			return bodyTooLarge
		}
		return reject(http.StatusBadRequest, "The body could not be read.")
	}
	if !decodeJSON(body.Bytes(), params) {
		return reject(http.StatusBadRequest,
			"The body must be one JSON object, with strings for query and operationName, and objects for variables and extensions.")
	}
	return nil
}

// VetBody checks a POST for a transport that would read a body of any size, and echo one that it
// cannot decode. It leaves the body in place to be read again.
func VetBody(w http.ResponseWriter, r *http.Request) *fault.Error {
	var body bytes.Buffer
	if refused := readBody(w, r, &body, &graphql.RawParams{}); refused != nil {
		return refused.failure
	}
	r.Body = io.NopCloser(&body)
	return nil
}

func isJSON(contentType string) bool {
	if contentType == "application/json" {
		return true
	}
	mediaType, options, err := mime.ParseMediaType(contentType)
	return err == nil && mediaType == "application/json" && (options["charset"] == "" || strings.EqualFold(options["charset"], "utf-8"))
}

func readURL(r *http.Request, params *graphql.RawParams) *rejection {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return reject(http.StatusBadRequest, "The URL's parameters are malformed.")
	}
	params.Query, params.OperationName = values.Get("query"), values.Get("operationName")
	for name, object := range map[string]*map[string]any{"variables": &params.Variables, "extensions": &params.Extensions} {
		if text := values.Get(name); text != "" && !decodeJSON([]byte(text), object) {
			return reject(http.StatusBadRequest, "The parameter %s must be a JSON object.", name)
		}
	}
	return nil
}

// decodeJSON keeps numbers as they were written, since an ID may be one that no float can hold.
func decodeJSON(data []byte, into any) bool {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var more any
	return decoder.Decode(into) == nil && errors.Is(decoder.Decode(&more), io.EOF)
}
