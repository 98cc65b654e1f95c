package bitmaps

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"rollcall/calendar"
	"rollcall/internal/userid"
)

// Pattern says how another application names its keys, such as sign:{user}:{yyyyMM}.
type Pattern struct {
	text              string
	prefix            string // what every key begins with
	key               *regexp.Regexp
	unpadded          *regexp.Regexp // key, with a month of one digit
	user, year, month int            // groups of key; month is -1 for a key a year
}

var (
	// Other braces are literal, so that a pattern can spell out a hash tag.
	placeholder = regexp.MustCompile(`\{(user|(?:yyyy|yy|MM?)(?:[-_./:]?(?:yyyy|yy|MM?))?)\}`)
	field       = regexp.MustCompile(`user|yyyy|yy|MM?|.`)
	fields      = map[string]string{
		"user": `(?P<user>.+)`,
		"yyyy": `(?P<year>\d{4})`, "yy": `(?P<year>\d\d)`,
		"MM": `(?P<month>\d\d)`, "M": `(?P<month>\d\d?)`,
	}
	globSpecial = regexp.MustCompile(`[*?\[\]\\]`)
	errNoMatch  = errors.New("the key does not match the pattern")
)

// ParsePattern reads a pattern that has {user}, a year and, unless there is a key a year, a month.
func ParsePattern(text string) (*Pattern, error) {
	var expression strings.Builder
	literals := placeholder.Split(text, -1)
	expression.WriteString(regexp.QuoteMeta(literals[0]))
	for i, found := range placeholder.FindAllStringSubmatch(text, -1) {
		for _, name := range field.FindAllString(found[1], -1) {
			if group, isField := fields[name]; isField {
				expression.WriteString(group)
			} else {
				expression.WriteString(regexp.QuoteMeta(name))
			}
		}
		expression.WriteString(regexp.QuoteMeta(literals[i+1]))
	}
	source := expression.String()
	key, err := regexp.Compile(`(?s)^` + source + `$`)
	count := func(group string) int { return strings.Count(source, "(?P<"+group+">") }
	if err != nil || count("user") != 1 || count("year") != 1 || count("month") > 1 {
		return nil, fmt.Errorf("the pattern %q needs one {user} and one date, which is {yyyyMM}, {yyyy-MM}, "+
			"{yyyy} and {MM} apart, or {yyyy} alone for a key a year: sign:{user}:{yyyyMM}", text)
	}
	if strings.Contains(text, "M}{user}") || strings.Contains(text, "{user}{M") {
		if strings.Contains(source, fields["M"]) {
			return nil, fmt.Errorf("in the pattern %q, nothing shows where the user ID ends and a month of one or two digits begins", text)
		}
	}
	unpadded := regexp.MustCompile(strings.NewReplacer(fields["MM"], `[1-9]`, fields["yyyy"], `20\d\d`).Replace(key.String()))
	return &Pattern{text, literals[0], key, unpadded, key.SubexpIndex("user"), key.SubexpIndex("year"), key.SubexpIndex("month")}, nil
}

func (p *Pattern) String() string { return p.text }

// Reaches reports whether the pattern might match a key that begins with prefix.
func (p *Pattern) Reaches(prefix string) bool {
	return strings.HasPrefix(prefix, p.prefix) || strings.HasPrefix(p.prefix, prefix)
}

// glob is wider than the pattern, so that keys that nearly match are counted and not overlooked.
func (p *Pattern) glob() string { return globSpecial.ReplaceAllString(p.prefix, `\$0`) + "*" }

// period is the user and the days that one key holds.
type period struct {
	key, user   string
	userAt      int // in key
	first, last calendar.Date
}

// keyOf returns another user's key for the same days.
func (p period) keyOf(user string) string {
	return p.key[:p.userAt] + user + p.key[p.userAt+len(p.user):]
}

func (p *Pattern) match(key string) (period, error) {
	bounds := p.key.FindStringSubmatchIndex(key)
	if bounds == nil && p.unpadded.MatchString(key) {
		return period{}, errors.New("its month has one digit; write M for MM in --pattern, which reads both")
	}
	if bounds == nil {
		return period{}, errNoMatch
	}
	group := func(number int) string { return key[bounds[2*number]:bounds[2*number+1]] }
	year, _ := strconv.Atoi(group(p.year))
	if len(group(p.year)) == 2 {
		year += 2000
	}
	from, to := calendar.NewMonth(year, time.January), calendar.NewMonth(year, time.December)
	if p.month >= 0 {
		month, _ := strconv.Atoi(group(p.month))
		if month < 1 || month > 12 {
			return period{}, fmt.Errorf("there is no month %d", month)
		}
		from = calendar.NewMonth(year, time.Month(month))
		to = from
	}
	found := period{key, group(p.user), bounds[2*p.user], from.First(), to.Last()}
	if !found.first.Storable() || !found.last.Storable() {
		return period{}, fmt.Errorf("the year %d is out of range", year)
	}
	return found, userid.Check(found.user)
}
