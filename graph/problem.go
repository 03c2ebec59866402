package graph

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Problem is one fault in a file, or one warning about it.
type Problem struct {
	Code    string `json:"code" doc:"Stable name of the kind of problem."`
	Message string `json:"message"`
	Warning bool   `json:"warning,omitempty" doc:"A warning does not stop the graph from running."`
	Node    string `json:"node,omitempty" doc:"Its id, or in a body its path, such as each/helper."`
	Field   string `json:"field,omitempty" doc:"Path within the node's settings, such as judge.criteria[0].name."`
	Line    int    `json:"line,omitempty"`
	Nearest string `json:"nearest,omitempty" doc:"The valid name closest to the one written."`
	Fixes   []Fix  `json:"fixes,omitempty" doc:"For ambiguous_owner: each way to settle it."`
}

// String gives the problem without its place in the file.
func (p Problem) String() string { return fmt.Sprintf("%s [%s]", p.sentence(), p.Code) }

func (p Problem) sentence() string {
	var b strings.Builder
	if p.Warning {
		b.WriteString("warning: ")
	}
	if p.Node != "" {
		b.WriteString(p.Node + ": ")
	}
	b.WriteString(p.Message)
	if p.Nearest != "" {
		fmt.Fprintf(&b, " (did you mean %q?)", p.Nearest)
	}
	return b.String()
}

// In gives the problem as a line that starts with file:line.
func (p Problem) In(file string) string {
	return fmt.Sprintf("%s:%d: %s", file, max(p.Line, 1), p)
}

// Problems is every problem of one file, in the order of its lines.
type Problems []Problem

// Add returns the new problem for the caller to add to, until the next one is made.
func (ps *Problems) Add(line int, code, format string, args ...any) *Problem {
	*ps = append(*ps, Problem{Code: code, Line: line, Message: fmt.Sprintf(format, args...)})
	return &(*ps)[len(*ps)-1]
}

// Sort puts the problems in the order of their lines.
func (ps Problems) Sort() {
	slices.SortStableFunc(ps, func(a, b Problem) int { return a.Line - b.Line })
}

// Failed reports whether any problem is more than a warning.
func (ps Problems) Failed() bool {
	return slices.ContainsFunc(ps, func(p Problem) bool { return !p.Warning })
}

// First returns the first problem that is more than a warning. They must have Failed.
func (ps Problems) First() Problem {
	return ps[slices.IndexFunc(ps, func(p Problem) bool { return !p.Warning })]
}

// In gives the problems one a line, each starting with file:line.
func (ps Problems) In(file string) string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.In(file)
	}
	return strings.Join(lines, "\n")
}

// DidYouMean words the Nearest name for the end of a message, or returns "".
func DidYouMean(name string, valid []string) string {
	if nearest := Nearest(name, valid); nearest != "" && nearest != name {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return ""
}

// Nearest returns the valid name that name is most likely a slip for, or "".
func Nearest(name string, valid []string) string {
	length := utf8.RuneCountInString(name)
	if length > maxNameLength {
		return ""
	}
	best, least := "", max(2, length/2)+1
	for _, candidate := range valid {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance < least || best != "" && distance == least && candidate < best {
			best, least = candidate, distance
		}
	}
	return best
}
