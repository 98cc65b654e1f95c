package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"rollcall/internal/engine"
	"rollcall/internal/fault"
)

const (
	socketProtocol = "graphql-transport-ws"
	initTimeout    = 10 * time.Second
	// maxInitBytes bounds a message from a client that has shown no credential yet.
	maxInitBytes = 32 << 10
)

var (
	endProtocol   = ending{4406, "Use the subprotocol " + socketProtocol + "."}
	endBadMessage = ending{4400, "Send connection_init once and first, and then valid " + socketProtocol + " messages."}
	endNoInit     = ending{4408, "No connection_init came in time."}
	errOrigin     = fault.New(fault.Forbidden, "This origin is not among the allowedOrigins of the tenant in the URL.")
)

func wantsSocket(r *http.Request) bool {
	return strings.EqualFold(first(r.Header, "Upgrade"), "websocket")
}

func (h *Handler) serveSocket(w http.ResponseWriter, r *http.Request, g *gate, id string) {
	h.sockets.Add(1)
	defer h.sockets.Done()
	s := h.newStream(r, g, id)
	defer s.close()
	if !g.allowsSocket(r) {
		refuse(w, errOrigin)
		s.finish(s.begin(), engine.Errors(errOrigin))
		return
	}
	// Accepting here keeps gqlgen from logging each failure, and from offering its older protocol.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{socketProtocol}, InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	socket := &socket{conn, s, time.AfterFunc(initTimeout, func() { s.end(endNoInit) })}
	defer socket.initTimer.Stop()
	defer socket.Close()
	if conn.Subprotocol() != socketProtocol {
		s.cancel(endProtocol)
		return
	}
	context.AfterFunc(s.ctx, func() { _ = socket.Close() }) // gqlgen does so only after connection_init
	transport.Websocket{
		Implementation:   socket,
		InitFunc:         socket.init,
		PongOnlyInterval: keepAliveInterval,
		PayloadReadLimit: new(int64(maxInitBytes)),
	}.Do(w, r.WithContext(s.ctx), s.executor(true))
}

// socket is gqlgen's view of a connection. Unlike gqlgen's own adapter, it bounds the time that a
// write takes and says why it closes.
type socket struct {
	*websocket.Conn
	stream    *stream
	initTimer *time.Timer
}

// init takes each header from the connection_init payload, where browsers must put it, or else from the request.
func (c *socket) init(ctx context.Context, payload transport.InitPayload) (context.Context, *transport.InitPayload, error) {
	c.initTimer.Stop()
	s := c.stream
	value := func(name string) string { return cmp.Or(payloadHeader(payload, name), first(s.header, name)) }
	admitted, refusal := s.gate.admit(value("Authorization"), value(clockHeader))
	if refusal == nil {
		refusal = s.open(admitted)
	}
	if refusal == nil {
		c.SetReadLimit(engine.MaxBodyBytes)
		return ctx, nil, nil
	}
	s.finish(s.begin(), engine.Errors(refusal))
	switch refusal.Code {
	case fault.Unauthenticated:
		s.cancel(endCredential)
	case fault.BadRequest:
		s.cancel(ending{4400, refusal.Message})
	default:
		s.cancel(ending{websocket.StatusTryAgainLater, refusal.Message})
	}
	return ctx, nil, refusal
}

// payloadHeader also looks under "headers", where some clients put them.
func payloadHeader(payload map[string]any, name string) string {
	for key, value := range payload {
		if text, isText := value.(string); isText && strings.EqualFold(key, name) {
			return text
		}
	}
	if nested, found := payload["headers"].(map[string]any); found {
		return payloadHeader(nested, name)
	}
	return ""
}

func (c *socket) Accept(http.ResponseWriter, *http.Request, transport.WebsocketAcceptOptions) (transport.WebsocketConn, error) {
	return c, nil
}

func (c *socket) NextReader() (int, io.Reader, error) {
	kind, message, err := c.Read(context.Background()) // a context that ends would cut off the close frame
	return int(kind), bytes.NewReader(message), err
}

// WriteJSON closes the connection if the client does not take the message in time.
func (c *socket) WriteJSON(message any) error {
	ctx, cancel := context.WithTimeout(context.Background(), streamWriteTimeout)
	defer cancel()
	return wsjson.Write(ctx, c.Conn, message)
}

func (c *socket) WriteClose(int, string) error { return c.Close() }

// Close gives the stream's reason for ending. Without one, the client has gone or broken the protocol.
func (c *socket) Close() error {
	why, known := errors.AsType[ending](context.Cause(c.stream.ctx))
	if !known {
		why = endBadMessage
	}
	return c.Conn.Close(why.code, why.reason)
}
