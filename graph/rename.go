package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Rename gives nodes other ids, and rewrites the edges, positions and expressions that refer to them.
// ids has each new id under its node's path. The document may have problems, and no part of it may be an alias.
// It returns the paths of the nodes whose expressions compute a name, and so may still mean an old one.
func Rename(document *Tree, types Types, ids map[string]string) (unsure []string, err error) {
	r := renamer{types: types, ids: ids, paths: map[string]string{}}
	r.read(document, nil, "", "")
	if err := r.check(); err != nil {
		return nil, err
	}
	for _, n := range r.nodes {
		if !n.rewrite() {
			unsure = append(unsure, r.paths[n.path])
		}
	}
	for _, s := range r.scopes {
		s.rewrite()
	}
	document.Get("layout").Get("nodes").renameKeys(r.paths)
	return unsure, nil
}

type renamer struct {
	types Types
	ids   map[string]string
	// paths has the new path of every node, under its old one.
	paths  map[string]string
	scopes []*renamedScope
	nodes  []renamedNode
}

// A renamedScope is the document or a body.
type renamedScope struct {
	tree  *Tree
	outer *renamedScope
	// ids has the new id of each of its nodes, under the old one.
	ids map[string]string
}

type renamedNode struct {
	path, id    string
	scope, body *renamedScope
	references  []reference
}

func (r *renamer) read(tree *Tree, outer *renamedScope, oldPrefix, newPrefix string) *renamedScope {
	s := &renamedScope{tree: tree, outer: outer, ids: map[string]string{}}
	r.scopes = append(r.scopes, s)
	nodes := cmp.Or(tree.Get("nodes"), &Tree{})
	for _, id := range nodes.Keys {
		n := renamedNode{path: oldPrefix + id, id: cmp.Or(r.ids[oldPrefix+id], id), scope: s}
		s.ids[id], r.paths[n.path] = n.id, newPrefix+n.id
		typeName, _ := nodes.Get(id).Get("type").Value().(string)
		if settings, written := r.types.New(typeName), nodes.Get(id).Get("settings"); settings != nil && written != nil {
			d := decoder{}
			d.root(written, settings)
			n.references = d.references
			if body := settings.Shape().Body; body != nil && body.tree != nil {
				n.body = r.read(body.tree, s, n.path+"/", r.paths[n.path]+"/")
			}
		}
		r.nodes = append(r.nodes, n)
	}
	return s
}

func (r *renamer) check() error {
	uses := map[string]int{}
	for _, n := range r.nodes {
		uses[n.id]++
	}
	for _, path := range slices.Sorted(maps.Keys(r.ids)) {
		switch id := r.ids[path]; {
		case r.paths[path] == "":
			return fmt.Errorf("there is no node %.80q", path)
		case !validID(id):
			return fmt.Errorf("a node's id is at most %d letters, digits and _, and does not start with a digit", maxNameLength)
		case uses[id] > 1:
			return fmt.Errorf("another node is named %s", id)
		}
	}
	return nil
}

// newID finds a node as an expression in this scope does. An id that is no node's stays.
func (s *renamedScope) newID(id string) string {
	for ; s != nil; s = s.outer {
		if to, ok := s.ids[id]; ok {
			return to
		}
	}
	return id
}

func (s *renamedScope) rewrite() {
	s.tree.Get("nodes").renameKeys(s.ids)
	for _, edge := range cmp.Or(s.tree.Get("edges"), &Tree{}).Items {
		for _, end := range []*Tree{edge.Get("from"), edge.Get("to")} {
			text, _ := end.Value().(string)
			if id, _, _ := strings.Cut(text, "."); s.ids[id] != "" {
				end.Scalar = s.ids[id] + text[len(id):]
			}
		}
	}
}

// rewrite reports whether it could follow every name in the node's expressions.
func (n renamedNode) rewrite() (sure bool) {
	sure = true
	done := map[*Tree]bool{}
	for _, ref := range n.references {
		text, isText := ref.expr.written.Scalar.(string)
		if !isText || done[ref.expr.written] {
			continue
		}
		done[ref.expr.written] = true
		scope := n.scope
		if n.body != nil && slices.Contains(ref.sees, SeesBody) {
			scope = n.body
		}
		var tool func(id string) string
		if slices.Contains(ref.sees, "call") { // An agent's tools are in its own scope.
			tool = func(id string) string { return cmp.Or(n.scope.ids[id], id) }
		}
		rename := func(source string) string {
			renamed, followed := renameIn(source, scope.newID, tool)
			sure = sure && followed
			return renamed
		}
		if strings.TrimSpace(text) == ref.expr.source {
			ref.expr.written.Scalar = rename(text)
		} else {
			ref.expr.written.Scalar = mapExpressions(text, rename)
		}
	}
	return sure
}

// mapExpressions replaces what stands in each {{ }} of a template.
func mapExpressions(template string, replace func(source string) string) string {
	var b strings.Builder
	for {
		text, rest, found := strings.Cut(template, "{{")
		end := closing(rest)
		if !found || end < 0 {
			return b.String() + template
		}
		b.WriteString(text + "{{" + replace(rest[:end]) + "}}")
		template = rest[end+len("}}"):]
	}
}

// renameKeys keeps the order of an object's keys. A key that is left over under a new name gives way.
func (t *Tree) renameKeys(to map[string]string) {
	if t == nil || t.Kind != Object {
		return
	}
	taken := map[string]bool{}
	for _, key := range t.Keys {
		taken[to[key]] = true
	}
	renamed := newObject(t.Line)
	for _, key := range t.Keys {
		if to[key] != "" || key == "" || !taken[key] {
			renamed.add(cmp.Or(to[key], key), t.Fields[key])
		}
	}
	*t = *renamed
}
