package model

import (
	"bytes"
	"encoding/json"
	"math/big"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/require"
)

func written(t *testing.T, value graphql.Marshaler) (text string) {
	var out bytes.Buffer
	value.MarshalGQL(&out)
	require.NoError(t, json.Unmarshal(out.Bytes(), &text))
	return text
}

func TestSpellings(t *testing.T) {
	for _, value := range []any{"202701", "2027-01", json.Number("202701"), int64(202701)} {
		month, err := UnmarshalYearMonth(value)
		require.NoError(t, err)
		require.Equal(t, "202701", written(t, MarshalYearMonth(month)))
	}
	for _, value := range []any{"202713", "202700", "2027-1", "20271", "2027-01-01", "", json.Number("202701.0"), 202701.0, true} {
		_, err := UnmarshalYearMonth(value)
		require.Error(t, err, value)
	}
	for _, value := range []any{"2027-02-29", "2027-1-2", "2027-01-02T00:00:00Z", " 2027-01-02", "0000-01-01", int64(20270102)} {
		_, err := UnmarshalDate(value)
		require.Error(t, err, value)
	}
	for _, value := range []any{json.Number("1.0"), json.Number("1e0"), json.Number("-0"), 1.0, true} {
		_, err := UnmarshalID(value)
		require.Error(t, err, value)
	}
	id, err := UnmarshalID(json.Number("92233720368547758080"))
	require.NoError(t, err)
	require.Equal(t, "92233720368547758080", id)
}

// FuzzScalars checks that whatever a scalar accepts is written back as the same value.
func FuzzScalars(f *testing.F) {
	for _, seed := range []string{"2027-01-02", "0001-01-01", "9999-12-31", "202701", "2027-01", "+02701", "1e0", "-7"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if date, err := UnmarshalDate(text); err == nil {
			require.Equal(t, text, written(t, MarshalDate(date)))
		}
		if month, err := UnmarshalYearMonth(text); err == nil {
			require.Equal(t, strings.Replace(text, "-", "", 1), written(t, MarshalYearMonth(month)))
		}
		if id, err := UnmarshalID(json.Number(text)); err == nil {
			number, ok := new(big.Int).SetString(text, 10)
			require.True(t, ok)
			require.Equal(t, number.String(), id)
		}
	})
}
