package graph

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// A hint comes last in its message, after "; ", and never quotes the file, which may hold secrets.
const (
	quoteTemplates = `a value that starts with {{ needs quotes around it: "{{ … }}"`
	hintInvisible  = "there is a no-break space or another invisible character here, so type the line's spaces again"
	hintComments   = "a comment starts with #, not //"
	hintNegation   = "text that starts with ! needs quotes"
)

var (
	// lineBreak is what the parser counts lines by.
	lineBreak = regexp.MustCompile(`\r\n|[\n\r\x{85}\x{2028}\x{2029}]`)
	// bareTemplate is a value that starts with {{, which YAML reads as an object in an object.
	bareTemplate = regexp.MustCompile(`^[^"']*[:-][ \t]+\{\{`)
	invisible    = regexp.MustCompile(`(^[ -]*|^[^:"']*:)[\x{A0}\x{2007}\x{202F}\x{200B}\x{3000}\x{FEFF}]`)
	content      = regexp.MustCompile(`^\s*[^\s#]`)
	slashLine    = regexp.MustCompile(`^\s*//`)
	slashComment = regexp.MustCompile(`^(//|(-?[\d.]+|true|false|null)\s+//)\s`)
)

// hints are tried in order. One fits if the parser's message has its words, and the line of the fault,
// or that on which the broken part starts, matches.
var hints = []struct {
	words string
	line  *regexp.Regexp
	hint  string
}{
	{"", regexp.MustCompile("^\\s*```"), "remove the lines of the Markdown fence around the text"},
	{"", invisible, hintInvisible},
	{"", slashLine, hintComments},
	{"tab character", nil, "indent with spaces, not tabs"},
	{"cannot start any token", nil, "indent with spaces, not tabs, and put text that starts with @, % or ` in quotes"},
	{"Unicode character escape", nil, `write the character itself, or one escape such as \U0001F600`},
	{"escape", nil, `between double quotes \ starts an escape, so put a path or a pattern in single quotes`},
	{"hexadecimal", nil, `between double quotes \ starts an escape, so put a path or a pattern in single quotes`},
	{"", regexp.MustCompile(`(^|[:,\[{-])\s*[“”„‘]|"[^"]*”\s*$`), `curly quotes are only text to YAML, so type straight ones (")`},
	{"", regexp.MustCompile(`[{\[,]\s*([\pL\pN_]+:\s+)?[\pL\pN_][^"',:{}\[\]]*(\[|\{\{)`), `inside { } or [ ], text that holds a bracket needs quotes, as in {"each[0]/fetch": …}`},
	{"mapping values are not allowed", nil, `text that holds ": " needs quotes, and keys must line up`},
	{"unknown anchor", nil, "text that starts with * needs quotes"},
	{"expected key", regexp.MustCompile(`[:-]\s+("[^"]*"|'[^']*'|\[[^]]*])\s*[^\s#]`), "text that starts with a quote or a bracket needs quotes around all of it"},
}

func linesOf(text []byte) (lines [][]rune) {
	for _, line := range lineBreak.Split(string(text), -1) {
		lines = append(lines, []rune(line))
	}
	return lines
}

// yamlProblem adds a hint for each of the commonest slips.
func yamlProblem(text []byte, err error) *Problem {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return syntax(1, "%v", err)
	}
	line, message, lines := max(fault.Mark.Line, 1), fault.Message, lineBreak.Split(string(text), -1)
	has := func(pattern *regexp.Regexp, line int) bool {
		return line > 0 && line <= len(lines) && pattern.MatchString(lines[line-1])
	}
	switch {
	case strings.Contains(message, "depth"):
		return tooDeep(line)
	case has(bareTemplate, line):
		return syntax(line, quoteTemplates)
	case fault.ContextMark.Line > 0 && fault.ContextMark.Line != line:
		message += fmt.Sprintf(" %s that starts on line %d", fault.ContextMsg, fault.ContextMark.Line)
	}
	if at := strings.IndexAny(string(text), "\u0085\u2028\u2029"); at >= 0 && len(lineBreak.Split(string(text[:at]), -1)) == line-2 {
		return syntax(line-2, "%s; this line holds a Unicode line separator, so replace it with a line break", fault.Message)
	}
	// A first line that has no key is text, which runs on until a later line's colon.
	if first := slices.IndexFunc(lines, content.MatchString) + 1; has(invisible, first) || has(slashLine, first) {
		line = first
	}
	for _, h := range hints {
		switch {
		case !strings.Contains(fault.Message, h.words):
		case h.line == nil || has(h.line, line):
			return syntax(line, "%s; %s", message, h.hint)
		case has(h.line, fault.ContextMark.Line):
			return syntax(fault.ContextMark.Line, "%s; %s", fault.Message, h.hint)
		}
	}
	// A key that does not end where it seems to is found out only on the next line.
	if has(invisible, line-1) {
		return syntax(line-1, "%s; %s", message, hintInvisible)
	}
	return syntax(line, "%s", message)
}

// from gives the rest of a node's line, from some characters past its start.
func (r *yamlReader) from(node *yaml.Node, skip int) []rune {
	if r.lines == nil {
		r.lines = linesOf(r.text)
	}
	if node.Line > len(r.lines) {
		return nil
	}
	line := r.lines[node.Line-1]
	return line[min(node.Column-1+skip, len(line)):]
}

// dropsNegation reports "! done", which YAML reads as "done".
func (r *yamlReader) dropsNegation(node *yaml.Node) bool {
	if !r.negates || node.Kind != yaml.ScalarNode || node.Style&yaml.TaggedStyle != 0 || node.Value == "" {
		return false
	}
	rest := r.from(node, 0)
	return len(rest) > 0 && rest[0] == '!'
}

// misread finds a pair that is valid YAML, and cannot be what its author meant.
func (r *yamlReader) misread(object, key, value *yaml.Node) *Problem {
	first, _ := utf8.DecodeRuneInString(key.Value)
	switch isFlow := object.Style&yaml.FlowStyle != 0; {
	case key.Style == 0 && (unicode.Is(unicode.Zs, first) || first == '\uFEFF' || first == '\u200B'):
		return syntax(key.Line, "a key starts with something that is not a plain space; %s", hintInvisible)
	case isFlow && key.Style == 0 && slashComment.MatchString(key.Value), isFlow && value.Style == 0 && slashComment.MatchString(value.Value):
		return syntax(key.Line, "this would be read as text; %s", hintComments)
	case isFlow && key.Style == 0 && key.Anchor == "" && value.Tag == "!!null" && value.Value == "":
		for _, next := range r.from(key, utf8.RuneCountInString(key.Value)) {
			if next == ':' {
				return nil
			} else if next != ' ' && next != '\t' {
				break
			}
		}
		return syntax(key.Line, "a key has no value; inside { }, text with a comma needs straight quotes, and a colon needs a space after it")
	}
	return nil
}
