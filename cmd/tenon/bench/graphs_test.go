//go:build linux

package bench

import (
	"fmt"
	"strings"
)

// document puts nodes between an input and a response, which follows the node named last.
func document(nodes, edges, response string) string {
	return fmt.Sprintf(`version: 1
name: work
nodes:
  start: {type: input}
%s
  reply: {type: output.response, settings: {value: "{{ %s }}"}}
edges:
%s
  - {from: last, to: reply}
`, nodes, response, edges)
}

// chain adds 1 to its number in each of a row of transforms.
func chain(length int) string {
	var nodes, edges strings.Builder
	before, value := "start", "input.n"
	for left := length; left > 0; left-- {
		id := fmt.Sprint("add", left)
		if left == 1 {
			id = "last"
		}
		fmt.Fprintf(&nodes, "  %s: {type: transform, settings: {value: \"{{ %s + 1 }}\"}}\n", id, value)
		fmt.Fprintf(&edges, "  - {from: %s, to: %s}\n", before, id)
		before, value = id, "nodes."+id
	}
	return document(nodes.String(), edges.String(), value)
}

// agent has a catalogue of tools, of which the model calls the one named next.
func agent(o *outside, tools int) string {
	var nodes, edges strings.Builder
	fmt.Fprintf(&nodes, "  last: {type: agent, settings: {model: mock/counter, prompt: \"{{ input.n }}\", max_iterations: %d}}\n", o.calls+1)
	edges.WriteString("  - {from: start, to: last}\n")
	for i := range tools {
		id := strings.TrimSuffix(fmt.Sprint("next_", i), "_0")
		fmt.Fprintf(&nodes, `  %s:
    type: http
    settings:
      description: Give the number that follows another, in register %d.
      parameters: {type: object, required: [n], properties: {n: {type: integer}}}
      url: "%s/next/{{ args.n }}"
`, id, i, o.URL)
		fmt.Fprintf(&edges, "  - {from: %s, to: last.tools}\n", id)
	}
	return document(nodes.String(), edges.String(), "nodes.last.text")
}

// forEach doubles each number from 1 to its own, and sums them.
func forEach() string {
	return document(`  last:
    type: for_each
    settings:
      items: "{{ 1..input.n }}"
      body: {nodes: {double: {type: transform, settings: {value: "{{ item * 2 }}"}}}}
      result: "{{ nodes.double }}"`, "  - {from: start, to: last}", "sum(nodes.last)")
}

// waiter waits for a person if its number is even, and otherwise for a day.
func waiter() string {
	return document(`  which: {type: switch, settings: {cases: [{port: even, when: "input.n % 2 == 0"}]}}
  ask: {type: approval, settings: {message: Go on?}}
  last: {type: wait, settings: {for: 1d}}`, `  - {from: start, to: which}
  - {from: which.even, to: ask}
  - {from: which.default, to: last}
  - {from: ask.approved, to: last}`, "input.n")
}
