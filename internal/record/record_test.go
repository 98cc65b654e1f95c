package record

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"rollcall/calendar"
	"rollcall/internal/store"
	"rollcall/rules"
)

func randomSet(random *rand.Rand) (set calendar.Set) {
	first, density := calendar.Earliest+calendar.Date(random.IntN(30000)), random.Float64()
	for offset := range calendar.Date(random.IntN(700)) {
		if random.Float64() < density {
			set.Add(first + offset)
		}
	}
	return set
}

func sample(seed uint64) (Record, []Receipt) {
	random := rand.New(rand.NewPCG(seed, 0))
	tally := rules.Tally{Current: 3, Longest: 400, Total: 900, StartedOn: 20000}
	receipts := []Receipt{
		{Key: random.Uint64(), Request: random.Uint64(), At: 1798761600, Result: Result{
			Date: 20002, Already: true, Place: 70000, Rewards: []rules.Reward{{Key: "k", Item: "点", Amount: 10}},
			Standing: Standing{tally, "UTC", 20002, true, 1798761601, 1798761602, 2, 1, 3, 7, 20},
			Month:    Sheet{24300, "\x01\x18\x07", NoQuota},
		}},
		{Result: Result{Date: -5000, Refusal: rules.Refusal{Code: "OUTSIDE_WINDOW", Message: "No."}, Month: Sheet{MakeUpsLeft: 2}}},
	}
	return Record{
		Header: store.Header{Version: Version, Stamp: random.Uint64() | 1, Number: 7, Place: 9},
		Facts: rules.Facts{
			Marked: randomSet(random), MadeUp: randomSet(random), Frozen: randomSet(random),
			Excused: randomSet(random), Revoked: randomSet(random),
			Settled: 20001, Freezes: 2, FreezesIssued: true, MakeUpCards: 5, Zone: "Asia/Tokyo", HeldToday: 20002,
			Withheld: rules.Withheld{Freezes: 8, Max: 2},
			Notes:    rules.Notes{{Plugin: "rewards", Key: "s7", Value: -1}},
			Dropped:  rules.Summary{Before: 19000, FirstCheckIn: 18000, Tally: tally},
		},
		PlaceDay: 20002, Receipts: EncodeReceipts(receipts), WrittenMinute: 29979360, OtherStamps: []uint64{1 << 63, 2},
		LiveFrom: 24300, Ranked: Ranked{3, 400, 900, 1798761602}, Due: 1798761603, Announced: 1798761604,
	}, receipts
}

// takeDays removes the sets, whose masks may begin anywhere, and returns their members.
func takeDays(facts *rules.Facts) (days [][]calendar.Date) {
	for _, set := range []*calendar.Set{&facts.Marked, &facts.MadeUp, &facts.Frozen, &facts.Excused, &facts.Revoked} {
		days, *set = append(days, slices.Collect(set.All())), calendar.Set{}
	}
	return days
}

func TestRoundTrip(t *testing.T) {
	for seed := range uint64(200) {
		want, receipts := sample(seed)
		var got Record
		require.NoError(t, got.Decode(want.Encode()))
		require.Equal(t, takeDays(&want.Facts), takeDays(&got.Facts), "seed %d", seed)
		require.Equal(t, want, got)
		decoded, err := got.Receipts.Decode()
		require.NoError(t, err)
		require.Equal(t, receipts, decoded)
	}
}

func TestDamageIsNoticed(t *testing.T) {
	rec, _ := sample(1)
	data := rec.Encode()
	for i := range data {
		require.Error(t, new(Record).Decode(data[:i]), "cut at %d", i)
		damaged := slices.Clone(data)
		damaged[i] ^= 0x40
		filledInByTheStore := store.NumberAt <= i && i < store.HeaderLen
		require.Equal(t, filledInByTheStore, new(Record).Decode(damaged) == nil, "byte %d", i)
	}
	data[0] = Version + 1
	require.ErrorIs(t, new(Record).Decode(data), ErrNewer)
}

// FuzzDecode repairs the checksum, so that the fuzzer gets past it.
func FuzzDecode(f *testing.F) {
	for seed := range uint64(4) {
		rec, _ := sample(seed)
		data := rec.Encode()
		f.Add(data[:len(data)-checksumLen])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) >= store.HeaderLen {
			data = binary.BigEndian.AppendUint32(slices.Clone(data), checksum(data))
		}
		var first, second Record
		if first.Decode(data) != nil {
			return
		}
		require.NoError(t, second.Decode(first.Encode()))
		require.Equal(t, first.Encode(), second.Encode())
		if receipts, err := first.Receipts.Decode(); err == nil {
			again, err := EncodeReceipts(receipts).Decode()
			require.NoError(t, err)
			require.Equal(t, receipts, again)
		}
	})
}
