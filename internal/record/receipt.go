package record

import (
	"rollcall/calendar"
	"rollcall/rules"
)

// Receipts is the encoded list of a user's receipts.
type Receipts string

// Receipt is the first result of a call that had an idempotency key.
type Receipt struct {
	Key     uint64 // a digest of the key
	Request uint64 // a digest of the operation and its arguments
	At      int64
	Result  Result
}

// Result is what a change tells its caller.
type Result struct {
	Date     calendar.Date // of the check-in or make-up
	Already  bool
	Refusal  rules.Refusal // its Code is empty if there was none
	Rewards  []rules.Reward
	Standing Standing
	Month    Sheet
	// Place is 0 in the receipt of a new check-in, since the store issues it. It is then the
	// record's own, and is copied here before the record gets another.
	Place uint32
}

// Standing is a user's streak and balances at one instant.
type Standing struct {
	rules.Tally
	Zone                 string
	Today                calendar.Date
	CheckedInToday       bool
	NextDayAt, ExpiresAt int64
	Freezes, MakeUpCards int
	MonthCount           int // the days filled in the month of Today
	// StreakGoal and MonthGoal are the days of the next milestones that will pay, or 0.
	StreakGoal, MonthGoal int
}

// Sheet is one month of a user's calendar at one instant.
type Sheet struct {
	Month       calendar.Month
	Days        Cells
	MakeUpsLeft int // or NoQuota
}

// NoQuota is the MakeUpsLeft of a tenant that sets no limit.
const NoQuota = -1

// Cells is consecutive days of a calendar, a Cell each.
type Cells string

const canMakeUpBit = 0x10

// Cell packs a day's status, and whether it could be made up.
func Cell(status rules.Status, canMakeUp bool) byte {
	if canMakeUp {
		return byte(status) | canMakeUpBit
	}
	return byte(status)
}

// At unpacks the day at an index.
func (c Cells) At(index int) (status rules.Status, canMakeUp bool) {
	return min(rules.Status(c[index]&^canMakeUpBit), rules.Missed), c[index]&canMakeUpBit != 0
}

// EncodeReceipts returns the stored form of a list.
func EncodeReceipts(receipts []Receipt) Receipts {
	var c codec
	for i := range receipts {
		receipts[i].layout(&c)
	}
	return Receipts(c.data)
}

// Decode returns the list.
func (r Receipts) Decode() ([]Receipt, error) {
	var receipts []Receipt
	c := codec{data: []byte(r), reading: true}
	for len(c.data) > 0 {
		receipts = append(receipts, Receipt{})
		receipts[len(receipts)-1].layout(&c)
	}
	if c.failed {
		return nil, ErrCorrupt
	}
	return receipts, nil
}

func (r *Receipt) layout(c *codec) {
	number(c, &r.Key)
	number(c, &r.Request)
	number(c, &r.At)

	result := &r.Result
	day := uint32(result.Date) // a refused make-up may name any date
	number(c, &day)
	result.Date = calendar.Date(day)
	c.flag(&result.Already)
	number(c, &result.Place)
	c.text(&result.Refusal.Code)
	c.text(&result.Refusal.Message)
	for i := range list(c, &result.Rewards) {
		reward := &result.Rewards[i]
		c.text(&reward.Key)
		c.text(&reward.Item)
		c.count(&reward.Amount)
	}

	standing := &result.Standing
	c.tally(&standing.Tally)
	c.text(&standing.Zone)
	c.date(&standing.Today)
	c.flag(&standing.CheckedInToday)
	number(c, &standing.NextDayAt)
	number(c, &standing.ExpiresAt)
	c.count(&standing.Freezes)
	c.count(&standing.MakeUpCards)
	c.count(&standing.MonthCount)
	c.count(&standing.StreakGoal)
	c.count(&standing.MonthGoal)

	number(c, &result.Month.Month)
	c.text((*string)(&result.Month.Days))
	quota := result.Month.MakeUpsLeft + 1
	number(c, &quota)
	result.Month.MakeUpsLeft = quota - 1
}
