package dump

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"rollcall/calendar"
	"rollcall/internal/events"
	"rollcall/internal/record"
	"rollcall/rules"
)

var (
	day = calendar.NewDate(2026, 3, 14)
	now = time.Date(2026, 3, 14, 9, 30, 0, 0, time.UTC)

	sampleDelivery = events.Delivery{
		At: now.Add(time.Millisecond), Failed: true, User: "007", EventID: "evt_1", Endpoint: "0a1b2c3d4e5f",
		Attempts: 12, LastError: "status 500", Payload: `{"type":"checked_in","data":{"userId":"007"}}`,
	}
)

func fullReceipt() record.Receipt {
	return record.Receipt{Key: 1<<64 - 1, Request: 2, At: now.Unix(), Result: record.Result{
		Date: day, Already: true, Place: 3,
		Refusal: rules.Refusal{Code: "CLOSED", Message: "We open at nine."},
		Rewards: []rules.Reward{{Key: "rewards/daily/2026-03-14", Item: "points", Amount: 10}},
		Standing: record.Standing{
			Tally: rules.Tally{Current: 4, Longest: 5, Total: 6, StartedOn: day - 3}, Today: day, Zone: "Europe/Berlin", CheckedInToday: true,
			NextDayAt: now.Unix() + 100, ExpiresAt: now.Unix() + 200, Freezes: 1, MakeUpCards: 2, MonthCount: 3,
			StreakGoal: 7, MonthGoal: 20,
		},
		Month: record.Sheet{Month: day.Month(), Days: record.Cells(statusBytes), MakeUpsLeft: -1},
	}}
}

// fullRecord sets everything that a dump carries.
func fullRecord() *record.Record {
	rec := &record.Record{
		Facts: rules.Facts{
			Marked: calendar.SetOf(day-15, day-14, day-13, day-2, day-1, day), MadeUp: calendar.SetOf(day - 2),
			Frozen: calendar.SetOf(day - 3), Excused: calendar.SetOf(day+17, day+18), Revoked: calendar.SetOf(day - 5),
			Settled: day - 1, Freezes: 2, FreezesIssued: true, MakeUpCards: 3, Zone: "Europe/Berlin", HeldToday: day,
			Withheld: rules.Withheld{Freezes: 8, Max: 2},
			Notes:    rules.Notes{{Plugin: "rewards", Key: "streak/7", Value: -1 << 62}},
			Dropped: rules.Summary{
				Before: day - 41, FirstCheckIn: day - 400, Tally: rules.Tally{Current: 2, Longest: 30, Total: 200, StartedOn: day - 43},
			},
		},
		PlaceDay: day, Announced: now.Unix(), Receipts: record.EncodeReceipts([]record.Receipt{fullReceipt()}),
	}
	rec.Place = 7
	return rec
}

func zeroFields(value reflect.Value) (names []string) {
	for field, each := range value.Fields() {
		switch {
		case each.IsZero():
			names = append(names, field.Name)
		case each.Kind() == reflect.Struct && field.Type != reflect.TypeFor[calendar.Set]():
			names = append(names, zeroFields(each)...)
		}
	}
	return names
}

func TestANewRecordFieldIsNotForgotten(t *testing.T) {
	rebuiltByAStore := []string{"Version", "Stamp", "Number", "WrittenMinute", "OtherStamps", "LiveFrom", "Ranked", "Due"}
	assert.ElementsMatch(t, rebuiltByAStore, zeroFields(reflect.ValueOf(*fullRecord())))
	assert.Empty(t, zeroFields(reflect.ValueOf(fullReceipt())))
	assert.Subset(t, []string{"loc"}, zeroFields(reflect.ValueOf(sampleDelivery)))
}

type contents struct {
	users      map[string][]byte // encoded records
	unreadable []string
	deliveries []events.Delivery
}

func read(text string) (contents, error) {
	got := contents{users: map[string][]byte{}}
	_, err := Read(strings.NewReader(text), Visitor{
		Header:     func(Header) {},
		User:       func(id string, rec *record.Record) error { got.users[id] = rec.Encode(); return nil },
		Unreadable: func(id, _ string) { got.unreadable = append(got.unreadable, id) },
		Delivery:   func(d events.Delivery) { got.deliveries = append(got.deliveries, d) },
	})
	return got, err
}

