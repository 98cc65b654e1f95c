package tenants

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxProblemsShown = 20

// Problem is one fault in a config file. Its message never holds a secret.
type Problem struct {
	Line    int
	Tenant  string // empty outside a tenant
	Message string
}

// ConfigError lists what is wrong with a config file.
type ConfigError struct {
	File     string
	Problems []Problem
}

func (e *ConfigError) Error() string {
	var lines []string
	for _, problem := range e.Problems[:min(len(e.Problems), maxProblemsShown)] {
		place := fmt.Sprintf("%s:%d: ", e.File, problem.Line)
		if problem.Tenant != "" {
			place += fmt.Sprintf("tenant %.64q: ", problem.Tenant)
		}
		lines = append(lines, place+problem.Message)
	}
	if more := len(e.Problems) - maxProblemsShown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// report collects problems, so that one run shows all of them.
type report struct {
	tenant   string // the one being read
	problems []Problem
}

// field is a value in the file, with the path that messages call it by.
type field struct {
	*yaml.Node
	path string
}

func (r *report) add(at field, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if at.path != "" {
		message = at.path + ": " + message
	}
	r.problems = append(r.problems, Problem{max(at.Line, 1), r.tenant, message})
}

// clean runs step, and reports whether it added no problem.
func (r *report) clean(step func()) bool {
	before := len(r.problems)
	step()
	return len(r.problems) == before
}

func (r *report) err(file string) error {
	if len(r.problems) == 0 {
		return nil
	}
	slices.SortStableFunc(r.problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return &ConfigError{file, r.problems}
}

// get returns a mapping's value for key. If there is none, messages point at the mapping.
func (f field) get(key string) field {
	value, _ := f.lookup(key)
	return value
}

func (f field) lookup(key string) (value field, found bool) {
	for name, node := range pairs(f.Node) {
		if name.Value == key {
			return f.child(key, node), true
		}
	}
	return f.child(key, f.Node), false
}

func (f field) child(key string, node *yaml.Node) field {
	if f.path != "" {
		key = f.path + "." + key
	}
	return field{node, key}
}

func (f field) item(index int) field {
	return field{f.Content[index], fmt.Sprintf("%s[%d]", f.path, index)}
}

// at keeps the path and points at another node's line.
func (f field) at(node *yaml.Node) field { return field{node, f.path} }
