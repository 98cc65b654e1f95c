package httpapi

import (
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"rollcall/internal/fault"
	"rollcall/tenants"
)

const (
	maxRecentUsers = 100_000
	// userShare keeps a user who sends or reads slowly from holding all of the tenant's places.
	userShare = 8
	// maxQueueTime is how long a request waits for its turn. Waiting slows a flood, where a quick
	// refusal would only invite the next request.
	maxQueueTime = time.Second
)

var (
	errTenantRate = fault.New(fault.RateLimited, "This tenant is sending too many requests. Try again in a second.")
	errUserRate   = fault.New(fault.RateLimited, "This user is sending too many requests. Try again in a second.")
)

// recentUsers holds the allowances of all tenants' most recent users. A user who drops out of it
// has been quiet while all those others were not.
type recentUsers = lru.Cache[tenantUser, *allowance]

type tenantUser struct {
	tenant *tenants.Tenant
	user   string
}

func newRecentUsers() *recentUsers {
	users, _ := lru.New[tenantUser, *allowance](maxRecentUsers) // fails only for a size below 1
	return users
}

// allowance is what a tenant or a user may ask. A nil one has no limits.
type allowance struct {
	rate   *rate.Limiter // nil without a limit
	places chan struct{} // one for each request under way
}

// newAllowance allows a burst of two seconds' worth.
func newAllowance(perSecond, inFlight int) *allowance {
	made := &allowance{places: make(chan struct{}, inFlight)}
	if perSecond > 0 {
		made.rate = rate.NewLimiter(rate.Limit(perSecond), 2*perSecond)
	}
	return made
}

func (a *allowance) allow() bool { return a == nil || a.rate == nil || a.rate.Allow() }

func (a *allowance) enter() bool {
	if a == nil {
		return true
	}
	select {
	case a.places <- struct{}{}:
		return true
	default:
	}
	select {
	case a.places <- struct{}{}:
		return true
	case <-time.After(maxQueueTime):
		return false
	}
}

func (a *allowance) leave() {
	if a != nil {
		<-a.places
	}
}

// quota is the allowances that a request draws on. The user's comes first, so that one user's flood
// does not use up the tenant's.
type quota struct{ user, tenant *allowance }

func (g *gate) quotaOf(caller tenants.Caller) quota {
	if caller.APIKey {
		return quota{nil, g.allowance}
	}
	key, limits := tenantUser{g.tenant, caller.User}, g.tenant.Limits
	user, known := g.users.Get(key)
	if !known {
		user = newAllowance(limits.UserRequestsPerSecond, max(1, limits.InFlight/userShare))
		if earlier, raced, _ := g.users.PeekOrAdd(key, user); raced {
			user = earlier
		}
	}
	return quota{user, g.allowance}
}

func (q quota) checkRate() *fault.Error {
	if !q.user.allow() {
		return errUserRate
	}
	if !q.tenant.allow() {
		return errTenantRate
	}
	return nil
}

// enter takes a place for a request under way. leave gives it back.
func (q quota) enter() *fault.Error {
	if !q.user.enter() {
		return errUserRate
	}
	if !q.tenant.enter() {
		q.user.leave()
		return errTenantRate
	}
	return nil
}

func (q quota) leave() {
	q.tenant.leave()
	q.user.leave()
}

// tally counts what stays open, for a tenant and for each user with a token.
type tally struct {
	what   string
	limits tenants.Limits

	mu     sync.Mutex
	total  int
	byUser map[string]int
}

func (t *tally) take(caller tenants.Caller) *fault.Error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !caller.APIKey && t.byUser[caller.User] >= t.limits.UserSubscriptions {
		return fault.New(fault.RateLimited, "A user may have %d %s open. Close one first.", t.limits.UserSubscriptions, t.what)
	}
	if t.total >= t.limits.Subscriptions {
		return fault.New(fault.RateLimited, "This tenant has too many %s open. Try again later.", t.what)
	}
	t.total++
	t.byUser[caller.User]++
	return nil
}

func (t *tally) release(caller tenants.Caller) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total--
	if t.byUser[caller.User]--; t.byUser[caller.User] == 0 {
		delete(t.byUser, caller.User)
	}
}
