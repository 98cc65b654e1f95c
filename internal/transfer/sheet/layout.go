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

// String names the columns by their headers, or by their numbers.
func (l *layout) String() string {
	if l.headerLine == 0 {
		return fmt.Sprintf("columns %d and %d", l.user+1, l.date+1)
	}
	return fmt.Sprintf("columns %.40q and %.40q", l.userName, l.dateName)
}

// isHeading reports whether a row is the header, lies above it, or repeats it, as in joined files.
func (l *layout) isHeading(row *row) bool {
	return row.first <= l.headerLine || row.width() <= l.columns && row.cell(l.date) == l.dateName && row.cell(l.user) == l.userName
}

// findLayout takes the delimiter under which the header comes soonest. Only a file with no header
// is read as two bare columns, since a title such as "Exported,2026-12-31" looks like them.
func (r *Reader) findLayout(head []byte) (layout, error) {
	firstLine, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	switch {
	case len(firstLine) == 0:
		return layout{}, errors.New("the file is empty")
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return layout{}, errors.New("the file is a workbook or is compressed; save it as CSV, or unpack it")
	case bytes.ContainsRune(firstLine, 0):
		return layout{}, errEncoding
	}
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
	if bytes.ContainsRune(firstLine, utf8.RuneError) {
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
	_, userErr := strconv.Atoi(r.UserColumn)
	_, dateErr := strconv.Atoi(r.DateColumn)
	named, top := userErr != nil || dateErr != nil, firstRows(head, delimiter)
	for i := range top {
		row, below := &top[i], top[i+1:]
		users, dates, isHeader := r.columnsOf(row)
		if !isHeader || named && r.headerComesFirst(below, dates[0]) {
			continue
		}
		found := layout{delimiter: delimiter, user: users[0], date: dates[0]}
		if named || isLabel(row.cell(found.date)) {
			found.columns, found.headerLine = len(row.cells), row.first
			found.userName, found.dateName = row.cell(found.user), row.cell(found.date)
		}
		if found.user == found.date {
			return found, row.first, errors.New("--user-column and --date-column name the same column")
		}
		dates = append(dates, r.rivalDates(row, below, &found)...)
		return found, row.first, errors.Join(userRole.unique(row, users), dateRole.unique(row, dates))
	}
	return layout{}, 0, nil
}

func firstRows(head []byte, delimiter rune) (top []row) {
	for rows := newRows(bytes.NewReader(head), delimiter); len(top) < headRows; {
		row, err := rows.next()
		if err != nil {
			break // the head ended, perhaps within a row
		}
		row.cells, row.text = slices.Clone(row.cells), slices.Clone(row.text)
		top = append(top, row)
	}
	return top
}

// headerComesFirst reports whether another header comes before any date. The row above was then a
// title, such as "User:,admin,Date:,2026-12-31".
func (r *Reader) headerComesFirst(below []row, dateColumn int) bool {
	for i := range below {
		if _, _, isHeader := r.columnsOf(&below[i]); isHeader {
			return true
		}
		if strings.ContainsFunc(below[i].cell(dateColumn), unicode.IsDigit) {
			break
		}
	}
	return false
}

// isLabel tells a header from a first row of data, when columns are given by number.
func isLabel(dateCell string) bool {
	return dateCell != "" && !strings.ContainsFunc(dateCell, unicode.IsDigit) && !missingValue.MatchString(dateCell)
}
