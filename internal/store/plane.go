package store

import (
	"strings"

	"rollcall/calendar"
)

// Plane names one activity bitmap.
type Plane int32

// DayPlane is the users who checked in on a day.
func DayPlane(day calendar.Date) Plane { return Plane(day) }

// JoinedPlane is the users whose first check-in fell in a month. With the day planes, it gives each
// day's new users for a thirtieth of the space.
func JoinedPlane(month calendar.Month) Plane { return -Plane(month) }

// String returns the name that stores keep the plane under.
func (p Plane) String() string {
	if p < 0 {
		return "joined-" + calendar.Month(-p).String()
	}
	return "day-" + calendar.Date(p).String()
}

// PlaneMonth returns the month that a plane's name falls in.
func PlaneMonth(name string) (calendar.Month, bool) {
	if text, ok := strings.CutPrefix(name, "day-"); ok {
		day, err := calendar.ParseDate(text)
		return day.Month(), err == nil
	}
	text, ok := strings.CutPrefix(name, "joined-")
	month, err := calendar.ParseMonth(text)
	return month, ok && err == nil
}

// BitAt returns where a bit lies in a bitmap, in Redis's order.
func BitAt(offset uint32) (index int, mask byte) { return int(offset / 8), 0x80 >> (offset % 8) }
