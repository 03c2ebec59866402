package main

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"tenon/graph"
)

var updateSchemas = flag.Bool("update", false, "write docs/schema again")

func TestTheSchemasAreFresh(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"graph", "fixture"} {
		printed, err := exec.Command("tenon", "schema", name).Output()
		check(t, err)
		path := "../../docs/schema/" + name + ".json"
		if *updateSchemas {
			check(t, os.WriteFile(path, printed, 0o644))
		}
		if written, _ := os.ReadFile(path); string(written) != string(printed) {
			t.Errorf("docs/schema/%s.json is stale: run make generate", name)
		}
	}
}

// validator gives a function that says how a file breaks a schema, or "".
func validator(t *testing.T, name string) func(source []byte) string {
	document, err := graph.ParseJSON(graph.JSON(schemaCommand{name}.schema()))
	check(t, err)
	compiler := jsonschema.NewCompiler()
	check(t, compiler.AddResource("tenon:schema", document))
	schema, err := compiler.Compile("tenon:schema")
	check(t, err)
	return func(source []byte) string {
		tree, problems := graph.Parse(source)
		if problems != nil {
			t.Fatal(problems)
		}
		if err := schema.Validate(tree.Value()); err != nil {
			return err.Error()
		}
		return ""
	}
}

func TestTheSchemasTakeEveryFileInTheRepository(t *testing.T) {
	t.Parallel()
	validators, seen := map[string]func([]byte) string{"nodes": validator(t, "graph"), "cases": validator(t, "fixture")}, map[string]int{}
	check(t, filepath.WalkDir("../..", func(path string, item fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case item.IsDir() && path != "../.." && (item.Name() == "node_modules" || strings.HasPrefix(item.Name(), ".")):
			return fs.SkipDir
		case item.Name() == "crashtest": // Its graphs have blanks that its tests fill in.
			return fs.SkipDir
		case filepath.Ext(path) != ".yaml" || item.Name() == "broken.yaml":
			return nil
		}
		source, err := os.ReadFile(path)
		tree, problems := graph.Parse(source)
		if problems != nil {
			t.Error(problems.In(path))
		}
		for key, validate := range validators {
			if tree.Get(key) == nil {
				continue
			}
			if seen[key]++; validate(source) != "" {
				t.Errorf("%s: %s", path, validate(source))
			}
		}
		return err
	}))
	if seen["nodes"] < 30 || seen["cases"] < 30 {
		t.Errorf("only so many files were found: %v", seen)
	}
}

func TestTheSchemasTellSlipsFromShortForms(t *testing.T) {
	t.Parallel()
	for _, kind := range []struct {
		name, frame string
		// parts has what the schema says of each, or "" if it takes it.
		parts map[string]string
	}{
		{"graph", "{version: 1, name: g, nodes: {n: %s}}", map[string]string{
			`{type: input, settings: null, label: ""}`:                                                       "",
			`{type: agent, settings: {model: a/b, prompt: p, max_iterations: "", timeout: null, judge: ""}}`: "",
			`{type: switch, settings: {cases: [{when: true, port: p}]}}`:                                     "",
			`{type: agnet}`: "/type': value must be one of",
			`{type: agent}`: "missing property 'settings'",
			`{type: agent, settings: {model: "", prompt: p}}`:                                                "/model': minLength",
			`{type: agent, settings: {model: a/b, prompt: p, max_iteration: 3}}`:                             "'max_iteration' not allowed",
			`{type: agent, settings: {model: a/b, prompt: p, max_iterations: "3"}}`:                          "/max_iterations': '3' does not match",
			`{type: agent, settings: {model: a/b, prompt: p, timeout: 30 s}}`:                                "does not match pattern",
			`{type: for_each, settings: {items: [], body: {nodes: {m: {type: wait, settings: {fro: 1s}}}}}}`: "'fro' not allowed",
			`{type: for_each, settings: {items: [], body: {edges: [{from: a}]}}}`:                            "missing property 'to'",
		}},
		{"fixture", "{graph: g.yaml, cases: [{name: a, %s}]}", map[string]string{
			`expect: null, user: null, memory: ""`:                              "",
			`judges: {a: [Fine., {error: {score: 1}}, {error: {status: 503}}]}`: "",
			`expects: {}`:                                        "'expects' not allowed",
			`models: {a: {text: Hi.}}`:                           "got object, want array",
			`judges: {a: [{polite: 1}]}`:                         "/polite': got number, want object",
			`replies: {a: [{error: timout}]}`:                    "/error': value must be one of",
			`decisions: {a: [approved]}`:                         "value must be one of 'approve'",
			`runs: [{expect: {effects: [{stauts: delivered}]}}]`: "'stauts' not allowed",
			`expect: {events: [{type: model.retryed}]}`:          "/type': value must be one of",
		}},
	} {
		validate := validator(t, kind.name)
		for part, want := range kind.parts {
			if got := validate(fmt.Appendf(nil, kind.frame, part)); !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%s\n got %s\nwant %s", part, got, want)
			}
		}
	}
}
