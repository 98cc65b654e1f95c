package rules

import (
	"fmt"
	"math"

	"rollcall/calendar"
)

// Items that go into the user's balance. Any other item is the tenant's to hand out.
const (
	ItemFreeze     = "freeze"
	ItemMakeUpCard = "makeUpCard"
)

// Limits on what plugins may do to one user. Passing one fails the request.
const (
	MaxNotes   = 256 // remembered keys, for each plugin
	MaxNameLen = 64  // bytes in a key or an item
	MaxAmount  = math.MaxInt32
)

// Reward is something a rule granted.
type Reward struct {
	// Key is the same whenever the same reward is meant, and differs between a user's rewards.
	Key    string `json:"key"`
	Item   string `json:"item"`
	Amount int    `json:"amount"`
}

// Outcome is a check-in or make-up that was accepted, and is about to be committed.
type Outcome struct {
	Attempt       // its User includes the new day
	Before  Tally // the streak without the new day

	rewards []Reward
}

// Grant rewards the user. reason tells this reward from the rule's others for the same day, and
// goes into the reward's ID.
func (o *Outcome) Grant(reason, item string, amount int) {
	if item == "" || len(item) > MaxNameLen || len(reason) > 2*MaxNameLen || amount < 1 || amount > MaxAmount {
		panic(fmt.Sprintf("plugin %s granted %d of %.80q for %.80q", o.plugin, amount, item, reason))
	}
	key := o.plugin + "/" + reason + "/" + o.Date.String()
	if o.Action == MakeUp {
		key += "/" + o.User.Today.String() // a date can be made up again after a revoke
	}
	for _, earlier := range o.rewards {
		if earlier.Key == key {
			panic(fmt.Sprintf("plugin %s granted two rewards for the reason %q", o.plugin, reason))
		}
	}
	o.rewards = append(o.rewards, Reward{key, item, amount})
	o.Adjust(item, amount)
}

// Adjust changes the balance of ItemFreeze or ItemMakeUpCard without announcing a reward.
// A balance stays between 0 and its maximum.
func (o *Outcome) Adjust(item string, amount int) { o.User.adjust(item, amount) }

// Remember keeps a number for this rule and user. Remembering 0 forgets the key.
func (o *Outcome) Remember(key string, value int64) {
	notes := &o.User.facts.Notes
	notes.set(o.plugin, key, value)
	kept := 0
	for _, note := range *notes {
		if note.Plugin == o.plugin {
			kept++
		}
	}
	if kept > MaxNotes || len(key) > MaxNameLen {
		panic(fmt.Sprintf("plugin %s passed the limit of %d keys of %d bytes", o.plugin, MaxNotes, MaxNameLen))
	}
}

// Month returns the month of the day that was filled.
func (o *Outcome) Month() calendar.Month { return o.Date.Month() }
