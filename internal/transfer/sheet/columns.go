package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// role is one of the two columns that are read.
type role struct {
	flag string
	// names are known headers, folded, with the likelier groups first.
	names [][]string
}

var (
	userRole = role{"--user-column", [][]string{
		{"userid", "uid", "用户id", "用户编号"},
		{"memberid", "customerid", "accountid", "playerid", "会员id", "user", "用户"},
		{"username", "member", "customer", "account", "player", "用户名"},
	}}
	dateRole = role{"--date-column", [][]string{
		{"checkindate", "checkedinon", "signdate", "signindate", "签到日期", "打卡日期"},
		{"date", "日期"},
		checkInStamps,
		{"day"},
		rowStamps,
	}}
	// Stamps say when a row was written. For a make-up, that is not the day that it is about.
	checkInStamps = []string{"checkedinat", "checkinat", "checkintime", "signtime", "signintime", "signedat", "签到时间", "打卡时间"}
	rowStamps     = []string{"timestamp", "datetime", "createdat", "createtime", "time", "时间"}
	laterStamp    = regexp.MustCompile(`^(?:last)?(?:update|modif|delete|check(?:ed)?out|更新|修改)`)
	timeName      = regexp.MustCompile(`date|day|ymd|time|日期|时间|(?:ts|at|on)$`)
)

// fold drops what differs between spellings of one header: case, width, spaces and punctuation.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, width.Fold.String(name))
}

// find returns the columns that could be the role's, given a flag's value.
func (r role) find(cells []string, chosen string) []int {
	if number, err := strconv.Atoi(chosen); err == nil {
		if number < 1 || number > len(cells) {
			return nil
		}
		return []int{number - 1}
	}
	groups := r.names
	if chosen != "" {
		groups = [][]string{{fold(chosen)}}
	}
	for _, names := range groups {
		var found []int
		for column, cell := range cells {
			if slices.Contains(names, fold(cell)) {
				found = append(found, column)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

func (r role) unique(header *row, columns []int) error {
	if len(columns) == 1 {
		return nil
	}
	return fmt.Errorf("%s: columns %d (%.40q) and %d (%.40q) could both be meant; choose one with %s", header.where(),
		columns[0]+1, header.cell(columns[0]), columns[1]+1, header.cell(columns[1]), r.flag)
}

// columnsOf returns the columns that could be the user's and the date's, if the row is a header.
func (r *Reader) columnsOf(row *row) (users, dates []int, isHeader bool) {
	users, dates = userRole.find(row.cells, r.UserColumn), dateRole.find(row.cells, r.DateColumn)
	if row.width() == 2 && r.UserColumn == "" && users == nil {
		// Beside other columns, "id" is more often the row's than the user's.
		users = userRole.find(row.cells, "id")
	}
	return users, dates, row.width() >= 2 && users != nil && dates != nil
}

// rivalDates returns the other columns that could hold the day, when the one that was found is only a timestamp.
func (r *Reader) rivalDates(header *row, below []row, found *layout) (columns []int) {
	if r.DateColumn != "" || !slices.Contains(slices.Concat(checkInStamps, rowStamps), fold(found.dateName)) {
		return nil
	}
	for column, cell := range header.cells {
		name := fold(cell)
		if column == found.user || column == found.date || laterStamp.MatchString(name) || slices.Contains(rowStamps, name) {
			continue
		}
		holdsDate := func(each row) bool {
			value := each.cell(column)
			_, notNumber := strconv.ParseFloat(value, 64) // an ID or an amount can pass for 20260314 or a Unix time
			return (notNumber != nil || timeName.MatchString(name)) && r.Dates.couldBe(value)
		}
		if slices.ContainsFunc(below, holdsDate) {
			columns = append(columns, column)
		}
	}
	return columns
}
