package graph

import (
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// reads is what an expression takes from its Env.
type reads struct {
	names []string
	// fields holds, for each name, the fields that are read by a constant key.
	fields map[string][]string
	// whole holds the names that are also used some other way, so that any field may be read.
	whole map[string]bool
	clock bool
}

type visit func(ast.Node)

func (v visit) Visit(node *ast.Node) { v(*node) }

func readsOf(root ast.Node) reads {
	r := reads{fields: map[string][]string{}, whole: map[string]bool{}}
	uses, local := map[string]int{}, []string{"raw"}
	ast.Walk(&root, visit(func(node ast.Node) {
		switch node := node.(type) {
		case *ast.IdentifierNode:
			uses[node.Value]++
		case *ast.VariableDeclaratorNode:
			local = append(local, node.Name)
		case *ast.BuiltinNode:
			r.clock = r.clock || node.Name == "now"
		case *ast.MemberNode:
			if path := pathOf(node); len(path) == 2 {
				r.fields[path[0]] = append(r.fields[path[0]], path[1])
			}
		}
	}))
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		if !slices.Contains(local, name) {
			r.names = append(r.names, name)
			r.whole[name] = uses[name] > len(r.fields[name])
		}
	}
	return r
}

func pathOf(node ast.Node) []string {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		return []string{node.Value}
	case *ast.ChainNode:
		return pathOf(node.Node)
	case *ast.MemberNode:
		key, constant := node.Property.(*ast.StringNode)
		if base := pathOf(node.Node); base != nil && constant {
			return append(base, key.Value)
		}
	}
	return nil
}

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
