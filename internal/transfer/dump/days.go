package dump

import (
	"fmt"
	"strconv"
	"strings"

	"rollcall/calendar"
)

// days is a set of dates by month: {"2026-03": "1-5,7,30-31"}.
type days map[string]string

func daysOf(set calendar.Set) days {
	var months days
	var list []byte
	for next, found := set.First(); found; {
		month := next.Month()
		list = list[:0]
		for rest := set.In(month); rest != 0; {
			first := rest.First()
			last := first + (^(rest >> first)).First() - 1
			list = strconv.AppendInt(append(list, ','), int64(first+1), 10)
			if last > first {
				list = strconv.AppendInt(append(list, '-'), int64(last+1), 10)
			}
			rest &^= calendar.Between(0, first, last)
		}
		if months == nil {
			months = days{}
		}
		months[monthName(month)] = string(list[1:])
		next, found = set.Next(month.Last() + 1)
	}
	return months
}

func monthName(month calendar.Month) string { return month.First().String()[:len("2006-01")] }

func (d days) addTo(set *calendar.Set) error {
	for name, list := range d {
		month, err := calendar.ParseMonth(name)
		if err != nil {
			return err
		}
		start, length := month.First(), month.Len()
		if !start.Storable() {
			return fmt.Errorf("the month %s is out of range", name)
		}
		var mask calendar.Mask
		for run := range strings.SplitSeq(list, ",") {
			from, to, isRange := strings.Cut(run, "-")
			if !isRange {
				to = from
			}
			first, firstErr := strconv.Atoi(from)
			last, lastErr := strconv.Atoi(to)
			if firstErr != nil || lastErr != nil || first < 1 || last < first || last > length {
				return fmt.Errorf("%.40q is not a day or a range of days in %s", run, name)
			}
			mask |= calendar.Between(1, calendar.Date(first), calendar.Date(last))
		}
		set.AddMask(start, mask)
	}
	return nil
}
