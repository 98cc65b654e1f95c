package collate

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"rollcall/calendar"
)

func many(add Add) error {
	for i := range 10 * chunkItems {
		if err := add(strconv.Itoa(i), 20000, 1); err != nil {
			return err
		}
	}
	return nil
}

func TestEachUserComesOnceInOrderWithAllDays(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	for _, items := range []int{0, 1, 1000, 3 * chunkItems} {
		random := rand.New(rand.NewPCG(1, 2))
		want := map[string][]calendar.Date{}
		var order []string
		err := ByUser(t.Context(), func(add Add) error {
			for range items {
				user, start := strconv.Itoa(random.IntN(2000)), calendar.Date(19000+random.IntN(900))
				want[user] = append(want[user], start, start+63)
				require.NoError(t, add(user, start, 1|1<<63))
			}
			return nil
		}, func(user string, days calendar.Set) error {
			order = append(order, user)
			slices.Sort(want[user])
			require.Equal(t, slices.Compact(want[user]), slices.Collect(days.All()))
			return nil
		})
		require.NoError(t, err)
		assert.Equal(t, slices.Sorted(maps.Keys(want)), order)
	}
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestAFailedReadVisitsNobody(t *testing.T) {
	broken := errors.New("broken")
	err := ByUser(t.Context(),
		func(add Add) error { return errors.Join(add("a", 20000, 1), broken) },
		func(string, calendar.Set) error { return errors.New("visited") })
	assert.ErrorIs(t, err, broken)
}

func TestAFailedVisitStops(t *testing.T) {
	broken, visits := errors.New("broken"), 0
	err := ByUser(t.Context(), many, func(string, calendar.Set) error { visits++; return broken })
	assert.ErrorIs(t, err, broken)
	assert.Equal(t, 1, visits)
}

func TestAnUnusableTemporaryFolderIsNamed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	t.Setenv("TMPDIR", file)
	err := ByUser(t.Context(), many, func(string, calendar.Set) error { return nil })
	assert.ErrorContains(t, err, "TMPDIR")
}
