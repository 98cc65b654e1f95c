package app

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"rollcall/rules"
)

// versioned ties the plugins that have no Version to this build.
func versioned(plugins []rules.Plugin) []rules.Plugin {
	plugins = slices.Clone(plugins)
	for i := range plugins {
		if plugins[i].Version == "" {
			plugins[i].Version = buildDigest()
		}
	}
	return plugins
}

// buildDigest is random for a program that cannot read itself, which is then ranked again at each start.
var buildDigest = sync.OnceValue(func() string {
	path, _ := os.Executable()
	program, err := os.Open(path)
	if err != nil {
		return rand.Text()
	}
	defer program.Close()
	digest := sha256.New()
	_, _ = io.Copy(digest, program) // part of a file gives another digest too
	return fmt.Sprintf("%x", digest.Sum(nil))
})
