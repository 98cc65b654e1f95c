// Package leaderboard switches on a tenant's rankings.
package leaderboard

import "rollcall/rules"

// Plugin returns the leaderboard plugin.
func Plugin() rules.Plugin {
	return rules.Plugin{
		Name:    "leaderboard",
		Summary: "Ranks users by current streak, longest streak and total.",
		New: func(decode func(any) error) (rules.Rule, error) {
			return Rule{}, decode(&Rule{})
		},
	}
}

// Rule has no settings.
type Rule struct{}

// Enable implements rules.Enabler.
func (Rule) Enable(features *rules.Features) { features.Leaderboard = true }
