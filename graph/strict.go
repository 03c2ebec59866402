package graph

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// Names that only a rewritten expression can use.
const (
	clockName = "$now"
	fieldFunc = "$field"
	mathFunc  = "$math"
	sumFunc   = "$sum"
	sliceFunc = "$slice"
)

// strict rewrites an expression so that what the library does quietly is an
// error: a missing field, an integer that wraps, a division by zero, text cut inside a character.
type strict struct {
	accesses map[ast.Node]*access
}

// An access is one a.b or a[b], rewritten as a call.
type access struct {
	// text is the access as written, and baseText the part before its last key.
	text, baseText string
	base           *access
	// optional gives nil for what is missing. chained means that ?. stands here or earlier in the path.
	optional, chained bool
}

// Visit meets a node after its children, so ?. and ?? relax accesses that are already rewritten.
func (s *strict) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.MemberNode:
		if !n.Method {
			s.member(node, n)
		}
	case *ast.SliceNode:
		from, to := cmp.Or[ast.Node](n.From, &ast.IntegerNode{}), cmp.Or[ast.Node](n.To, &ast.IntegerNode{Value: math.MaxInt})
		ast.Patch(node, call(sliceFunc, n.Node, from, to, &ast.BoolNode{Value: n.Optional}))
	case *ast.BinaryNode:
		switch n.Operator {
		case "??":
			for a := s.accessOf(n.Left); a != nil; a = a.base {
				a.optional = true
			}
		case "+", "-", "*", "/", "%", "**", "^":
			ast.Patch(node, call(mathFunc, &ast.StringNode{Value: n.Operator}, n.Left, n.Right))
		}
	case *ast.BuiltinNode:
		switch {
		case n.Name == "now":
			ast.Patch(node, &ast.IdentifierNode{Value: clockName})
		case n.Name == "sum" && len(n.Arguments) == 2:
			ast.Patch(node, call(sumFunc, &ast.BuiltinNode{Name: "map", Arguments: n.Arguments}))
		case n.Name == "sum":
			ast.Patch(node, call(sumFunc, n.Arguments[0]))
		}
	}
}

func (s *strict) member(node *ast.Node, n *ast.MemberNode) {
	a := &access{base: s.accessOf(n.Node), baseText: "the value", chained: n.Optional}
	if name, ok := n.Node.(*ast.IdentifierNode); ok {
		a.baseText = name.Value
	}
	if a.base != nil {
		a.baseText, a.chained = a.base.text, a.chained || a.base.chained
		a.base.optional = a.base.optional || n.Optional
	}
	a.optional, a.text = a.chained, a.baseText+"[…]"
	switch key := n.Property.(type) {
	case *ast.StringNode:
		a.text = a.baseText + "." + key.Value
	case *ast.IntegerNode:
		a.text = fmt.Sprintf("%s[%d]", a.baseText, key.Value)
	}
	ast.Patch(node, call(fieldFunc, &ast.ConstantNode{Value: a.get}, n.Node, n.Property))
	if s.accesses == nil {
		s.accesses = map[ast.Node]*access{}
	}
	s.accesses[*node] = a
}

func (s *strict) accessOf(node ast.Node) *access {
	if chain, ok := node.(*ast.ChainNode); ok {
		node = chain.Node
	}
	return s.accesses[node]
}

func call(name string, args ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: args}
}

func (a *access) get(from, key any) (any, error) {
	value, found := lookUp(from, key)
	if found || a.optional {
		return value, nil
	}
	const hint = "use ?. or ?? if it is optional"
	switch from := from.(type) {
	case map[string]any:
		name, keys := fmt.Sprint(key), slices.Sorted(maps.Keys(from))
		if nearest := Nearest(name, keys); nearest != "" {
			return nil, fmt.Errorf("%s.%s is missing (did you mean %q?); %s", a.baseText, name, nearest, hint)
		}
		return nil, fmt.Errorf("%s.%.80s is missing; %s", a.baseText, name, hint)
	case []any:
		return nil, fmt.Errorf("%s is missing: %s is a list of %d; %s", a.text, a.baseText, len(from), hint)
	}
	return nil, fmt.Errorf("%s is missing: %s is %s; %s", a.text, a.baseText, describe(from), hint)
}

func lookUp(from, key any) (any, bool) {
	name, isName := key.(string)
	if object, ok := from.(map[string]any); ok && isName {
		value, found := object[name]
		return value, found
	}
	v, k := reflect.ValueOf(from), reflect.ValueOf(key)
	switch i, isIndex := key.(int); {
	case v.Kind() == reflect.Slice && isIndex && -v.Len() <= i && i < v.Len():
		return v.Index((i + v.Len()) % v.Len()).Interface(), true
	case v.Kind() == reflect.Map && k.IsValid() && k.Type().AssignableTo(v.Type().Key()) && v.MapIndex(k).IsValid():
		return v.MapIndex(k).Interface(), true
	}
	return nil, false
}
