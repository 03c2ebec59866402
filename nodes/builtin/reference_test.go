package builtin_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"tenon/graph"
	"tenon/nodes/builtin"
)

var update = flag.Bool("update", false, "write the node reference again")

const referencePath = "../../docs/nodes.md"

const preface = `# Node reference

<!-- Made from the settings structs by "make generate". Edit those, not this. -->

A setting that is absent, ` + "`null` or `\"\"`" + ` takes its default. [Graphs](graphs.md#expressions) explains templates and expressions,
and [effects](effects.md) the settings of writes. A duration has a unit: 500ms, 30s, 5m, 1h30m, 7d.
`

var kinds = map[string]string{
	"text": "template", "url": "URL template", "value": "data with templates", "fields": "object with templates",
	"schema": "JSON Schema", "auto": "boolean or unset", "model": "connection/model", "connection": "connection's name",
	"graph": "graph's name", "body": "nodes and edges", "code": "JavaScript", "sql": "SQL template",
}

func TestTheReferenceIsFresh(t *testing.T) {
	var page strings.Builder
	page.WriteString(preface)
	for _, nodeType := range builtin.Registry().Types() {
		fmt.Fprintf(&page, "\n## `%s`\n\n%s\n\nResult: %s\n\n| Setting | Takes | Default | Meaning |\n|---|---|---|---|\n", nodeType.Name, nodeType.Help, nodeType.Yields)
		writeSettings(&page, "", nodeType.Form())
	}
	if *update {
		if err := os.WriteFile(referencePath, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, _ := os.ReadFile(referencePath); string(written) != page.String() {
		t.Error("docs/nodes.md is stale: run make generate")
	}
}

func writeSettings(page *strings.Builder, prefix string, form *graph.Form) {
	for _, name := range form.Order {
		setting := form.Properties[name]
		takes := cmp.Or(strings.Join(setting.Enum, ", "), kinds[setting.Kind], setting.Kind, setting.Type)
		if setting.Minimum != nil && setting.Maximum != nil {
			takes += fmt.Sprintf(", %.0f to %.0f", *setting.Minimum, *setting.Maximum)
		}
		fallback := cmp.Or(strings.Trim(string(setting.Default), `"`), setting.Unset)
		if slices.Contains(form.Required, name) {
			fallback = "*required*"
		}
		fmt.Fprintf(page, "| `%s%s` | %s | %s | %s |\n", prefix, name, takes, fallback, setting.Description)
		if writeSettings(page, prefix+name+".", setting); setting.Items != nil {
			writeSettings(page, prefix+name+"[].", setting.Items)
		}
	}
}
