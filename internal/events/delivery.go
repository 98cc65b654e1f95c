package events

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"rollcall/internal/store"
	"rollcall/tenants"
)

// The indexes that hold deliveries, each in order of Delivery.At.
const (
	pendingIndex store.Index = "outbox"
	failedIndex  store.Index = "failed"
)

// Delivery is one event on its way to one endpoint.
type Delivery struct {
	// At is when the next attempt is due or, once Failed, when it was given up on.
	At       time.Time
	Failed   bool
	User     string
	EventID  string
	Endpoint string // EndpointID of the webhook
	Attempts int
	// LastError is safe to show to the tenant.
	LastError string
	Payload   string
}

// Key is the same through all of a delivery's attempts.
func (d Delivery) Key() string { return d.EventID + " " + d.Endpoint }

// EndpointID names a webhook without storing its URL, which may hold a secret.
func EndpointID(webhook tenants.Webhook) string {
	digest := sha256.Sum256([]byte(webhook.URL))
	return hex.EncodeToString(digest[:6])
}

// Queue adds to entries a delivery of each event to each of the tenant's webhooks.
func Queue(entries []store.Entry, tenant *tenants.Tenant, events []Event, now time.Time) ([]store.Entry, error) {
	for _, event := range events {
		payload, err := json.Marshal(event)
		if err != nil {
			return nil, err
		}
		for _, webhook := range tenant.Webhooks {
			entries = append(entries, Delivery{
				At: now, User: event.Data.UserID, EventID: event.ID,
				Endpoint: EndpointID(webhook), Payload: string(payload),
			}.Entry())
		}
	}
	return entries, nil
}

// Entry returns the stored form: the time, then fields with a newline between them.
func (d Delivery) Entry() store.Entry {
	fields := []string{d.User, d.EventID, d.Endpoint, strconv.Itoa(d.Attempts), d.LastError, d.Payload}
	entry := store.Entry{Index: pendingIndex, Value: store.TimePrefix(d.At) + strings.Join(fields, "\n")}
	if d.Failed {
		entry.Index = failedIndex
	}
	return entry
}

// queued is a delivery and where it is stored.
type queued struct {
	Delivery
	partition int
	entry     store.Entry
}

// readQueued makes what it can of a damaged entry, which then has no endpoint and is given up on.
func readQueued(index store.Index, partition int, value string) queued {
	at, rest := store.CutTime(value)
	var fields [6]string
	copy(fields[:], strings.SplitN(rest, "\n", len(fields)))
	attempts, _ := strconv.Atoi(fields[3])
	return queued{
		Delivery{at, index == failedIndex, fields[0], fields[1], fields[2], max(attempts, 0), fields[4], fields[5]},
		partition, store.Entry{Index: index, Value: value},
	}
}

// become returns the move that stores the delivery as it now is, and notes its new entry.
func (q *queued) become() store.Move {
	move := store.Move{Partition: q.partition, From: q.entry, To: q.Entry()}
	q.entry = move.To
	return move
}

func (q *queued) removal() store.Move { return store.Move{Partition: q.partition, From: q.entry} }
