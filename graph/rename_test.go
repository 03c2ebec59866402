package graph_test

import (
	"slices"
	"strings"
	"testing"

	"tenon/graph"
	"tenon/nodes/builtin"
)

func parsed(t *testing.T, source string) *graph.Tree {
	t.Helper()
	tree, problems := graph.Parse([]byte(source))
	if problems != nil {
		t.Fatal(problems)
	}
	return tree
}

// In each document @ stands for the id that must change. Any other "old" must stay.
func TestRename(t *testing.T) {
	value := func(text string) string {
		return "nodes:\n  '@': {type: input}\n  x:\n    type: transform\n    settings:\n      value: |-\n        " + text
	}
	guard := func(when string) string {
		return "nodes:\n  '@': {type: http}\n  a:\n    type: agent\n    settings:\n      guards:\n      - when: |-\n          " + when
	}
	for name, c := range map[string]struct {
		document, path string
		unsure         []string
	}{
		"fields":         {document: value("é😀 {{ 'é😀' + nodes.@.a }} {{nodes?.@}} {{ nodes['@'] ?? nodes[\"@\"].old }} {{ nodes . @ }}")},
		"look-alikes":    {document: value(`nodes.old {{ "nodes.old" + nodes.older + input.nodes.old + input.old + nodes.x.old }} {{ {old: nodes.@}.old }}`)},
		"in a closure":   {document: value("{{ map(nodes.@, .old + nodes.@.n) }}")},
		"a local name":   {document: value("{{ let nodes = {old: 1}; nodes.old }}")},
		"beside a fault": {document: value("{{ 1 + }} {{ nodes.@ }} {{ open")},
		"a computed key": {document: value("{{ nodes[input.which] ?? nodes.@ }}"), unsure: []string{"x"}},
		"a guard":        {document: guard(`call.tool == "@" || '@' != call?.tool || call.tool not in ["@", "older"] || call.args.a == "old" || text == "old"`)},
		"a loose guard":  {document: guard(`call.tool startsWith "old"`), unsure: []string{"a"}},
		"every kind of setting": {document: `
nodes:
  '@': {type: input, label: old}
  s: {type: switch, settings: {cases: [{port: old, when: " nodes.@.n > 1"}]}}
  h: {type: http, settings: {url: "https://old.example/{{ nodes.@ }}", headers: {old: "{{ nodes.@ }}"}, channel: old, misspelt: 1}}
  q: {type: sql, settings: {query: "select nodes.old, {{ nodes.@ }}"}}
  c: {type: code, settings: {code: "return '{{ nodes.old }}'", input: ["{{ nodes.@ }}"]}}
edges: [{from: '@', to: s}, {from: s.old, to: '@.tools'}, {from: older, to: h}, 7]
layout: {nodes: {'@': {x: 1}, older: {x: 2}}}`},
		"a frame": {document: `
nodes:
  '@': {type: for_each, settings: {body: {nodes: {x: {type: transform}}}}}
  each: {type: for_each, settings: {body: {nodes: {x: {type: transform, settings: {value: "{{ nodes.@ }}"}}}}}}
layout: {nodes: {'@/x': {x: 1}}}`},
		"in one of two bodies": {path: "a/old", document: `
nodes:
  a: {type: loop, settings: {until: nodes.@, body: {nodes: {'@': {type: wait}, x: {type: transform, settings: {value: "{{ nodes.@ }}"}}}, edges: [{from: '@', to: x}]}}}
  b: {type: loop, settings: {until: nodes.old, body: {nodes: {old: {type: wait}}, edges: [{from: old, to: x}]}}}
layout: {nodes: {'a/@': {x: 1}, b/old: {x: 2}}}`},
	} {
		for _, ids := range [][2]string{{"old", "fresh"}, {"old", "नाम"}, {"ชื่อ", "not"}} {
			with := func(id string) string { return strings.ReplaceAll(c.document, "@", id) }
			path := ids[0]
			if c.path != "" {
				path = strings.Replace(c.path, "old", ids[0], 1)
			}
			if strings.Contains(c.document, "nodes . @") && ids[0] != "old" {
				continue // A name with marks cannot follow a space.
			}
			tree := parsed(t, with(ids[0]))
			unsure, err := graph.Rename(tree, builtin.Registry(), map[string]string{path: ids[1]})
			if got, want := string(tree.JSON()), string(parsed(t, with(ids[1])).JSON()); err != nil || got != want || !slices.Equal(unsure, c.unsure) {
				t.Errorf("%s, %v: %v, unsure of %v\n got %s\nwant %s", name, ids, err, unsure, got, want)
			}
		}
	}
}

func TestRenameSwapsAndRefuses(t *testing.T) {
	const document = `{"nodes":{"a":{"type":"input"},"b":{"type":"wait","settings":{"for":"{{ nodes.a + nodes.b }}"}}}}`
	tree := parsed(t, document)
	for want, ids := range map[string]map[string]string{"no node": {"c": "d"}, "another node": {"a": "b"}, "letters": {"a": "a-b"}, "digits": {"a": ""}} {
		if _, err := graph.Rename(tree, builtin.Registry(), ids); err == nil || !strings.Contains(err.Error(), want) || string(tree.JSON()) != document {
			t.Errorf("%v: got %v and %s, want %q", ids, err, tree.JSON(), want)
		}
	}
	_, err := graph.Rename(tree, builtin.Registry(), map[string]string{"a": "b", "b": "a"})
	if want := `{"nodes":{"b":{"type":"input"},"a":{"type":"wait","settings":{"for":"{{ nodes.b + nodes.a }}"}}}}`; err != nil || string(tree.JSON()) != want {
		t.Errorf("got %s, %v", tree.JSON(), err)
	}
}
