package tenants

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const (
	minKeyLen        = 16
	maxCredentialLen = 8 << 10
)

var errUnknownCredential = errors.New("the credential is none of the tenant's API keys")

// placeholder is a variable in another tool's syntax, which would be a credential that anyone can guess.
var (
	placeholder    = regexp.MustCompile(`^(\$[A-Za-z_]\w*|\$\(\w+\)|%\w+%|\{\{.*\}\}|<[\w -]+>)$`)
	errPlaceholder = errors.New("this is a placeholder, not a secret; to read a variable, write ${NAME}")
)

type credentials struct {
	keys       [][sha256.Size]byte
	sandboxKey string
	tokens     *verifier // nil without jwt settings
}

// apiKey is written as itself or as its hash.
type apiKey struct {
	hash  [sha256.Size]byte
	plain string
}

func (k *apiKey) UnmarshalText(text []byte) error {
	key := strings.TrimSpace(string(text))
	if scheme, encoded, _ := strings.Cut(key, ":"); strings.EqualFold(scheme, "sha256") {
		hash, err := hex.DecodeString(encoded)
		if err != nil || len(hash) != sha256.Size {
			return errors.New(`sha256: takes 64 hex digits; get them with: printf %s "$KEY" | sha256sum`)
		}
		if copy(k.hash[:], hash); k.hash == sha256.Sum256(nil) {
			return errors.New("this is the hash of an empty key; check that the key was set when you hashed it")
		}
		return nil
	}
	if placeholder.MatchString(key) {
		return errPlaceholder
	}
	if len(key) < minKeyLen || len(key) > maxCredentialLen {
		return fmt.Errorf("the key has %d characters and needs %d to %d; make one with: openssl rand -hex 24", len(key), minKeyLen, maxCredentialLen)
	}
	if !isVisibleASCII(key) {
		return errors.New("a key travels in a header; use ASCII without spaces, and put commas between keys")
	}
	k.hash, k.plain = sha256.Sum256([]byte(key)), key
	return nil
}

func isVisibleASCII(text string) bool {
	return !strings.ContainsFunc(text, func(char rune) bool { return char <= ' ' || char > '~' })
}

func (l *Loader) credentials(r *report, at field, given *settings) (made credentials) {
	for _, key := range given.APIKeys {
		made.keys = append(made.keys, key.hash)
		if given.Sandbox && made.sandboxKey == "" {
			made.sandboxKey = key.plain
		}
	}
	if given.JWT != nil {
		made.tokens = l.verifier(r, at.get("jwt"), *given.JWT)
	} else if len(made.keys) == 0 {
		r.add(at, "there is no credential; add apiKeys or jwt")
	}
	return made
}

// Authenticate returns who holds an API key or token. The error is for logs. It is a *fault.Error
// only when the credential could not be checked.
func (t *Tenant) Authenticate(credential string) (Caller, error) {
	if credential == "" || len(credential) > maxCredentialLen {
		return Caller{}, errors.New("there is no Bearer credential of up to 8 KB")
	}
	var onStack [512]byte
	hash, matches := sha256.Sum256(append(onStack[:0], credential...)), 0
	for i := range t.credentials.keys {
		matches |= subtle.ConstantTimeCompare(hash[:], t.credentials.keys[i][:])
	}
	if matches == 1 {
		return Caller{APIKey: true}, nil
	}
	if t.credentials.tokens == nil || !strings.Contains(credential, ".") {
		return Caller{}, errUnknownCredential
	}
	return t.credentials.tokens.verify(credential, hash)
}

// SandboxKey returns an API key for links to a sandbox tenant. Other tenants keep only hashes.
func (t *Tenant) SandboxKey() string { return t.credentials.sandboxKey }

// sharedCredentials warns of tenants that accept each other's callers.
func sharedCredentials(all []*Tenant) (warnings []string) {
	owners := map[any]*Tenant{}
	for _, tenant := range all {
		var held []any
		for _, key := range tenant.credentials.keys {
			held = append(held, key)
		}
		if tokens := tenant.credentials.tokens; tokens != nil {
			held = append(held, tokens.jwtSettings)
		}
		var other *Tenant
		for _, credential := range held {
			if owner := owners[credential]; owner == nil {
				owners[credential] = tenant
			} else if owner != tenant {
				other = owner
			}
		}
		if other != nil && len(warnings) < maxProblemsShown {
			warnings = append(warnings, fmt.Sprintf("tenants %q and %q accept the same credential; give each its own API keys, and its own JWT secret or audience",
				other.Name, tenant.Name))
		}
	}
	return warnings
}
