// Package stores opens the store that a --store value names.
package stores

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"path/filepath"
	"regexp"

	"rollcall/internal/store"
	"rollcall/internal/store/boltstore"
	"rollcall/internal/store/redisstore"
)

var (
	redisURL = regexp.MustCompile(`^rediss?(\+\w+)?://`)
	// address also matches a URL with a slip in it, which must not become a file in the working folder.
	address = regexp.MustCompile(`://|^rediss?(\+\w+)?:|^[^/\\]*:\d+(/\d*)?(\?.*)?$|^[^/\\]*:.*@`)
)

// IsEmbedded reports whether a location is the path of a file, rather than an address.
func IsEmbedded(location string) bool {
	return location != "" && (filepath.IsAbs(location) || !address.MatchString(location))
}

// Open opens a file or connects to Redis.
func Open(ctx context.Context, location string, log *slog.Logger) (store.Store, error) {
	if location == "" {
		return nil, errors.New("--store or ROLLCALL_STORE is empty; give a file or a Redis URL")
	}
	if IsEmbedded(location) {
		file, err := boltstore.Open(location)
		if err != nil {
			return nil, err
		}
		return file, nil
	}
	if !redisURL.MatchString(location) {
		return nil, errors.New("a store is a file's path, or a redis://, rediss://, redis+cluster:// or redis+sentinel:// URL")
	}
	server, err := redisstore.Open(ctx, location, log)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", Describe(location), err)
	}
	return server, nil
}

// Describe returns a location without its credentials and options, for logs and messages.
func Describe(location string) string {
	if location == "" || IsEmbedded(location) {
		return location
	}
	parsed, err := url.Parse(location)
	if err != nil || !redisURL.MatchString(location) || redisstore.Misread(parsed) {
		return "the Redis URL"
	}
	return parsed.Scheme + "://" + parsed.Host
}
