package rules

import (
	"fmt"
	"time"

	"rollcall/calendar"
)

// Policy is one tenant's clock and rules. Fill it in once; after that it is safe for concurrent use.
type Policy struct {
	Clock         *calendar.Clock
	UserTimezones bool
	// RetentionMonths is how many months, the current one included, keep their days. 0 keeps all.
	RetentionMonths int
	Features        Features

	rules    []named[Rule]
	gates    []named[Gate]
	reactors []named[Reactor]
	shapers  []Shaper
}

type named[T any] struct {
	plugin string
	rule   T
}

// Use builds a plugin's rule from its options and adds it after those already in use.
func (p *Policy) Use(plugin Plugin, decode func(options any) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the plugin panicked: %v", cause)
		}
	}()
	rule, err := plugin.New(decode)
	if err != nil {
		return err
	}
	gate, isGate := rule.(Gate)
	if isGate {
		p.gates = append(p.gates, named[Gate]{plugin.Name, gate})
	}
	reactor, isReactor := rule.(Reactor)
	if isReactor {
		p.reactors = append(p.reactors, named[Reactor]{plugin.Name, reactor})
	}
	shaper, isShaper := rule.(Shaper)
	if isShaper {
		p.shapers = append(p.shapers, shaper)
	}
	enabler, isEnabler := rule.(Enabler)
	if isEnabler {
		enabler.Enable(&p.Features)
	}
	if !isGate && !isReactor && !isShaper && !isEnabler {
		return fmt.Errorf("%T has none of the methods Allow, React, Shape and Enable", rule)
	}
	p.rules = append(p.rules, named[Rule]{plugin.Name, rule})
	return nil
}

// PluginNames returns the plugins in use, in the order in which they run.
func (p *Policy) PluginNames() []string {
	names := make([]string, len(p.rules))
	for i, each := range p.rules {
		names[i] = each.plugin
	}
	return names
}

// Find returns the policy's rule of type T, if it uses one.
func Find[T Rule](p *Policy) (rule T, found bool) {
	for _, each := range p.rules {
		if rule, found = each.rule.(T); found {
			break
		}
	}
	return rule, found
}

// LatestToday returns the furthest date that any of the tenant's users can have reached.
func (p *Policy) LatestToday(now time.Time) calendar.Date {
	if !p.UserTimezones {
		return p.Clock.Date(now)
	}
	const furthestEast = 14 * time.Hour
	return calendar.NewDate(now.UTC().Add(furthestEast - p.Clock.DayStart()).Date())
}

// KeptFrom returns the first day that retention keeps, as of today. It is 0 without retention.
func (p *Policy) KeptFrom(today calendar.Date) calendar.Date {
	if p.RetentionMonths == 0 {
		return 0
	}
	return (today.Month() - calendar.Month(p.RetentionMonths-1)).First()
}
