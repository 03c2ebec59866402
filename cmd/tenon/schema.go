package main

import (
	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes/builtin"
)

type schemaCommand struct {
	Of string `arg:"" name:"of" enum:"graph,fixture" help:"graph or fixture."`
}

// Run prints the schema.
func (c schemaCommand) Run() error {
	stdout.json(c.schema())
	return stdout.err
}

func (c schemaCommand) schema() *graph.EditorSchema {
	if c.Of == "fixture" {
		return fixtures.Schema()
	}
	types, help := builtin.Registry(), map[string]string{}
	for _, t := range types.Types() {
		help[t.Name] = t.Help
	}
	return graph.DocumentSchema(types, help)
}
