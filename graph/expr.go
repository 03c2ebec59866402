package graph

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// Env is what an expression can read.
type Env struct {
	// Names holds data in the types of ParseJSON.
	Names map[string]any
	// Now is what now() returns: a time from the journal, so that a replay agrees.
	Now time.Time

	meter *meter
}

// With returns an Env that has one more name.
func (e Env) With(name string, value any) Env {
	names := make(map[string]any, len(e.Names)+1)
	maps.Copy(names, e.Names)
	names[name] = value
	e.Names = names
	return e
}

// RenderError is an expression that failed on a run's data.
type RenderError struct {
	Field, Source, Reason string
}

func (e *RenderError) Error() string {
	text := e.Reason
	if e.Source != "" {
		text = "{{ " + e.Source + " }}: " + text
	}
	if e.Field != "" {
		text = e.Field + ": " + text
	}
	return text
}

// Expr is a setting that holds one bare expression, and is also each {{ }} of a template.
type Expr struct {
	source string
	// canonical is the source with its spacing and quotes made uniform.
	canonical string
	field     string
	program   *vm.Program
	reads     reads
	// metered says that the program reads the meter.
	metered bool
	// path is set if the whole expression is a name and its fields, such as args.user.id.
	path []string
	// written is the text of the document that it stands in, for Rename.
	written *Tree
}

// ParseExpr compiles an expression.
func ParseExpr(source string) (Expr, error) {
	source = strings.TrimSpace(source)
	if source == "" {
		return Expr{}, errors.New("the expression is empty")
	}
	if len(source) > maxExprLength {
		return Expr{}, fmt.Errorf("an expression is at most %d bytes long", maxExprLength)
	}
	code := bracketMarkedNames(source)
	tree, err := parser.Parse(code)
	if err != nil {
		return Expr{}, errors.New(reason(err))
	}
	var charged costs
	program, err := expr.Compile(code, append(slices.Clip(functions), expr.Patch(&strict{}), expr.Patch(&charged))...)
	if err != nil {
		return Expr{}, errors.New(reason(err))
	}
	return Expr{source: source, canonical: tree.Node.String(), program: program, metered: charged.needed, reads: readsOf(tree.Node), path: pathOf(tree.Node)}, nil
}

const quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`"

var quotedOrFields = regexp.MustCompile(quoted + `|[\pL\pN_\])#](?:\??\.[\pL_][\pL\pM\pN_]*)+`)

// bracketMarkedNames rewrites a.नाम as a["नाम"]. The expression lexer refuses
// combining marks in a name, and scripts such as Devanagari and Thai need them.
func bracketMarkedNames(source string) string {
	if !strings.ContainsFunc(source, unicode.IsMark) {
		return source
	}
	return quotedOrFields.ReplaceAllStringFunc(source, func(match string) string {
		if strings.ContainsAny(match[:1], "\"'`") {
			return match
		}
		parts := strings.Split(match, ".")
		out := parts[0]
		for _, part := range parts[1:] {
			if strings.HasSuffix(out, "?") {
				out += "."
			}
			name := strings.TrimSuffix(part, "?")
			if strings.ContainsFunc(name, unicode.IsMark) {
				out += "[" + strconv.Quote(name) + "]" + part[len(name):]
			} else {
				out = strings.TrimSuffix(out, ".") + "." + part
			}
		}
		return out
	})
}

// reason drops the source excerpt that the library draws under its message.
func reason(err error) string {
	if located, ok := errors.AsType[*file.Error](err); ok {
		if located.Message == "memory budget exceeded" {
			return fmt.Sprintf("it builds more than %d million items or bytes", maxBuilt/1_000_000)
		}
		return strings.ReplaceAll(located.Message, "<nil>", "nil")
	}
	return err.Error()
}

func (*Expr) form() Form { return Form{Type: "string", Kind: "expression"} }

func (e *Expr) decode(d *decoder, t *Tree) {
	if t.Kind != Scalar {
		d.wrongType(t, "an expression")
		return
	}
	source := AsText(t.Scalar)
	if strings.HasPrefix(strings.TrimSpace(source), "{{") {
		d.fail(t, "invalid_expression", "%s is a bare expression: write it without {{ }}", d.field)
		return
	}
	*e, _ = d.expression(t, source)
}

// expression compiles one expression of the current field, and notes what it reads.
func (d *decoder) expression(t *Tree, source string) (Expr, bool) {
	e, err := ParseExpr(source)
	if err != nil {
		d.fail(t, "invalid_expression", "%s: {{ %.80s }}: %v", d.field, strings.TrimSpace(source), err)
		return Expr{}, false
	}
	e.field, e.written = d.field, t
	d.references = append(d.references, reference{expr: e, line: t.Line, sees: d.sees})
	return e, true
}

// IsSet reports whether an expression was written.
func (e Expr) IsSet() bool { return e.program != nil }

// String returns the expression as written.
func (e Expr) String() string { return e.source }

// Errorf makes the error for a result that its reader cannot use.
func (e Expr) Errorf(format string, args ...any) error {
	return &RenderError{Field: e.field, Source: e.source, Reason: fmt.Sprintf(format, args...)}
}

// Eval returns the expression's value, in the types of ParseJSON. Its error is a *RenderError.
func (e Expr) Eval(env Env) (any, error) {
	value, _, err := e.EvalRaw(env)
	return value, err
}

// EvalRaw is Eval, and also reports whether the author wrapped the value in raw().
func (e Expr) EvalRaw(env Env) (value any, isRaw bool, err error) {
	for _, name := range e.reads.names {
		if _, ok := env.Names[name]; !ok {
			return nil, false, e.Errorf("unknown name %q", name)
		}
	}
	if e.reads.clock {
		env = env.With(clockName, env.Now)
	}
	if env = env.metered(); e.metered {
		env = env.With(meterName, env.meter)
	}
	if value, err = (&vm.VM{MemoryBudget: maxBuilt}).Run(e.program, env.Names); err == nil {
		err = copied(env.meter, value)
	}
	if err == nil {
		_, isRaw = value.(raw)
		value, err = plain(value)
	}
	if err != nil {
		return nil, false, e.Errorf("%s", reason(err))
	}
	return value, isRaw, nil
}

// Bool evaluates a condition. Any value but true or false is an error.
func (e Expr) Bool(env Env) (bool, error) {
	value, err := e.Eval(env)
	if err != nil {
		return false, err
	}
	b, ok := value.(bool)
	if !ok {
		return false, e.Errorf("a condition must give true or false, and this gave %s", describe(value))
	}
	return b, nil
}

// leftOut reports whether the expression is just an argument, and the model did not give it.
func (e Expr) leftOut(env Env) bool {
	if len(e.path) < 2 || e.path[0] != "args" {
		return false
	}
	value := env.Names["args"]
	for _, key := range e.path[1:] {
		object, ok := value.(map[string]any)
		if !ok {
			return false
		}
		if value, ok = object[key]; !ok {
			return true
		}
	}
	return false
}
