package service

import (
	"rollcall/calendar"
	"rollcall/internal/fault"
)

// Limits on one field's arguments.
const (
	MaxUsers    = 100
	MaxSpanDays = 3660
	MaxPageSize = 100
)

// CheckSpan refuses a span of days that runs backwards or is too long.
func CheckSpan(first, last calendar.Date, maxDays int) error {
	if first > last {
		return fault.New(fault.BadInput, "from (%s) is after to (%s).", first, last)
	}
	if days := int(last-first) + 1; days > maxDays {
		return fault.New(fault.TooLarge, "A span may have at most %d days; this one has %d.", maxDays, days)
	}
	return nil
}

// CheckCount refuses an argument that is not from 1 to most.
func CheckCount(argument string, count, most int) error {
	if count < 1 {
		return fault.New(fault.BadInput, "%s must be at least 1.", argument)
	}
	if count > most {
		return fault.New(fault.TooLarge, "%s may be at most %d.", argument, most)
	}
	return nil
}
