package tenants

import (
	_ "embed" // for the zone names
	"fmt"
	"path"
	"strings"

	"github.com/agnivade/levenshtein"
)

// zoneNames serves suggestions only: the calendar package decides what is a zone.
//
//go:embed zones.txt
var zoneNames string

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// closest returns the candidate of which word is most likely a misspelling, or "".
func closest(word string, candidates []string, spellings func(string) []string) string {
	fold := func(text string) string { return separators.Replace(strings.ToLower(text)) }
	word = fold(word[:min(len(word), 64)])
	best, least := "", min(len(word)/3, 3)+1
	for _, candidate := range candidates {
		for _, spelling := range spellings(candidate) {
			if distance := levenshtein.ComputeDistance(word, fold(spelling)); distance < least {
				best, least = candidate, distance
			}
		}
	}
	return best
}

// unknown describes a name that is not among the known ones, with the likely fix.
func unknown(kind, name string, known []string) string {
	// In {secret:abc}, the secret is part of the key.
	if before, _, joined := strings.Cut(strings.NewReplacer("=", ":", " ", ":").Replace(name), ":"); joined {
		return fmt.Sprintf("unknown %s that starts with %.40q; write a colon and a space after a key", kind, before)
	}
	message := fmt.Sprintf("unknown %s %.40q; ", kind, name)
	if len(known) == 0 {
		return message + "remove it, since there are none here"
	}
	if guess := closest(name, known, func(key string) []string { return []string{key, key[:min(len(key), max(len(name), 5))]} }); guess != "" {
		return message + fmt.Sprintf("did you mean %q?", guess)
	}
	return message + "use one of " + strings.Join(known, ", ")
}

// closestZone also finds a zone by its city alone, or under the wrong continent.
func closestZone(name string) string {
	return closest(path.Base(name), strings.Fields(zoneNames), func(zone string) []string { return []string{path.Base(zone)} })
}
