package graph

import (
	"regexp"
	"slices"
	"strings"
)

// Template is a setting that renders to text. It is rendered once: data that holds {{ stays text.
type Template struct {
	parts []part
}

// A part is an expression if it has one, and otherwise literal text.
type part struct {
	text string
	expr Expr
}

func (*Template) form() Form { return Form{Type: "string", Kind: "text"} }

func (t *Template) decode(d *decoder, written *Tree) {
	if source, ok := d.text(written); ok {
		*t = d.template(written, source)
	}
}

func (d *decoder) template(t *Tree, source string) Template {
	var parts []part
	for source != "" {
		text, rest, found := strings.Cut(source, "{{")
		if text != "" {
			parts = append(parts, part{text: text})
		}
		if !found {
			break
		}
		end := closing(rest)
		if end < 0 {
			d.fail(t, "invalid_expression", `%s: {{%.40s has no closing }}; for the characters themselves, write {{ "{{" }}`, d.field, rest)
			break
		}
		if e, ok := d.expression(t, rest[:end]); ok {
			parts = append(parts, part{expr: e})
		}
		source = rest[end+len("}}"):]
	}
	return Template{parts}
}

var quotedOrBrace = regexp.MustCompile(`(?s)` + quoted + `|[{}]`)

// closing finds the }} that ends an expression, past its own strings and objects.
func closing(source string) int {
	for at, depth := 0, 0; ; {
		match := quotedOrBrace.FindStringIndex(source[at:])
		if match == nil {
			return -1
		}
		switch start := at + match[0]; {
		case depth == 0 && strings.HasPrefix(source[start:], "}}"):
			return start
		case source[start] == '{':
			depth++
		case source[start] == '}':
			depth = max(depth-1, 0)
		}
		at += match[1]
	}
}

// IsSet reports whether a template was written.
func (t Template) IsSet() bool { return len(t.parts) > 0 }

// String returns the template with its expressions spelled uniformly.
func (t Template) String() string {
	var b strings.Builder
	for _, p := range t.parts {
		if b.WriteString(p.text); p.expr.IsSet() {
			b.WriteString("{{ " + p.expr.canonical + " }}")
		}
	}
	return b.String()
}

// Written returns the template as a Value, for a Write's Request.
func (t Template) Written() Value { return Value{set: t.IsSet(), template: t} }

// Render returns the text. An object or list in it is JSON, and nil is an error.
func (t Template) Render(env Env) (string, error) {
	return t.render(env, func(_ Expr, text string) (string, error) { return text, nil })
}

// Fill renders the template in another language, such as SQL or HTML. place gives the text that stands for a value,
// which may be nil, and is told the text that is there so far. A value that the author wrapped in raw() goes in as it is.
func (t Template) Fill(env Env, place func(before string, e Expr, value any) (string, error)) (string, error) {
	var b strings.Builder
	env = env.metered()
	for _, p := range t.parts {
		if b.WriteString(p.text); !p.expr.IsSet() {
			continue
		}
		value, isRaw, err := p.expr.EvalRaw(env)
		if err != nil && !p.expr.leftOut(env) {
			return "", err
		}
		text := AsText(value)
		if !isRaw || value == nil {
			if text, err = place(b.String(), p.expr, value); err != nil {
				return "", err
			}
		}
		b.WriteString(text)
	}
	return b.String(), nil
}

// render passes each value through escape, unless the author wrapped it in raw().
func (t Template) render(env Env, escape func(Expr, string) (string, error)) (string, error) {
	var b strings.Builder
	env = env.metered()
	for _, p := range t.parts {
		if !p.expr.IsSet() {
			b.WriteString(p.text)
			continue
		}
		value, isRaw, err := p.expr.EvalRaw(env)
		if err != nil {
			return "", err
		}
		if value == nil {
			return "", p.expr.Errorf("it is nil, which has no place in text; use ?? for a default")
		}
		text := AsText(value)
		if !isRaw {
			if text, err = escape(p.expr, text); err != nil {
				return "", err
			}
		}
		b.WriteString(text)
	}
	return b.String(), nil
}

// only returns the expression if it is the whole template.
func (t Template) only() (Expr, bool) {
	if len(t.parts) != 1 {
		return Expr{}, false
	}
	return t.parts[0].expr, t.parts[0].expr.IsSet()
}

// cut splits the template at the first of the characters in its literal text. after starts with that character.
func (t Template) cut(characters string) (before, after Template) {
	for i, p := range t.parts {
		if at := strings.IndexAny(p.text, characters); at >= 0 {
			before.parts = append(before.parts, t.parts[:i]...)
			if at > 0 {
				before.parts = append(before.parts, part{text: p.text[:at]})
			}
			after.parts = append([]part{{text: p.text[at:]}}, t.parts[i+1:]...)
			return before, after
		}
	}
	return t, Template{}
}

// skip drops the first n bytes, which must be literal text.
func (t Template) skip(n int) Template {
	if rest := t.parts[0].text[n:]; rest != "" {
		return Template{append([]part{{text: rest}}, t.parts[1:]...)}
	}
	return Template{t.parts[1:]}
}

func (t Template) startsWith(prefix string) bool {
	return t.IsSet() && strings.HasPrefix(strings.ToLower(t.parts[0].text), prefix)
}

// IsLiteral reports whether the template holds no expression.
func (t Template) IsLiteral() bool {
	return !slices.ContainsFunc(t.parts, func(p part) bool { return p.expr.IsSet() })
}

// Segment is a stretch of a template: an expression if Expr is set, and otherwise the author's text.
type Segment struct {
	Text string
	Expr Expr
}

// Segments lets a node see, before any data, where the values stand in another language.
func (t Template) Segments() []Segment {
	segments := make([]Segment, len(t.parts))
	for i, p := range t.parts {
		segments[i] = Segment{p.text, p.expr}
	}
	return segments
}
