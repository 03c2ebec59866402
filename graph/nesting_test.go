package graph_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestNestedAgentsAndGuards(t *testing.T) {
	inner := func(id string) string {
		return id + ": {type: agent, settings: {model: m/x, prompt: hi, description: d}}\n"
	}
	guarded := func(guard string) string {
		return "a: {type: agent, settings: {model: m/x, prompt: hi, guards: [{at: round_end, " + guard + "}]}}"
	}
	classify := func(classes string) string {
		return "a: {type: classify, settings: {model: m/x, text: hi, classes: [" + classes + "]}}"
	}
	const (
		send   = "t: {type: http, settings: {description: d, terminal: true, method: POST, url: 'https://h.example'}}\n"
		output = "o: {type: output.webhook, settings: {url: 'https://h.example'}}\n"
	)
	for name, c := range map[string]struct{ nodes, edges, code, want string }{
		"its own tool":         {anAgent + inner("b"), "b a.tools,b b.tools", "cycle", "without end"},
		"a cycle of two":       {anAgent + inner("b") + inner("c"), "b a.tools,c b.tools,b c.tools", "cycle", "without end"},
		"a step as a tool":     {inner("a") + inner("b"), "b a.tools,a b.tools", "invalid_edge", "no flow edges"},
		"no description":       {anAgent + "b: {type: agent, settings: {model: m/x, prompt: hi}}", "b a.tools", "missing_setting", "needs a description"},
		"an inner owner":       {anAgent + inner("b") + send + output, "b a.tools,t b.tools,a o", "ambiguous_owner", "an inner agent can call it"},
		"an owner two down":    {anAgent + inner("b") + inner("c") + send + output, "b a.tools,c b.tools,t c.tools,a o", "ambiguous_owner", "an inner agent can call it"},
		"an owner of both":     {anAgent + inner("b") + send + output, "b a.tools,t b.tools,t a.tools,a o", "ambiguous_owner", "an inner agent can call it"},
		"a guard with no test": {guarded("message: no"), "", "invalid_value", "exactly one of"},
		"a guard with two":     {guarded("pattern: a, pii: [email]"), "", "invalid_value", "exactly one of"},
		"when that redacts":    {guarded("when: 'true', action: redact"), "", "invalid_value", "no text to redact"},
		"a broken pattern":     {guarded("pattern: '('"), "", "invalid_value", "pattern"},
		"an unknown pii":       {guarded("pii: [emial]"), "", "invalid_value", `did you mean "email"`},
		"one class":            {classify("x"), "", "invalid_value", "at least two"},
		"one class twice":      {classify("x, X"), "", "invalid_value", "two classes are named"},
		"a class named error":  {classify("x, error"), "", "invalid_value", "cannot name a port"},
	} {
		t.Run(name, func(t *testing.T) {
			plan, report := compile(c.nodes, strings.Split(strings.TrimSuffix("in a,"+c.edges, ","), ",")...)
			if got := report.Problems.In("g"); plan != nil || !strings.Contains(got, c.want) || !strings.Contains(got, "["+c.code+"]") {
				t.Errorf("got %s, want %s [%s]", got, c.want, c.code)
			}
		})
	}

	plan, report := compile(anAgent+inner("b")+inner("c")+send, "in a", "b a.tools", "c a.tools", "t b.tools", "t c.tools")
	if got := fmt.Sprint(report.Channels); plan == nil || !plan.Nodes["b"].Writes || got != "[t delivers when a calls it]" {
		t.Errorf("two inner agents that share a tool gave %s, %s", got, report.Problems.In("g"))
	}
}
