package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"tenon/graph"
	"tenon/nodes/builtin"
)

// compile builds a document whose first node is the input "in" on line 4. Each edge is "from to".
func compile(nodes string, edges ...string) (*graph.Plan, graph.Report) {
	source := "version: 1\nname: g\nnodes:\n  in: {type: input}\n"
	for line := range strings.Lines(strings.TrimSpace(nodes)) {
		source += "  " + strings.TrimSpace(line) + "\n"
	}
	source += "edges:\n"
	for _, edge := range edges {
		from, to, _ := strings.Cut(edge, " ")
		source += fmt.Sprintf("  - {from: %s, to: %s}\n", from, to)
	}
	return graph.Compile([]byte(source), builtin.Registry(), nil)
}

const (
	anAgent  = "a: {type: agent, settings: {model: m/x, prompt: hi}}\n"
	aSwitch  = "s: {type: switch, settings: {cases: [{port: big, when: input.n > 1}]}}\n"
	twoEnds  = "r1: {type: output.response}\nr2: {type: output.response}\n"
	aLookup  = "t: {type: http, settings: {description: d, url: 'https://h.example'}}\n"
	aMapping = "x: {type: transform}\n"
)

func TestProblems(t *testing.T) {
	for name, c := range map[string]struct {
		nodes string
		edges []string
		want  string
	}{
		"unknown type": {"x: {type: tranform}", []string{"in x"}, `g:5: x: unknown type "tranform" (did you mean "transform"?) [unknown_type]`},
		"unknown setting": {"a: {type: agent, settings: {model: m/x, prompt: hi, max_retry: 1}}", []string{"in a"},
			`g:5: a: unknown setting "max_retry" (did you mean "max_retries"?) [unknown_setting]`},
		"missing setting": {"a: {type: agent, settings: {model: m/x}}", []string{"in a"}, `g:5: a: prompt is required [missing_setting]`},
		"model with no connection": {"a: {type: agent, settings: {model: qwen3, prompt: hi}}", []string{"in a"},
			`g:5: a: model must be a connection, a slash and a model, such as local/qwen3, not "qwen3" [invalid_value]`},
		"unknown node in an edge": {aMapping, []string{"in x", "x xx"}, `g:8: an edge names "xx", which is not a node (did you mean "x"?) [unknown_node]`},
		"unknown port": {aSwitch + aMapping, []string{"in s", "s.bgi x"},
			`g:9: s: it has no port "bgi"; it has big, default, error (did you mean "big"?) [unknown_port]`},
		"switch with no port": {aSwitch + aMapping, []string{"in s", "s x"}, `g:9: s: an edge must leave by one of its ports, such as s.big [unknown_port]`},
		"misspelt tools port": {anAgent + aLookup, []string{"in a", "t a.tool"}, `g:9: a: it has no incoming port "tool" (did you mean "tools"?) [unknown_port]`},
		"cycle":               {aMapping + "y: {type: transform}", []string{"in x", "x y", "y x"}, `g:9: x: the edges form a cycle: x → y → x [cycle]`},
		"unreachable":         {aMapping, nil, `g:5: x: nothing leads here from in, so it would never run [unreachable]`},
		"two inputs":          {"in2: {type: input}", nil, `g:5: in2: a graph has one input node, and in is already that [many_inputs]`},
		"edge into the input": {aMapping, []string{"in x", "x in"}, `g:8: in: a run starts here, so nothing can flow in from x [invalid_edge]`},
		"bad id": {"my-node: {type: transform}", []string{"in my-node"},
			`g:5: my-node: a node's id is at most 64 letters, digits and _, and does not start with a digit [invalid_name]`},
		"broken expression": {"x: {type: transform, settings: {value: {k: '{{ 1 + }}'}}}", []string{"in x"},
			`g:5: x: value.k: {{ 1 + }}: unexpected token EOF [invalid_expression]`},
		"braces on a condition": {"s: {type: switch, settings: {cases: [{port: p, when: '{{ true }}'}]}}", []string{"in s"},
			`g:5: s: cases[0].when is a bare expression: write it without {{ }} [invalid_expression]`},
		"unknown name": {"x: {type: transform, settings: {value: '{{ inptu.n }}'}}", []string{"in x"},
			`g:5: x: value: unknown name "inptu" (did you mean "input"?) [unknown_name]`},
		"no way to the environment": {"x: {type: transform, settings: {value: '{{ $env }}'}}", []string{"in x"}, `unknown name "$env"`},
		"not upstream": {aMapping + "y: {type: transform, settings: {value: '{{ nodes.x }}'}}", []string{"in x", "in y"},
			`g:6: y: value: x is not upstream, so it may not have run; add an edge from it [not_upstream]`},
		"args in a step": {"x: {type: http, settings: {url: 'https://h.example/{{ args.n }}'}}", []string{"in x"}, `only a node wired to an agent's tools can read it [unknown_name]`},
		"misspelt argument": {
			anAgent + "t: {type: http, settings: {description: d, parameters: {type: object, properties: {number: {}}}, url: 'https://h.example', query: {n: '{{ args.numbr }}'}}}",
			[]string{"in a", "t a.tools"}, `g:6: t: query.n: args.numbr is not among the tool's parameters (did you mean "number"?) [unknown_name]`},
		"tool of two agents": {
			anAgent + aMapping + "b: {type: agent, settings: {model: m/x, prompt: hi}}\nt: {type: http, settings: {description: d, url: '{{ nodes.x }}'}}",
			[]string{"in a", "in x", "x b", "t a.tools", "t b.tools"}, `x is not upstream of every agent that has this tool [not_upstream]`},
		"tool with flow edges":     {anAgent + aLookup, []string{"in a", "in t", "t a.tools"}, `it is a tool of a, so it can have no flow edges`},
		"tool with no description": {anAgent + "t: {type: http, settings: {url: 'https://h.example'}}", []string{"in a", "t a.tools"}, `a tool needs a description`},
		"output as a tool": {anAgent + "o: {type: output.webhook, settings: {url: 'https://h.example'}}", []string{"in a", "o a.tools"},
			`g:6: o: an output belongs to the runtime, which sends it once; it cannot be a tool of a [not_a_tool]`},
		"invalid schema": {"a: {type: agent, settings: {model: m/x, prompt: hi, output_schema: {type: strnig}}}", []string{"in a"}, `[invalid_schema]`},
		"schema that reads a file": {"a: {type: agent, settings: {model: m/x, prompt: hi, output_schema: {$ref: 'file:///tmp/s.json'}}}", []string{"in a"},
			`it refers to file:///tmp/s.json, which is outside it [invalid_schema]`},
		"GET with a body": {"x: {type: http, settings: {url: 'https://h.example', body: {a: 1}}}", []string{"in x"}, `a GET request has no body`},
		"JSON written as text": {`x: {type: output.webhook, settings: {url: 'https://h.example', body: '{ "a": "{{ input.a }}" }'}}`, []string{"in x"},
			`write it as an object`},
		"judge with no criteria":    {"a: {type: agent, settings: {model: m/x, prompt: hi, judge: {criteria: []}}}", []string{"in a"}, `a judge needs at least one criterion`},
		"two responses in parallel": {twoEnds, []string{"in r1", "in r2"}, `g:6: r2: a run has one output, and both this and r1 can be live`},
		"a response after a join":   {aSwitch + twoEnds, []string{"in s", "s.big r1", "s.big r2", "s.default r2"}, `[many_responses]`},
	} {
		t.Run(name, func(t *testing.T) {
			plan, report := compile(c.nodes, c.edges...)
			if got := report.Problems.In("g"); plan != nil || len(report.Problems) != 1 || !strings.Contains(got, c.want) {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestSoundGraphs(t *testing.T) {
	for name, c := range map[string]struct {
		nodes string
		edges []string
	}{
		"responses on the arms of a switch": {aSwitch + aMapping + twoEnds, []string{"in s", "s.big x", "x r1", "s.default r2"}},
		"a response for the error":          {anAgent + twoEnds, []string{"in a", "a r1", "a.error r2"}},
		"ids in any script":                 {"주문: {type: transform}\nनाम: {type: transform}\nx: {type: transform, settings: {value: '{{ [nodes.주문, nodes.नाम] }}'}}", []string{"in 주문", "주문 नाम", "नाम x"}},
		"candidate in a rule":               {"a: {type: agent, settings: {model: m/x, prompt: hi, judge: {criteria: [{name: n, rule: len(candidate.text) < 9}]}}}", []string{"in a"}},
	} {
		if plan, report := compile(c.nodes, c.edges...); plan == nil || len(report.Problems) > 0 {
			t.Errorf("%s: %s", name, report.Problems.In("g"))
		}
	}
}

func TestEveryProblemComesAtOnceInLineOrder(t *testing.T) {
	_, report := compile("x: {type: nope}\ny: {type: transform, settings: {valeu: 1}}\nz: {type: transform, settings: {value: '{{ nodes.q }}'}}", "in x", "x y", "y.nope z")
	var got []string
	for _, p := range report.Problems {
		got = append(got, fmt.Sprint(p.Line, " ", p.Node, " ", p.Field, " ", p.Code))
	}
	if want := "[5 x  unknown_type 6 y valeu unknown_setting 7 z value unknown_node 11 y  unknown_port]"; fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
	if len(report.Nodes) != 3 {
		t.Errorf("a draft with problems still needs its outlines, got %v", report.Nodes)
	}
}

func TestMaxRetriesWithNothingToRejectIsAWarning(t *testing.T) {
	plan, report := compile("a: {type: agent, settings: {model: m/x, prompt: hi, max_retries: 3}}", "in a")
	if got := report.Problems.In("g"); plan == nil || !strings.Contains(got, "warning") || !strings.Contains(got, "set provider_retries") {
		t.Errorf("got %q", got)
	}
}

func TestDocumentProblems(t *testing.T) {
	for source, want := range map[string]string{
		"":                       "a graph is an object",
		"version: 2\nname: g":    "reads version 1 of the format, not 2 [unknown_version]",
		"name: g":                "version is required",
		"version: 1\nname: a/b":  "[invalid_name]",
		"version: 1\nname: g":    "[no_input]",
		"version: 1\nnodes: [1]": "nodes must be an object, not a list",
		"version: 1\nnode: {}":   `unknown key "node" (did you mean "nodes"?)`,
		"version: 1\nname: g\nnodes: {a: }\nedges: [x, ~, {form: a}]": `in an edge, unknown key "form" (did you mean "from"?)`,
	} {
		if plan, report := graph.Compile([]byte(source), builtin.Registry(), nil); plan != nil || !strings.Contains(report.Problems.In("g"), want) {
			t.Errorf("%q\n got %s\nwant %s", source, report.Problems.In("g"), want)
		}
	}
}

func TestDigestIgnoresLayoutAndFormat(t *testing.T) {
	digest := func(source string) string {
		plan, report := graph.Compile([]byte(source), builtin.Registry(), nil)
		if plan == nil {
			t.Fatal(report.Problems)
		}
		return plan.Digest
	}
	base := digest("version: 1\nname: g\nnodes: {in: {type: input, label: a}}")
	if digest(`{"name":"g","version":1,"nodes":{"in":{"label":"a","type":"input"}},"layout":{"nodes":{"in":{"x":1,"y":2}}}}`) != base {
		t.Error("layout or format changed the digest")
	}
	if digest("version: 1\nname: g\nnodes: {in: {type: input, settings: {schema: {type: object}}}}") == base {
		t.Error("a setting did not change the digest")
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, size := range []int{100, 1000} {
		nodes, edges := "n0: {type: transform}\n", []string{"in n0"}
		for i := 1; i < size; i++ {
			nodes += fmt.Sprintf("n%d: {type: transform, settings: {value: '{{ nodes.n%d + 1 }}'}}\n", i, i-1)
			edges = append(edges, fmt.Sprintf("n%d n%d", i-1, i))
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				if plan, report := compile(nodes, edges...); plan == nil {
					b.Fatal(report.Problems)
				}
			}
		})
	}
}
