package graph_test

import (
	"strings"
	"testing"

	"tenon/graph"
	"tenon/nodes/builtin"
)

func TestTheEntryOfAStoredVersionIsReadAsItWasAccepted(t *testing.T) {
	source := []byte(`version: 1
name: g
nodes:
  in: {type: input, settings: {schema: {type: object, required: [topic]}}}
  x: {type: transform, settings: {value: {text: Hello, world}}}
edges:
  - {from: in, to: x}
`)
	if _, problems := graph.Parse(source); problems == nil {
		t.Fatal("a file with this slip must be refused")
	}
	if schema := string(graph.EntryOf(source, builtin.Registry()).Input.JSON()); !strings.Contains(schema, "topic") {
		t.Errorf("the input's schema is %q", schema)
	}
}
