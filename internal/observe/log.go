// Package observe reports what the server does, as logs, metrics and traces.
package observe

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

// Each message may appear logBurst times at once, and then once every logInterval.
const (
	logBurst    = 20
	logInterval = 5 * time.Second
)

// NewLogger returns a logger that thins out a repeated message, unless its level is debug.
func NewLogger(out io.Writer, format, level string) (*slog.Logger, error) {
	var least slog.Level
	if err := least.UnmarshalText([]byte(level)); err != nil {
		return nil, fmt.Errorf("%q is not a log level; use debug, info, warn or error", level)
	}
	var handler slog.Handler
	switch options := (&slog.HandlerOptions{Level: least}); format {
	case "text":
		handler = slog.NewTextHandler(out, options)
	case "json":
		handler = slog.NewJSONHandler(out, options)
	default:
		return nil, fmt.Errorf("%q is not a log format; use text or json", format)
	}
	if least > slog.LevelDebug {
		messages, _ := lru.New[string, *repeats](256) // fails only for a size below 1
		handler = throttled{handler, &sync.Mutex{}, messages}
	}
	return slog.New(handler), nil
}

type throttled struct {
	slog.Handler
	mu       *sync.Mutex
	messages *lru.Cache[string, *repeats]
}

type repeats struct {
	limiter    *rate.Limiter
	suppressed int
}

func (t throttled) Handle(ctx context.Context, record slog.Record) error {
	suppressed, allowed := t.admit(record)
	if !allowed {
		return nil
	}
	if suppressed > 0 {
		record = record.Clone()
		record.AddAttrs(slog.Int("suppressed", suppressed))
	}
	return t.Handler.Handle(ctx, record)
}

func (t throttled) admit(record slog.Record) (suppressed int, allowed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	seen, known := t.messages.Get(record.Message)
	if !known {
		seen = &repeats{limiter: rate.NewLimiter(rate.Every(logInterval), logBurst)}
		t.messages.Add(record.Message, seen)
	}
	if !seen.limiter.AllowN(record.Time, 1) {
		seen.suppressed++
		return 0, false
	}
	suppressed, seen.suppressed = seen.suppressed, 0
	return suppressed, true
}

func (t throttled) WithAttrs(attrs []slog.Attr) slog.Handler {
	return throttled{t.Handler.WithAttrs(attrs), t.mu, t.messages}
}

func (t throttled) WithGroup(name string) slog.Handler {
	return throttled{t.Handler.WithGroup(name), t.mu, t.messages}
}
