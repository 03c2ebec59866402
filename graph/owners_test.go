package graph_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestOwnership(t *testing.T) {
	const (
		url      = "url: 'https://h.example/{{ input.id }}', "
		toolBody = "body: {chat: 1, text: '{{ args.text }}'}"
		nodeBody = "body: {chat: 1, text: '{{ nodes.a.text }}'}"
		paired   = "[t delivers; o only if a answers in text]"
		apart    = "[t delivers when a calls it o delivers]"
	)
	output := func(id, settings string) string {
		return id + ": {type: output.webhook, settings: {" + settings + "}}\n"
	}
	step := func(settings string) string { return "o: {type: http, settings: {" + settings + "}}\n" }

	for name, c := range map[string]struct{ tool, after, want string }{
		"the same request":      {"terminal: true, " + url + toolBody, output("o", url+nodeBody), paired},
		"spaced otherwise":      {"terminal: true, " + url + toolBody, output("o", "url: 'https://h.example/{{input.id}}', "+nodeBody), paired},
		"the agent's id in URL": {"terminal: true, url: 'https://h.example/{{ args.text }}'", output("o", "url: 'https://h.example/{{ nodes.a.text }}'"), paired},
		"one name":              {"terminal: true, channel: c, " + url + toolBody, output("o", "channel: c, url: 'https://other.example'"), paired},
		"a step by name":        {"terminal: true, channel: c, " + url + toolBody, step("channel: c, method: PUT, " + url), paired},

		"not terminal":           {url + toolBody, output("o", url+nodeBody), "it is not terminal"},
		"not terminal, one name": {"channel: c, " + url + toolBody, output("o", "channel: c, "+url), "it is not terminal"},
		"another chat":           {"terminal: true, " + url + toolBody, output("o", url+"body: {chat: 2, text: '{{ nodes.a.text }}'}"), "their requests differ"},
		"another header":         {"terminal: true, " + url + toolBody, output("o", url+nodeBody+", headers: {x: y}"), "their requests differ"},
		"not from the agent":     {"terminal: true, " + url + toolBody, output("o", url+"body: {chat: 1, text: '{{ input.text }}'}"), "their requests differ"},
		"several outputs":        {"terminal: true, " + url + toolBody, output("o", url+nodeBody) + output("o2", url+nodeBody), "several nodes could stand in for it (o, o2)"},

		"another destination":  {"terminal: true, " + url + toolBody, output("o", "url: 'https://other.example', "+nodeBody), apart},
		"named apart":          {"terminal: true, channel: c, " + url + toolBody, output("o", "channel: d, "+url+nodeBody), apart},
		"a step with no name":  {"terminal: true, " + url + toolBody, step("method: POST, " + url + nodeBody), apart},
		"a step, not terminal": {"channel: c, " + url + toolBody, step("channel: c, method: POST, " + url), apart},
		"a tool that reads":    {"effect: read, " + url + toolBody, output("o", url+nodeBody), "[o delivers]"},
	} {
		t.Run(name, func(t *testing.T) {
			tool := "t: {type: http, settings: {description: d, parameters: {type: object, properties: {text: {}}}, method: POST, " + c.tool + "}}\n"
			edges := []string{"in a", "t a.tools", "a x", "x o"}
			if strings.Contains(c.after, "o2") {
				edges = append(edges, "a o2")
			}
			plan, report := compile(anAgent+aMapping+tool+c.after, edges...)
			if plan != nil {
				if got := fmt.Sprint(report.Channels); got != c.want {
					t.Errorf("got %s, want %s", got, c.want)
				}
			} else if p := report.Problems[0]; p.Code != "ambiguous_owner" || p.Node != "o" || !strings.Contains(p.Message, c.want) {
				t.Errorf("got %s, want %s", report.Problems.In("g"), c.want)
			}
		})
	}
}

func TestAnOutputBesideTheAgentIsNotItsPair(t *testing.T) {
	plan, report := compile(anAgent+
		"t: {type: http, settings: {description: d, terminal: true, method: POST, url: 'https://h.example'}}\n"+
		"o: {type: output.webhook, settings: {url: 'https://h.example'}}", "in a", "t a.tools", "in o")
	if plan == nil || len(plan.Nodes["o"].Pairs) != 0 {
		t.Errorf("got %v %v", report.Problems, report.Channels)
	}
}
