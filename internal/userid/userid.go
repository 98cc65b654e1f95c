// Package userid says what a user ID may be.
package userid

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rollcall/internal/fault"
)

// MaxLen is the most bytes in a user ID.
const MaxLen = 256

// Check returns an error unless id is 1 to MaxLen bytes of UTF-8 without control characters.
func Check(id string) error {
	switch {
	case id == "" || len(id) > MaxLen:
		return fault.New(fault.BadInput, "A user ID must have 1 to %d bytes; this one has %d.", MaxLen, len(id))
	case strings.ContainsFunc(id, unicode.IsControl):
		return fault.New(fault.BadInput, "A user ID cannot contain control characters.")
	case strings.ContainsRune(id, utf8.RuneError):
		// Decoders put U+FFFD in place of bytes that they cannot read, which would join different IDs.
		return fault.New(fault.BadInput, "A user ID must be valid UTF-8, without U+FFFD.")
	}
	return nil
}
