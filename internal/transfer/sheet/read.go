// Package sheet reads and writes CSV files with a user and a date in each row.
package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"rollcall/calendar"
	"rollcall/internal/transfer/collate"
)

// Reader reads one file once.
type Reader struct {
	// Encoding applies unless the file has a byte-order mark.
	Encoding encoding.Encoding
	// UserColumn and DateColumn are a header's name, a number from 1, or "" for the usual names.
	UserColumn, DateColumn string
	// Where keeps the rows that have, in each column that it names, one of the values named for it.
	Where []Condition
	// AllRows has Read take rows whatever a status column says.
	AllRows bool
	Dates   Dates
	Today   calendar.Date
	// Problem is told of each bad row.
	Problem func(where string, why error)

	Counts Counts
	// Columns names the two that were read.
	Columns string
}

// Counts accounts for every row of a file.
type Counts struct {
	Good, Future, Bad, Blank, Unwanted int
	// Heading is the header, its repeats, the rows above it and the table's frame.
	Heading int
}

// Rows returns the number of rows read.
func (c Counts) Rows() int { return c.Good + c.Future + c.Bad + c.Blank + c.Unwanted + c.Heading }

var (
	errEncoding = errors.New("some bytes do not decode; name the file's encoding with --encoding, " +
		"such as windows-1252, gbk, shift_jis or utf-16le")
	errNoUser = errors.New("the user ID is missing")
)

// Read hands the day of every good row to add.
func (r *Reader) Read(file io.Reader, add collate.Add) error {
	decoded := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(r.Encoding.NewDecoder())), headBytes)
	head, err := decoded.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	var text io.Reader = decoded
	if endsLinesWithCR.Match(head) {
		head, text = crToLF.Bytes(head), transform.NewReader(decoded, crToLF)
	}
	layout, err := r.findLayout(head)
	if err != nil {
		return err
	}
	r.Columns = layout.String()
	filter, err := r.newFilter(&layout)
	if err != nil {
		return err
	}
	for rows := newRows(text, layout.delimiter); ; {
		row, err := rows.next()
		r.Counts.Blank += row.emptyBefore
		if errors.Is(err, io.EOF) {
			if counts := r.Counts; counts.Unwanted > 0 && counts.Good+counts.Future+counts.Bad == 0 {
				return fmt.Errorf("none of %d rows has the values that --where names", counts.Unwanted)
			}
			return nil
		}
		if err == nil {
			err = r.take(&row, &layout, filter, add)
		}
		if err != nil {
			return err
		}
	}
}

// endsLinesWithCR matches Excel's "CSV (Macintosh)", whose cells may still hold LF.
var endsLinesWithCR = regexp.MustCompile(`^[^\r\n]*\r+(?:[^\r\n]|$)`)

var crToLF = runes.Map(func(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
})

func (r *Reader) take(row *row, layout *layout, filter *filter, add collate.Add) error {
	if row.malformed == nil && row.width() == 0 {
		r.Counts.Blank++
		return nil
	}
	if row.malformed == nil && r.hidesRows(row, layout) {
		row.malformed = errors.New("a quote joins what look like separate rows; remove it, or quote the whole cell and double it")
	}
	switch user, date, problem := r.parse(row, layout); {
	case row.first < layout.headerLine && problem == nil:
		r.Counts.Bad++
		r.Problem(row.where(), fmt.Errorf("this looks like a check-in, but lies above the header on line %d; "+
			"move it below, or delete it if it is a title", layout.headerLine))
	case layout.isHeading(row):
		r.Counts.Heading++
	case row.malformed != nil:
		r.Counts.Bad += row.last - row.first + 1 // an open quote takes the rows below with it
		r.Problem(row.where(), row.malformed)
	case !filter.wants(row) && layout.garbled(row) == nil:
		r.Counts.Unwanted++
	case problem != nil:
		r.Counts.Bad++
		r.Problem(row.where(), problem)
	case date > r.Today:
		r.Counts.Future++
		r.Problem(row.where(), fmt.Errorf("%s is after today, %s", date, r.Today))
	default:
		if err := filter.checkStatuses(row); err != nil {
			return err
		}
		r.Counts.Good++
		return add(user, date, 1)
	}
	return nil
}

// hidesRows reports whether the first line of a row and a later one would each be good by itself. In
// a file written without quoting, a note that begins with a quote runs on until another ends with one.
func (r *Reader) hidesRows(joined *row, layout *layout) bool {
	if joined.last == joined.first {
		return false
	}
	anyWidth := *layout
	anyWidth.columns = 0
	isGood := func(line []byte) bool {
		_, _, problem := r.parse(&row{text: line, cells: strings.Split(string(line), string(layout.delimiter))}, &anyWidth)
		return problem == nil
	}
	lines := slices.Collect(bytes.Lines(joined.text))
	return isGood(lines[0]) && slices.ContainsFunc(lines[1:], isGood)
}

func (r *Reader) parse(row *row, layout *layout) (string, calendar.Date, error) {
	if err := layout.garbled(row); err != nil {
		return "", 0, err
	}
	user, err := readID(row.cell(layout.user))
	if err != nil {
		return "", 0, err
	}
	cell := row.cell(layout.date)
	if cell == "" {
		return "", 0, errors.New("the date is missing")
	}
	date, err := r.Dates.Parse(cell)
	return user, date, err
}
