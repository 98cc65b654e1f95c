package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"rollcall/rules/rulestest"
)

const shop = `
timezone: Europe/Berlin
rules:
  openingHours: {opens: 9, closes: 18}
  makeUp: {windowDays: 7}
`

func TestCheckInsOnlyWhileOpen(t *testing.T) {
	user := rulestest.New(t, shop, plugin)
	assert.Equal(t, "CLOSED", user.At("2027-01-04 08:59").CheckIn().Refusal)
	assert.Empty(t, user.At("2027-01-04 09:00").CheckIn().Refusal)
	assert.Empty(t, user.At("2027-01-05 17:59").CheckIn().Refusal)
	assert.Equal(t, "CLOSED", user.At("2027-01-06 18:00").CheckIn().Refusal)
	assert.Equal(t, 2, user.View().Current)
}

func TestFridaysPayDouble(t *testing.T) {
	user := rulestest.New(t, shop, plugin)
	assert.Equal(t, 10, user.At("2027-01-07 12:00").CheckIn().Paid("points"))
	assert.Equal(t, 20, user.At("2027-01-08 12:00").CheckIn().Paid("points"))
	assert.Zero(t, user.CheckIn().Paid("points"), "a repeat")
}

func TestMakeUpsPassAtNightAndPayNothing(t *testing.T) {
	user := rulestest.New(t, shop, plugin).At("2027-01-09 23:00")
	assert.Equal(t, rulestest.Result{}, user.MakeUp("2027-01-08"))
	assert.Equal(t, 1, user.View().Current)
}

func TestRefusedSettings(t *testing.T) {
	for options, problem := range map[string]string{
		"{opens: 18, closes: 9}":            "opens first",
		"{closes: 9}":                       "set opens",
		"{opens: 9, closes: 18, points: 0}": "set points",
		"{opens: 9, closed: 18}":            "closed",
	} {
		_, err := rulestest.Load("timezone: UTC\nrules: {openingHours: "+options+"}", plugin)
		assert.ErrorContains(t, err, problem)
	}
}
