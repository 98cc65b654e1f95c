package rulestest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"rollcall/rules"
	"rollcall/rules/rulestest"
)

type counter struct{ visits int }

func (c *counter) React(outcome *rules.Outcome) {
	c.visits++
	outcome.Grant("visit", "points", c.visits)
}

type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Fatalf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }

func TestARuleWithHiddenStateFailsItsTest(t *testing.T) {
	plugin := rules.Plugin{Name: "counter", New: func(func(any) error) (rules.Rule, error) { return &counter{}, nil }}
	test := &recorder{TB: t}
	rulestest.New(test, "timezone: UTC\nrules: {counter: {}}", plugin).CheckIn()
	assert.Contains(t, test.failure, "in two ways")
}
