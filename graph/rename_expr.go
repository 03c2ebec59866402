package graph

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// RenameNodesIn gives each constant field of nodes in an expression the name that rename returns for it.
func RenameNodesIn(source string, rename func(id string) string) string {
	renamed, _ := renameIn(source, rename, nil)
	return renamed
}

// renameIn rewrites the ids in one expression, and no other character of it. An id is the field of nodes or,
// unless tool is nil, a text that call.tool is compared with.
// sure is false if the expression also uses nodes or call.tool in a way that names no id.
func renameIn(source string, node, tool func(id string) string) (renamed string, sure bool) {
	// The lexer refuses combining marks. A letter in the place of each keeps the positions, which count characters.
	tree, err := parser.Parse(strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return 'ª'
		}
		return r
	}, source))
	if err != nil {
		return source, true
	}
	free := readsOf(tree.Node)
	fields, tools, sure := idsIn(tree.Node, slices.Contains(free.names, "nodes"), tool != nil && slices.Contains(free.names, "call"))
	ids := slices.Concat(fields, tools)
	slices.SortFunc(ids, func(a, b *ast.StringNode) int { return cmp.Compare(b.Location().From, a.Location().From) })
	text := []rune(source)
	for _, id := range ids {
		from, to := id.Location().From, id.Location().To
		if strings.ContainsRune("\"'`", text[from]) {
			from, to = from+1, to-1
		}
		old := string(text[from:to])
		if strings.Contains(old, `\`) {
			old = id.Value
		}
		rename := node
		if slices.Contains(tools, id) {
			rename = tool
		}
		if next := rename(old); next != old {
			text = slices.Replace(text, from, to, []rune(next)...)
		}
	}
	return string(text), sure && !free.whole["nodes"]
}

// idsIn finds the constant fields of nodes, and the texts that call.tool is compared with.
// compared is false if call.tool has any other use.
func idsIn(root ast.Node, readsNodes, readsCall bool) (fields, tools []*ast.StringNode, compared bool) {
	isTool := func(node ast.Node) bool { return readsCall && slices.Equal(pathOf(node), []string{"call", "tool"}) }
	otherUses := 0
	ast.Walk(&root, visit(func(node ast.Node) {
		switch node := node.(type) {
		case *ast.MemberNode:
			// A fixture's run has nodes too.
			base, constant := pathOf(node.Node), pathOf(node) != nil
			if constant && (readsNodes && slices.Equal(base, []string{"nodes"}) || slices.Equal(base, []string{"run", "nodes"})) {
				fields = append(fields, node.Property.(*ast.StringNode))
			} else if isTool(node) {
				otherUses++
			}
		case *ast.BinaryNode:
			if !slices.Contains([]string{"==", "!=", "in"}, node.Operator) {
				return
			}
			for _, sides := range [][2]ast.Node{{node.Left, node.Right}, {node.Right, node.Left}} {
				if texts, constant := textsOf(sides[1]); constant && isTool(sides[0]) {
					tools, otherUses = append(tools, texts...), otherUses-1
				}
			}
		}
	}))
	return fields, tools, otherUses == 0
}

// textsOf reads a text, or a list of nothing but texts.
func textsOf(node ast.Node) (texts []*ast.StringNode, constant bool) {
	items := []ast.Node{node}
	if list, ok := node.(*ast.ArrayNode); ok {
		items = list.Nodes
	}
	for _, item := range items {
		text, ok := item.(*ast.StringNode)
		if !ok {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, true
}
