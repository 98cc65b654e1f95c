package rulestest

import (
	"crypto/rand"
	"log/slog"
	"strings"

	"rollcall/rules"
	"rollcall/rules/builtin"
	"rollcall/tenants"
)

// Load reads settings as the server would, with the built-in plugins and the given ones. settings is
// what the config file has under one tenant's name, a key a line, without credentials.
func Load(settings string, plugins ...rules.Plugin) (*rules.Policy, error) {
	registry, err := builtin.Registry(plugins...)
	if err != nil {
		return nil, err
	}
	const indent = "\n   "
	text := "tenants:\n  test:" + indent + strings.ReplaceAll(settings, "\n", indent) + indent + "apiKeys: [" + rand.Text() + "]"
	config, err := tenants.NewLoader(registry, slog.New(slog.DiscardHandler)).Parse("settings", []byte(text))
	if err != nil {
		return nil, err
	}
	return config.Tenants()[0].Policy, nil
}
