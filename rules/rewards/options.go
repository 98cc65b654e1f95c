package rewards

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"rollcall/rules"
)

const (
	pluginName    = "rewards"
	maxMilestones = 100
)

// Plugin returns the rewards plugin.
func Plugin() rules.Plugin {
	return rules.Plugin{
		Name:    pluginName,
		Summary: "Pays for check-ins. The items freeze and makeUpCard go into the user's balance.",
		Options: []rules.Option{
			{Name: "daily", Default: "none", Help: "{item, amounts, then: repeat or hold}: pays each check-in by the streak's length"},
			{Name: "streak", Default: "none", Help: "a list of {days, item, amount}: pays when a streak reaches that length"},
			{Name: "monthly", Default: "none", Help: "a list of {days, item, amount}: pays when a month reaches that count"},
		},
		New: func(decode func(any) error) (rules.Rule, error) {
			rule := &Rule{}
			if err := decode(rule); err != nil {
				return nil, err
			}
			return rule, rule.prepare()
		},
	}
}

// Rule is one tenant's rewards. Its milestones are in order of days.
type Rule struct {
	Daily   *Ladder     `yaml:"daily"`
	Streak  []Milestone `yaml:"streak"`
	Monthly []Milestone `yaml:"monthly"`
}

// Ladder pays each check-in by the streak's length.
type Ladder struct {
	Item    string `yaml:"item"`
	Amounts []int  `yaml:"amounts"`
	Then    string `yaml:"then"` // "repeat", the default, or "hold"
}

// Milestone pays when a streak or a month's count reaches Days.
type Milestone struct {
	Days   int    `yaml:"days"`
	Item   string `yaml:"item"`
	Amount int    `yaml:"amount"`
}

func (r *Rule) prepare() error {
	if r.Daily == nil && len(r.Streak)+len(r.Monthly) == 0 {
		return errors.New("give at least one of daily, streak and monthly")
	}
	if r.Daily != nil {
		if err := r.Daily.validate(); err != nil {
			return fmt.Errorf("daily: %w", err)
		}
	}
	if err := prepareMilestones(r.Streak, 100*366); err != nil {
		return fmt.Errorf("streak: %w", err)
	}
	if err := prepareMilestones(r.Monthly, 31); err != nil {
		return fmt.Errorf("monthly: %w", err)
	}
	return nil
}

func (l *Ladder) validate() error {
	switch {
	case l.Then != "" && l.Then != "repeat" && l.Then != "hold":
		return fmt.Errorf("then is %q; use repeat or hold", l.Then)
	case len(l.Amounts) == 0 || slices.Min(l.Amounts) < 0:
		return errors.New("amounts must list what each day of a streak pays, such as [10, 20, 30]")
	}
	return validatePrize(l.Item, slices.Max(l.Amounts))
}

func prepareMilestones(milestones []Milestone, maxDays int) error {
	if len(milestones) > maxMilestones {
		return fmt.Errorf("there are more than %d entries", maxMilestones)
	}
	slices.SortStableFunc(milestones, func(a, b Milestone) int { return cmp.Compare(a.Days, b.Days) })
	for i, each := range milestones {
		if each.Days < 1 || each.Days > maxDays {
			return fmt.Errorf("days is %d; set it from 1 to %d", each.Days, maxDays)
		}
		if err := validatePrize(each.Item, each.Amount); err != nil {
			return fmt.Errorf("the entry for %d days: %w", each.Days, err)
		}
		twin := func(other Milestone) bool { return other.Days == each.Days && other.Item == each.Item }
		if slices.ContainsFunc(milestones[:i], twin) {
			return fmt.Errorf("two entries pay %s at %d days; join them", each.Item, each.Days)
		}
	}
	return nil
}

func validatePrize(item string, amount int) error {
	if item == "" || len(item) > rules.MaxNameLen {
		return fmt.Errorf("item must name what is paid, in at most %d bytes", rules.MaxNameLen)
	}
	if amount < 1 || amount > rules.MaxAmount {
		return fmt.Errorf("an amount is %d; set it from 1 to %d", amount, rules.MaxAmount)
	}
	return nil
}
