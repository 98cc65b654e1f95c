// Package builtin lists the plugins that come with Rollcall.
package builtin

import (
	"rollcall/rules"
	"rollcall/rules/freezes"
	"rollcall/rules/leaderboard"
	"rollcall/rules/makeup"
	"rollcall/rules/restdays"
	"rollcall/rules/rewards"
)

// Registry returns a registry of the built-in plugins, followed by the given ones.
func Registry(more ...rules.Plugin) (*rules.Registry, error) {
	plugins := []rules.Plugin{
		makeup.Plugin(), restdays.Plugin(), freezes.Plugin(), rewards.Plugin(), leaderboard.Plugin(),
	}
	registry := &rules.Registry{}
	return registry, registry.Register(append(plugins, more...)...)
}
