//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

// save puts a block in the folder: a graph under its name, a fixture beside it, and any other that the page names.
// Connections stay out, since the folder's own lead to the mocks.
func (r *reader) save(b block) {
	name := b.file
	if b.language == "yaml" {
		switch tree := r.parse(b); {
		case tree.Get("version") != nil:
			name = fmt.Sprint(tree.Get("name").Value(), ".yaml")
		case tree.Get("graph") != nil:
			name = fixtureFile(b)
		case areConnections(tree):
			return
		}
	}
	if name != "" && !strings.HasSuffix(name, ".py") {
		r.write(name, r.confine(b.place, b.text))
	}
}

func fixtureFile(b block) string {
	return strings.ReplaceAll(filepath.Base(b.place), ":", "-") + ".test.yaml"
}

func (r *reader) parse(b block) *graph.Tree {
	tree, problems := graph.Parse([]byte(b.text))
	if problems != nil {
		r.t.Fatal(problems.In(b.place))
	}
	return tree
}

// all reports whether each value of an object fits.
func all(tree *graph.Tree, fits func(*graph.Tree) bool) bool {
	return len(tree.Keys) > 0 && !slices.ContainsFunc(tree.Keys, func(key string) bool { return !fits(tree.Get(key)) })
}

func areConnections(tree *graph.Tree) bool {
	return all(tree, func(value *graph.Tree) bool { return value.Get("type") != nil && value.Get("settings") == nil })
}

func areNodes(tree *graph.Tree) bool {
	return all(tree, func(value *graph.Tree) bool { return value.Get("type") != nil })
}

// tryYAML tells by its keys what a block is. One that is nothing else must be the settings of an agent or of an http node.
func (r *reader) tryYAML(b block, p page) {
	switch tree := r.parse(b); {
	case tree.Get("version") != nil:
		r.compile(b, []byte(b.text))
	case tree.Get("graph") != nil:
		fixtures.Run(r.t, filepath.Join(r.dir, fixtureFile(b)))
	case areConnections(tree):
		r.readConnections(b)
	case areNodes(tree):
		r.compile(b, graphAround(tree))
	case b.file != "":
		if !slices.ContainsFunc(p.blocks, func(other block) bool { return other.language == "sh" && strings.Contains(other.text, b.file) }) {
			r.t.Errorf("%s: no command reads %s", b.place, b.file)
		}
	default:
		kind, settings := "http", tree.Value().(map[string]any)
		if settings["url"] == nil {
			kind, settings["model"], settings["prompt"] = "agent", "local/any", "Hello."
		}
		r.compile(b, graphAround(r.parse(block{text: string(graph.JSON(object{"shown": object{"type": kind, "settings": settings}}))})))
	}
}

// readConnections dials none of them.
func (r *reader) readConnections(b block) {
	db, err := store.OpenMemory(r.t.Context())
	check(r.t, err)
	if _, problems := runtime.NewConnections(db, []byte(b.text), func(string) (string, bool) { return "", false }); problems != nil {
		r.t.Error(problems.In(b.place))
	}
	check(r.t, db.Close())
}

type object = map[string]any

// graphAround wires nodes in a row after an input, and gives each tool an agent.
func graphAround(shown *graph.Tree) []byte {
	nodes, edges, last := object{"start": object{"type": "input"}}, []object{}, "start"
	for _, id := range shown.Keys {
		nodes[id] = shown.Get(id).JSON()
		if shown.Get(id).Get("settings").Get("description") != nil {
			agent := id + "_agent"
			nodes[agent] = object{"type": "agent", "settings": object{"model": "local/any", "prompt": "Hello."}}
			edges, id = append(edges, object{"from": id, "to": agent + ".tools"}), agent
		}
		edges, last = append(edges, object{"from": last, "to": id}), id
	}
	return graph.JSON(object{"version": 1, "name": "around", "nodes": nodes, "edges": edges})
}

// compile takes no warning either.
func (r *reader) compile(b block, source []byte) {
	called := runtime.Beside(filepath.Join(r.dir, "shown.yaml"))
	if _, report := graph.Compile(source, builtin.Registry(), called); len(report.Problems) > 0 {
		r.t.Error(report.Problems.In(b.place))
	}
}
