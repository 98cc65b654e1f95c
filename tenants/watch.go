package tenants

import (
	"bytes"
	"context"
	"errors"
	"os"
	"time"
)

// pollInterval is also how long an edit must stand still before it is read.
const pollInterval = 250 * time.Millisecond

// ErrTryAgain marks a failure to apply a config that is not the config's fault.
var ErrTryAgain = errors.New("will try again")

// Watch calls apply with each valid edit of the file from which current was loaded, until ctx ends.
// A bad edit, or one that apply refuses, is logged and changes nothing.
//
// It compares contents by path, which treats writes in place, renames, swapped symlinks and
// network file systems alike.
func (l *Loader) Watch(ctx context.Context, path string, current *Config, apply func(*Config) error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return // a pipe can be read only once
	}
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	previous, tried, retry := current.text, current.text, false
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		text, err := readFile(path)
		if err != nil {
			text = []byte(err.Error())
		}
		settled, edited := bytes.Equal(text, previous), !bytes.Equal(text, tried)
		if previous = text; !settled || !edited && !retry {
			continue
		}
		if err == nil {
			current, err = l.reload(path, text, current, apply)
		}
		tried, retry = text, errors.Is(err, ErrTryAgain)
		if err != nil && (edited || !retry) && ctx.Err() == nil {
			l.log.Error("config not reloaded; the old one stays in use", "error", err)
		}
	}
}

// reload returns the config that is in use afterwards.
func (l *Loader) reload(path string, text []byte, current *Config, apply func(*Config) error) (*Config, error) {
	next, err := l.Parse(path, text)
	if err != nil {
		return current, err
	}
	for i, tenant := range next.all {
		if old := current.byName[tenant.Name]; old != nil && old.digest == tenant.digest {
			next.all[i], next.byName[old.Name] = old, old
		}
	}
	if err := apply(next); err != nil {
		return current, err
	}
	l.log.Info("config reloaded", "file", path, "tenants", len(next.all))
	return next, nil
}
