package graph

import (
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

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

// Templates returns what a value holds, if it is unset, a text or a list of texts.
func (v Value) Templates() (templates []Template, ok bool) {
	if v.template.IsSet() {
		return []Template{v.template}, true
	}
	for _, item := range v.items {
		more, ok := item.Templates()
		if !ok {
			return nil, false
		}
		templates = append(templates, more...)
	}
	return templates, v.fields == nil && (v.literal == nil || v.literal == "")
}

// EvalRaw is Eval, and also reports whether the author wrapped the value in raw().
func (e Expr) EvalRaw(env Env) (value any, isRaw bool, err error) { return e.eval(env) }

// RawUse reports whether the expression names raw at all, and whether all of it is one call of raw.
func (e Expr) RawUse() (named, whole bool) {
	tree, err := parser.Parse(bracketMarkedNames(e.source))
	if err != nil {
		return false, false
	}
	isRaw := func(node ast.Node) bool {
		name, ok := node.(*ast.IdentifierNode)
		return ok && name.Value == "raw"
	}
	ast.Walk(&tree.Node, visit(func(node ast.Node) { named = named || isRaw(node) }))
	call, isCall := tree.Node.(*ast.CallNode)
	return named, isCall && isRaw(call.Callee)
}
