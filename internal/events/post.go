package events

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"rollcall/tenants"
)

// postTimeout is how long an endpoint has to answer.
const postTimeout = 10 * time.Second

var client = func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 1024, maxInFlight
	return &http.Client{
		Transport: transport,
		Timeout:   postTimeout,
		// A redirect would take a signed event somewhere that nobody configured.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}()

// The failures that change what happens next. None quotes the URL.
const (
	timedOut   = "no answer in time"
	gone       = "HTTP 410"
	noEndpoint = "the endpoint is not in the config"
)

// post makes one attempt, and returns what went wrong, or "".
func post(ctx context.Context, webhook tenants.Webhook, delivery Delivery) (failure string) {
	request, err := signedRequest(ctx, webhook, delivery)
	if err != nil {
		return "the request could not be built"
	}
	response, err := client.Do(request)
	if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		return timedOut
	}
	if err != nil {
		return "could not connect"
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 4096) // only so that the connection can be used again
	if response.StatusCode/100 != 2 {
		return "HTTP " + strconv.Itoa(response.StatusCode)
	}
	return ""
}

func signedRequest(ctx context.Context, webhook tenants.Webhook, delivery Delivery) (*http.Request, error) {
	signer, err := standardwebhooks.NewWebhookRaw(webhook.Key)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := signer.Sign(delivery.EventID, now, []byte(delivery.Payload))
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, webhook.URL, strings.NewReader(delivery.Payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Rollcall")
	request.Header.Set(standardwebhooks.HeaderWebhookID, delivery.EventID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}
