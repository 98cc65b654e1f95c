package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// The header must lie within the first headBytes and headRows of a file.
const (
	headBytes = 256 << 10
	headRows  = 100
)

// layout is where a file keeps its users and dates.
type layout struct {
	delimiter          rune
	user, date         int
	columns            int // 0 if there is no header
	headerLine         int
	userName, dateName string
}

// isHeading reports whether a row is the header, lies above it, or repeats it, as in joined files.
func (l *layout) isHeading(row *row) bool {
	return row.first <= l.headerLine || row.width() <= l.columns && row.cell(l.date) == l.dateName && row.cell(l.user) == l.userName
}

// role is one of the two columns that are read.
type role struct {
	flag string
	// names are known headers, folded, with the likelier groups first.
	names [][]string
}

var (
	userRole = role{"--user-column", [][]string{
		{"userid", "uid", "用户id", "用户编号"},
		{"memberid", "customerid", "accountid", "playerid", "会员id"},
		{"user", "用户"},
		{"username", "member", "customer", "account", "player", "用户名"},
	}}
	dateRole = role{"--date-column", [][]string{
		{"checkindate", "checkedinon", "signdate", "signindate", "签到日期", "打卡日期"},
		{"date", "日期"},
		{"checkedinat", "checkinat", "checkintime", "signtime", "signintime", "signedat", "签到时间", "打卡时间"},
		{"day"},
		{"timestamp", "datetime", "createdat", "createtime", "time", "时间"},
	}}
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

// findLayout takes the delimiter under which the header comes soonest. Only a file with no header
// is read as two bare columns, since a title such as "Exported,2026-12-31" looks like them.
func (r *Reader) findLayout(head []byte) (layout, error) {
	const delimiters = ",;\t|"
	var best layout
	var bestErr error
	bestLine := 0
	for _, delimiter := range delimiters {
		if found, line, err := r.layoutWith(head, delimiter); line > 0 && (bestLine == 0 || line < bestLine) {
			best, bestLine, bestErr = found, line, err
		}
	}
	if bestLine > 0 {
		return best, bestErr
	}
	for _, delimiter := range delimiters {
		if r.UserColumn == "" && r.DateColumn == "" && beginsWithBareRow(head, delimiter) {
			return layout{delimiter: delimiter, date: 1}, nil
		}
	}
	firstLine, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	switch {
	case len(firstLine) == 0:
		return best, errors.New("the file is empty")
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return best, errors.New("the file is a workbook or is compressed; save it as CSV, or unpack it")
	case bytes.ContainsRune(firstLine, utf8.RuneError), bytes.ContainsRune(firstLine, 0):
		return best, errEncoding
	}
	return best, fmt.Errorf("found no header with the columns %q and %q in a file that begins %.100q; "+
		"give their names, or their numbers from 1, with --user-column and --date-column",
		cmp.Or(r.UserColumn, "user_id"), cmp.Or(r.DateColumn, "date"), bytes.TrimSpace(firstLine))
}

func beginsWithBareRow(head []byte, delimiter rune) bool {
	for rows := newRows(bytes.NewReader(head), delimiter); ; {
		if row, err := rows.next(); err != nil || row.width() > 0 {
			return err == nil && row.width() == 2 && dateShape.MatchString(row.cell(1))
		}
	}
}

// layoutWith returns the line that shows the layout, or 0.
func (r *Reader) layoutWith(head []byte, delimiter rune) (layout, int, error) {
	rows := newRows(bytes.NewReader(head), delimiter)
	for range headRows {
		row, err := rows.next()
		if err != nil {
			break
		}
		users, dates := userRole.find(row.cells, r.UserColumn), dateRole.find(row.cells, r.DateColumn)
		if row.width() == 2 && r.UserColumn == "" && users == nil {
			// Beside other columns, "id" is more often the row's than the user's.
			users = userRole.find(row.cells, "id")
		}
		if row.width() < 2 || users == nil || dates == nil {
			continue
		}
		found := layout{delimiter: delimiter, user: users[0], date: dates[0]}
		_, userErr := strconv.Atoi(r.UserColumn)
		_, dateErr := strconv.Atoi(r.DateColumn)
		if userErr != nil || dateErr != nil || isLabel(row.cell(found.date)) {
			found.columns, found.headerLine = len(row.cells), row.first
			found.userName, found.dateName = row.cell(found.user), row.cell(found.date)
		}
		if found.user == found.date {
			return found, row.first, errors.New("--user-column and --date-column name the same column")
		}
		return found, row.first, errors.Join(userRole.unique(&row, users), dateRole.unique(&row, dates))
	}
	return layout{}, 0, nil //nolint:nilerr // the head ended, perhaps within a row
}

// isLabel tells a header from a first row of data, when columns are given by number.
func isLabel(dateCell string) bool {
	return dateCell != "" && !strings.ContainsFunc(dateCell, unicode.IsDigit) && !missingValue.MatchString(dateCell)
}

func (r role) unique(header *row, columns []int) error {
	if len(columns) == 1 {
		return nil
	}
	return fmt.Errorf("%s: columns %d (%.40q) and %d (%.40q) could both be meant; choose one with %s", header.where(),
		columns[0]+1, header.cell(columns[0]), columns[1]+1, header.cell(columns[1]), r.flag)
}
