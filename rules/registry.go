package rules

import (
	"errors"
	"fmt"
	"slices"
)

// Registry is the list of plugins that a program offers. The zero value is empty.
type Registry struct{ plugins []Plugin }

// Register adds plugins. A tenant's rules run in the order in which they were registered.
func (r *Registry) Register(plugins ...Plugin) error {
	for _, plugin := range plugins {
		if plugin.Name == "" || plugin.New == nil {
			return errors.New("a plugin needs a Name and a New function")
		}
		if _, taken := r.Lookup(plugin.Name); taken {
			return fmt.Errorf("plugin %q is registered twice", plugin.Name)
		}
		r.plugins = append(r.plugins, plugin)
	}
	return nil
}

// Lookup returns the plugin with the given name.
func (r *Registry) Lookup(name string) (Plugin, bool) {
	index := slices.IndexFunc(r.plugins, func(plugin Plugin) bool { return plugin.Name == name })
	if index < 0 {
		return Plugin{}, false
	}
	return r.plugins[index], true
}

// Plugins returns the plugins in the order in which they were registered.
func (r *Registry) Plugins() []Plugin { return slices.Clone(r.plugins) }
