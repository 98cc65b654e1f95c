package tenants

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Aliases can make a small file expand without end.
const (
	maxNodes = 2_000_000
	maxDepth = 32
)

var (
	syntaxError = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)
	variable    = regexp.MustCompile(`\$\$\{|\$\{[^}]*\}?`)
	wellFormed  = regexp.MustCompile(`^\$\{([A-Za-z_]\w*)\}$`)
)

// parseYAML returns the root of the file's one document, or nil.
func (r *report) parseYAML(text []byte) (root *yaml.Node) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			r.addSyntaxError(err, text)
			return nil
		case isNull(document.Content[0]):
		case root != nil:
			r.add(field{Node: &document}, "a second YAML document starts here; remove the --- and keep all tenants under one tenants key")
			return nil
		default:
			root = document.Content[0]
		}
	}
}

func (r *report) addSyntaxError(err error, text []byte) {
	at, cause := field{Node: &yaml.Node{}}, err.Error()
	if match := syntaxError.FindStringSubmatch(cause); match != nil {
		at.Line, _ = strconv.Atoi(match[1])
		cause = match[2]
	}
	fix := `check the indentation (spaces, not tabs) from this line on, and put quotes around "${VARIABLES}" and values with punctuation`
	switch {
	case strings.Contains(cause, "anchor"):
		cause, fix = "an alias has no anchor", "define it earlier, or put quotes around a value that starts with *"
	case strings.Contains(cause, "UTF-"), strings.Contains(cause, "control characters"):
		fix = "save the file as UTF-8"
	case bytes.ContainsRune(text, '\u00a0'):
		fix = "replace the file's no-break spaces (U+00A0) with plain ones"
	case bytes.HasPrefix(text, []byte("```")):
		fix = "remove the ``` lines that were copied with it"
	}
	r.add(at, "not valid YAML: %s; %s", cause, fix)
}

// expander copies nodes with their aliases, merge keys and variables replaced.
type expander struct {
	*report
	lookupEnv func(name string) (string, bool)
	nodes     int
}

func (e *expander) expand(from field, depth int) *yaml.Node {
	if e.nodes++; e.nodes > maxNodes || depth > maxDepth {
		if e.nodes <= maxNodes+1 {
			e.add(field{Node: from.Node}, "the file nests more than %d deep or has more than %d values; check its aliases", maxDepth, maxNodes)
			e.nodes = maxNodes + 1
		}
		return &yaml.Node{Kind: yaml.MappingNode}
	}
	node := *from.Node
	node.Content = nil
	switch node.Kind {
	case yaml.AliasNode:
		return e.expand(from.at(node.Alias), depth+1)
	case yaml.SequenceNode:
		for i := range from.Content {
			node.Content = append(node.Content, e.expand(from.item(i), depth+1))
		}
	case yaml.MappingNode:
		node.Content = e.expandMapping(from, depth+1)
	default:
		node.Value = variable.ReplaceAllStringFunc(node.Value, func(use string) string { return e.substitute(from, use) })
	}
	return &node
}

func (e *expander) expandMapping(from field, depth int) (content []*yaml.Node) {
	var merged []*yaml.Node
	taken := map[string]bool{}
	for key, value := range e.distinct(from) {
		if key.ShortTag() != "!!merge" {
			taken[key.Value] = true
			content = append(content, key, e.expand(from.child(key.Value, value), depth))
		} else if source := e.expand(from.at(value), depth); source.Kind == yaml.SequenceNode {
			merged = source.Content
		} else {
			merged = []*yaml.Node{source}
		}
	}
	for _, source := range merged {
		if source.Kind != yaml.MappingNode {
			e.add(from.at(source), "<< takes an alias of a mapping, such as *defaults")
		}
		for key, value := range pairs(source) {
			if !taken[key.Value] {
				taken[key.Value] = true
				content = append(content, key, value)
			}
		}
	}
	return content
}

func (e *expander) substitute(at field, use string) string {
	if use == "$${" {
		return "${"
	}
	match := wellFormed.FindStringSubmatch(use)
	if match == nil {
		e.add(at, "write a variable as ${NAME}, with no default; for a literal ${ write $${")
		return ""
	}
	value, _ := e.lookupEnv(match[1])
	if value == "" {
		e.add(at, "the variable %s is unset or empty; export it before starting Rollcall", match[1])
	}
	return value
}

// distinct yields a mapping's entries, and reports those whose key came before.
func (r *report) distinct(mapping field) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		lines := map[string]int{}
		for key, value := range pairs(mapping.Node) {
			if first, seen := lines[key.Value]; seen {
				r.add(mapping.at(key), "%.64q is already set on line %d; keep one of the two", key.Value, first)
				continue
			}
			if lines[key.Value] = key.Line; !yield(key, value) {
				return
			}
		}
	}
}

func pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// canonical spells a node without its comments, quoting or order of keys.
func canonical(node *yaml.Node) string {
	var parts []string
	switch {
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, canonical(item))
		}
		return fmt.Sprint(parts)
	case node.Kind == yaml.MappingNode || isNull(node):
		for key, value := range pairs(node) {
			parts = append(parts, strconv.Quote(key.Value)+canonical(value))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, " ") + "}"
	}
	return strconv.Quote(node.Value)
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return hex.EncodeToString(sum[:16])
}
