package tests

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"rollcall/tests/api"
	"rollcall/tests/model"
)

// scenario is one case of a testdata/*.cases file, whose lines are:
//
//	case NAME        starts a scenario, in a tenant of its own
//	tenant JSON      its settings; the default is UTC with no rules
//	user ID          who acts from here on
//	at INSTANT       sets the clock
//	daily FROM TO    checks in at the tenant's noon on each date, leaving the clock there
//	OPERATION ARGUMENT... FIELD=EXPECTED...
//
// The operations are the mutations, streak, month, and day, which reads one cell. The field error is
// the refusal's code, and must be null unless given; rewards is sorted item:amount pairs.
type scenario struct {
	name     string
	settings map[string]json.RawMessage
	steps    []string
}

func readScenarios(t *testing.T) (all []*scenario) {
	paths, err := filepath.Glob("testdata/*.cases")
	require.NoError(t, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSpace(line)
			switch word, rest, _ := strings.Cut(line, " "); word {
			case "", "#":
			case "case":
				all = append(all, &scenario{name: rest, settings: map[string]json.RawMessage{"timezone": []byte(`"UTC"`)}})
			case "tenant":
				require.NoError(t, json.Unmarshal([]byte(rest), &all[len(all)-1].settings))
			default:
				all[len(all)-1].steps = append(all[len(all)-1].steps, line)
			}
		}
	}
	require.NotEmpty(t, all)
	return all
}

func TestScenarios(t *testing.T) {
	scenarios, settings := readScenarios(t), map[string]string{}
	for i, each := range scenarios {
		for key, value := range each.settings {
			settings[fmt.Sprint("t", i)] += fmt.Sprintf("%s: %s\n", key, value)
		}
	}
	onEachStore(t, func(t *testing.T, location string) {
		server := startTwo(t, location, settings)[0]
		for i, each := range scenarios {
			t.Run(each.name, func(t *testing.T) { each.play(t, api.New(server, fmt.Sprint("t", i))) })
		}
	})
}

func (s *scenario) play(t *testing.T, client api.Client) {
	zone, err := time.LoadLocation(strings.Trim(string(s.settings["timezone"]), `"`))
	require.NoError(t, err)
	user := "42"
	for _, step := range s.steps {
		operation, rest, _ := strings.Cut(step, " ")
		var arguments []string
		want := map[string]string{"error": "null"}
		for word := range strings.FieldsSeq(rest) {
			if field, value, found := strings.Cut(word, "="); found {
				want[field] = value
			} else {
				arguments = append(arguments, word)
			}
		}
		switch operation {
		case "user":
			user = rest
		case "at":
			client.Now, err = time.Parse(time.RFC3339, rest)
			require.NoError(t, err)
		case "daily":
			for day := parseDay(t, arguments[0]); day <= parseDay(t, arguments[1]); day++ {
				client.Now = time.Date(1970, 1, 1+int(day), 12, 0, 0, 0, zone)
				act(t, client, user, api.CheckIn, "")
			}
		default:
			got := perform(t, client, user, operation, arguments)
			for field, value := range want {
				require.Equal(t, value, got[strings.ToLower(field)], "%s in `%s` at %s", field, step, client.Now)
			}
		}
	}
}

// perform returns the fields of an operation's reply, by their names in lower case.
func perform(t *testing.T, client api.Client, user, operation string, arguments []string) map[string]string {
	action := model.Action{Name: operation}
	switch operation {
	case "streak":
		return flatten(t, streak(t, client, user))
	case "month":
		month, err := client.Month(user, arguments[0])
		require.NoError(t, err)
		return flatten(t, month, map[string]int{"length": len(month.Days)})
	case "day":
		day := parseDay(t, arguments[0])
		month, err := client.Month(user, day.Month())
		require.NoError(t, err)
		return flatten(t, month.Days[day.Time().Day()-1])
	case "makeUp", "revoke", "excuse":
		action.Date, action.Last = parseDay(t, arguments[0]), parseDay(t, arguments[len(arguments)-1])
	case "grant":
		action.Freezes, action.Cards = parseInt(t, arguments[0]), parseInt(t, arguments[1])
	case "setTimezone":
		action.Zone = arguments[0]
	}
	payload := act(t, client, user, action, "")
	fields := flatten(t, payload, payload.Streak, map[string]string{"error": payload.Result().Refusal})
	fields["rewards"] = strings.Join(payload.Result().Rewards, ",")
	return fields
}

func flatten(t *testing.T, objects ...any) map[string]string {
	flat := map[string]string{"error": "null"}
	for _, object := range objects {
		text, err := json.Marshal(object)
		require.NoError(t, err)
		var fields map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(text, &fields))
		for name, value := range fields {
			flat[strings.ToLower(name)] = cmp.Or(strings.Trim(string(value), `"`), "null")
		}
	}
	return flat
}

func parseDay(t *testing.T, text string) model.Day {
	midnight, err := time.Parse(time.DateOnly, text)
	require.NoError(t, err)
	return model.DayOf(midnight)
}

func parseInt(t *testing.T, text string) int {
	number, err := strconv.Atoi(text)
	require.NoError(t, err)
	return number
}
