package service

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"rollcall/internal/fault"
	"rollcall/internal/record"
)

// Limits on idempotency keys, which belong to one user.
const (
	keyLifetime = 25 * time.Hour // a day, and room for clocks that differ
	MaxLiveKeys = 1000
	maxKeyLen   = 256
)

// keyedCall is a call that has an idempotency key. nil is one that has none.
type keyedCall struct {
	key, request uint64
}

func newKeyedCall(key *string, operation string, arguments ...int) (*keyedCall, error) {
	if key == nil {
		return nil, nil
	}
	if *key == "" || len(*key) > maxKeyLen {
		return nil, fault.New(fault.BadInput, "An idempotencyKey must have 1 to %d bytes; this one has %d.", maxKeyLen, len(*key))
	}
	request := []byte(operation)
	for _, argument := range arguments {
		request = fmt.Appendf(request, " %d", argument)
	}
	return &keyedCall{digest([]byte(*key)), digest(request)}, nil
}

func digest(text []byte) uint64 {
	sum := sha256.Sum256(text)
	return binary.BigEndian.Uint64(sum[:])
}

// liveReceipts returns the user's receipts that have not expired.
func liveReceipts(d *draft) ([]record.Receipt, error) {
	if d.old.Receipts == "" {
		return nil, nil
	}
	receipts, err := d.old.Receipts.Decode()
	receipts = slices.DeleteFunc(receipts, func(receipt record.Receipt) bool {
		return d.now.Sub(time.Unix(receipt.At, 0)) > keyLifetime
	})
	for i := range receipts {
		if result := &receipts[i].Result; result.Place == 0 && result.Standing.CheckedInToday {
			result.Place = placeOn(&d.old, result.Date)
		}
	}
	return receipts, unreadable(d.user, err)
}

// replay fills in the first result if the key has been used.
func (c *keyedCall) replay(receipts []record.Receipt, result *Result) (replayed bool, err error) {
	if c == nil {
		return false, nil
	}
	index := slices.IndexFunc(receipts, func(receipt record.Receipt) bool { return receipt.Key == c.key })
	switch {
	case index < 0 && len(receipts) >= MaxLiveKeys:
		return false, fault.New(fault.RateLimited, "This user has used %d idempotency keys within a day. Try again later.", MaxLiveKeys)
	case index < 0:
		return false, nil
	case receipts[index].Request != c.request:
		return false, fault.New(fault.KeyReused, "This idempotencyKey was already used for another operation or other arguments.")
	}
	result.Result = receipts[index].Result
	return true, nil
}

func (c *keyedCall) receipt(result *Result, now time.Time) record.Receipt {
	return record.Receipt{Key: c.key, Request: c.request, At: now.Unix(), Result: result.Result}
}
