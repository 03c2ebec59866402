package graph

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrLeftOut is Preview's answer for an entry that is just an argument which the model did not give.
var ErrLeftOut = errors.New("the model left this argument out")

// NoDataError is Preview's answer for a setting that reads what has no value yet.
type NoDataError struct {
	// Name is such as input or nodes.fetch.
	Name string
}

func (e *NoDataError) Error() string { return "there is no data for " + e.Name + " yet" }

// Preview renders one setting as a run would. kind is a form's Kind, or entry for a value in an object.
// unknown holds the names, such as input or nodes.fetch, that the setting may read and env lacks.
func Preview(kind string, written *Tree, env Env, unknown []string) (any, error) {
	d := &decoder{field: "this"}
	render := d.renderer(kind, written)
	if len(d.problems) > 0 {
		return nil, errors.New(strings.TrimPrefix(d.problems[0].Message, "this: "))
	}
	for _, ref := range d.references {
		read := slices.Clone(ref.expr.reads.names)
		for _, id := range ref.expr.reads.fields["nodes"] {
			read = append(read, "nodes."+id)
		}
		if at := slices.IndexFunc(read, func(name string) bool { return slices.Contains(unknown, name) }); at >= 0 {
			return nil, &NoDataError{read[at]}
		}
	}
	value, err := render(env)
	if failure, ok := errors.AsType[*RenderError](err); ok {
		return nil, errors.New(failure.Reason)
	}
	return value, err
}

func (d *decoder) renderer(kind string, written *Tree) func(Env) (any, error) {
	switch kind {
	case "expression":
		var e Expr
		e.decode(d, written)
		return e.Eval
	case "url":
		var u URL
		u.decode(d, written)
		return u.preview
	}
	var v Value
	switch v.decode(d, written); kind {
	case "text":
		return func(env Env) (any, error) { return v.template.Render(env) }
	case "sql":
		return v.template.previewStatement
	case "entry":
		return v.previewEntry
	}
	return v.Render
}

func (u URL) preview(env Env) (any, error) {
	address, err := u.Render(env)
	if err != nil {
		return nil, err
	}
	return address.URL.String(), nil
}

func (v Value) previewEntry(env Env) (any, error) {
	if e, ok := v.template.only(); ok && e.leftOut(env) {
		return nil, ErrLeftOut
	}
	return v.Render(env)
}

// previewStatement gives the statement, and under it each bound parameter.
func (t Template) previewStatement(env Env) (any, error) {
	var parameters []string
	statement, err := t.Fill(env, func(_ string, _ Expr, value any) (string, error) {
		name := fmt.Sprint("$", len(parameters)+1)
		parameters = append(parameters, fmt.Sprintf("\n%s = %s", name, JSON(value)))
		return name, nil
	})
	return statement + strings.Join(parameters, ""), err
}
