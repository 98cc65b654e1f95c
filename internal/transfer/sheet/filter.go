package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// Both match folded text.
var (
	statusName = regexp.MustCompile(`^(?:(?:checkin|sign|signin|attendance|签到|打卡|考勤)?(?:status|result|状态|结果)|` +
		`attendance|delflag|是否(?:签到|打卡|删除)|(?:is|has)?(?:present|absent|attended|checkedin|sign|signed|valid|success|done|completed)|` +
		`(?:is)?(?:deleted?|revoked|cancell?ed)(?:at|time)?)$`)
	checkInStatus = regexp.MustCompile(`^(?:checkedin|checkin|madeup|makeup|present|late|ok|done|success|已?签到|已?补签|正常|迟到|成功)$`)
)

// Condition asks for the rows that have a value in a column, which is a header's name or a number from 1.
type Condition struct{ Column, Value string }

// ParseCondition reads a value of --where.
func ParseCondition(text string) (Condition, error) {
	column, value, found := strings.Cut(text, "=")
	if column = strings.TrimSpace(column); !found || column == "" {
		return Condition{}, fmt.Errorf("--where takes COLUMN=VALUE, such as status=present, not %.60q", text)
	}
	return Condition{column, strings.TrimSpace(value)}, nil
}

// filter picks the rows that are check-ins. A table may also list absences and deleted rows, and
// only its owner knows what a status such as 0 means.
type filter struct {
	wanted   map[int][]string // plain values, by column
	statuses []status
}

// status is a column that may tell check-ins from other rows, with its value in the first good row.
type status struct {
	column      int
	name, first string
	line        int
	isCheckIn   bool // first plainly means one
}

func (r *Reader) newFilter(layout *layout) (*filter, error) {
	f := &filter{wanted: map[int][]string{}}
	for _, condition := range r.Where {
		columns := role{}.find(layout.headers, condition.Column)
		if len(columns) != 1 {
			return nil, fmt.Errorf("--where: %d columns are called %.40q; give one header's name, or its number from 1", len(columns), condition.Column)
		}
		f.wanted[columns[0]] = append(f.wanted[columns[0]], plain(condition.Value))
	}
	for column, name := range layout.headers {
		if !r.AllRows && f.wanted[column] == nil && column != layout.user && column != layout.date && statusName.MatchString(fold(name)) {
			f.statuses = append(f.statuses, status{column: column, name: strings.TrimSpace(name)})
		}
	}
	return f, nil
}

// plain drops a value's width and full stop. Unlike fold, it keeps -1 apart from 1.
func plain(value string) string { return strings.TrimRight(width.Fold.String(value), " .。") }

func meansCheckIn(value string) bool { return checkInStatus.MatchString(fold(value)) }

func (f *filter) wants(row *row) bool {
	for column, values := range f.wanted {
		cell := plain(row.cell(column))
		if !slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, cell) }) {
			return false
		}
	}
	return true
}

func (s *status) agrees(value string) bool {
	return value == s.first || s.isCheckIn && meansCheckIn(value) || strings.EqualFold(plain(value), plain(s.first))
}

// checkStatuses fails once two good rows differ in what their status may mean.
func (f *filter) checkStatuses(row *row) error {
	for i := range f.statuses {
		s := &f.statuses[i]
		switch value := row.cell(s.column); {
		case s.line == 0:
			s.first, s.line, s.isCheckIn = value, row.first, meansCheckIn(value)
		case !s.agrees(value):
			return fmt.Errorf("%.40q is %.40q on line %d and %.40q on line %d, so some rows may not be check-ins; "+
				"name each value that is one with --where '%s=VALUE', or add --all-rows", s.name, s.first, s.line, value, row.first, fold(s.name))
		}
	}
	return nil
}