func written(t testing.TB, fill func(*Writer) error) string {
	var out bytes.Buffer
	w, err := NewWriter(&out, "shop", now)
	require.NoError(t, errors.Join(err, fill(w), w.Finish()))
	return out.String()
}

func sample(t testing.TB) string {
	return written(t, func(w *Writer) error {
		return errors.Join(w.User("007", fullRecord()), w.Unreadable("8", record.ErrCorrupt),
			w.User(`张 "<三>"`, &record.Record{}), w.Delivery(sampleDelivery))
	})
}

// The file is never regenerated: a later format gets a file of its own.
func TestVersion1KeepsItsMeaning(t *testing.T) {
	file, err := os.ReadFile("testdata/v1.jsonl")
	require.NoError(t, err)
	text := string(file)
	assert.Equal(t, text, sample(t))

	powerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	require.NoError(t, err)
	for _, saved := range []string{text, "\ufeff" + text, text + "\n\n", strings.TrimSpace(text), powerShell} {
		got, err := read(saved)
		require.NoError(t, err)
		assert.Equal(t, contents{
			users:      map[string][]byte{"007": fullRecord().Encode(), `张 "<三>"`: new(record.Record).Encode()},
			unreadable: []string{"8"}, deliveries: []events.Delivery{sampleDelivery},
		}, got)
	}
}

func TestTheDocumentedDumpIsValid(t *testing.T) {
	page, err := os.ReadFile("../../../docs/migration.md")
	require.NoError(t, err)
	_, example, _ := strings.Cut(string(page), "```jsonl")
	example, _, _ = strings.Cut(example, "```")
	got, err := read(example)
	require.NoError(t, err)
	assert.Contains(t, got.users, "007")
}

func TestEveryTruncationAndChangedByteIsNoticed(t *testing.T) {
	text := strings.TrimSpace(sample(t))
	for at := range len(text) {
		_, err := read(text[:at])
		require.Error(t, err, "cut at %d", at)
		_, err = read(text[:at] + string([]byte{text[at] ^ 1}) + text[at+1:])
		require.Error(t, err, "changed at %d", at)
	}
}

func TestDamageIsNamed(t *testing.T) {
	text := sample(t)
	lines := strings.SplitAfter(text, "\n")
	for damaged, want := range map[string]string{
		"":                                     "empty",
		"user,date\n":                          "not a Rollcall dump",
		strings.Join(lines[:3], ""):            "truncated: it ends at line 3",
		lines[0] + lines[1][:40]:               "line 2 of the dump: it is truncated",
		text + text:                            "more after the trailer",
		lines[0] + lines[1] + lines[1]:         "repeated or out of order",
		strings.Replace(text, lines[1], "", 1): "lines were lost",
		strings.Replace(text, `"version":1`, `"version":2,"x":1`, 1):    "upgrade Rollcall",
		strings.Replace(text, `"makeUpCards":3`, `"makeUpCards":4`, 1):  "checksum",
		strings.Replace(text, `"makeUpCards":3`, `"makeUpCards":-3`, 1): "out of range",
		strings.Replace(text, `"makeUpCards":3`, `"cards":3`, 1):        `unknown field "cards"`,
		strings.Replace(text, `"27-28"`, `"27-29"`, 1):                  "not a day or a range of days in 2026-02",
		lines[0] + strings.Repeat(" ", maxLineBytes):                    "line 2 is longer",
	} {
		_, err := read(damaged)
		assert.ErrorContains(t, err, want)
	}
}

func TestDaysSurviveTheirText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var set, back calendar.Set
		for range random.IntN(20) {
			first := day + calendar.Date(random.IntN(800))
			set.AddRange(first, first+calendar.Date(random.IntN(1+random.IntN(70))))
		}
		require.NoError(t, daysOf(set).addTo(&back))
		require.Equal(t, slices.Collect(set.All()), slices.Collect(back.All()))
	}
}
