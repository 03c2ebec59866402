package web

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/store"
)

const doubler = `version: 1
name: doubler
nodes:
  start: {type: input}
  double: {type: transform, settings: {value: "{{ input.n * 2 }}"}}
  result: {type: output.response, settings: {value: "{{ nodes.double }}"}}
edges:
  - {from: start, to: double}
  - {from: double, to: result}
`

const doublerCases = "\uFEFFgraph: elsewhere.yaml\r\ncases:\r\n" +
	"  - {name: zero (0), input: {n: 0}, expect: {output: 0}} # Whatever the factor.\r\n" +
	"  - {name: two, input: {n: 2}, expect: {output: 4}}\r\n"

func TestAFixtureIsStoredAndRun(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const fixture, test = " /graphs/doubler/fixture", "POST /graphs/doubler/test"
	tag := `"` + store.Digest([]byte(doublerCases)) + `"`
	secret := filepath.Join(t.TempDir(), "note.txt")
	must(t, os.WriteFile(secret, []byte("private"), 0o600))
	s.table([]call{
		{name: "no graph", route: "PUT" + fixture, body: doublerCases, status: 404, code: "not_found"},
		{name: "the graph", route: "PUT /graphs/doubler", body: doubler, status: 200},
		{name: "none to read", route: "GET" + fixture, status: 404, code: "not_found", detail: "has no fixture"},
		{name: "none to run", route: test, status: 404, code: "not_found", detail: "has no fixture"},
		{name: "none to list", route: "GET /graphs/doubler/cases", status: 200, want: fields{"cases": "[]", "revision": `""`}},
		{name: "not text", route: "PUT" + fixture, body: "\xff\x00", status: 422, code: "invalid_fixture"},
		{name: "save", route: "PUT" + fixture, header: headers{"If-None-Match": "*"}, body: doublerCases, status: 200,
			want: fields{"cases.#.line": "[3,4]", "problems": "[]"}, wantHeader: headers{"ETag": tag}},
		{name: "only create", route: "PUT" + fixture, header: headers{"If-None-Match": "*"}, body: "x", status: 412, code: "stale_revision"},
		{name: "a stale tab", route: "PUT" + fixture, header: headers{"If-Match": `"older"`}, body: "x", status: 412, code: "stale_revision"},
		{name: "an open editor saves", route: "PUT /graphs/doubler", header: headers{"If-Match": `"1"`}, body: strings.Replace(doubler, "* 2", "* 3", 1), status: 200},
		{name: "all", route: test, status: 200, want: fields{"cases.#.failures.#": "[0,1]", "coverage.#.cases": "[2,2,2]"}},
		{name: "one", route: test, body: `{"case":"zero (0)","crash":true}`, status: 200, want: fields{"cases.#(crashes>0)#.case": `["zero (0)"]`, "cases.#": "1"}},
		{name: "no such case", route: test, body: `{"case":"zero"}`, status: 404, code: "not_found", detail: `no case "zero"`},
	})
	if got := s.expect(call{route: "GET" + fixture, status: 200, wantHeader: headers{"ETag": tag}}).body; got != doublerCases {
		t.Errorf("the fixture came back as %q", got)
	}
	s.table([]call{
		{name: "cases make no example", route: "GET /graphs", status: 200, want: fields{`graphs.#(name=="doubler").example`: "false", "graphs.0.example": "true"}},
		{name: "delete a case", route: "DELETE /graphs/doubler/cases?case=two", header: headers{"If-Match": tag}, status: 200, want: fields{"cases.#.name": `["zero (0)"]`}},
		{name: "and the last", route: "DELETE /graphs/doubler/cases?case=zero+(0)", status: 200, want: fields{"text": `""`, "problems": "[]"}},
		{name: "anchors", route: "PUT" + fixture, body: "graph: g\ncases:\n- {name: a, input: &in {}}\n- {name: b, input: *in}", status: 200},
		{name: "keep their case", route: "DELETE /graphs/doubler/cases?case=a", status: 409, code: "case_shared", detail: "line 3"},
		{name: "a file of the server", route: "PUT" + fixture, status: 200,
			body: "graph: g\ncases:\n- {name: a, input: {n: 1, f: {$file: " + string(graph.JSON(secret)) + "}}, expect: {status: succeeded}}",
			want: fields{"problems.#.code": `["unknown_file"]`, "problems.0.line": "3"}},
		{name: "is not read", route: test, status: 200, want: fields{"cases.#.failures.#": "[1]", "coverage.#.cases": "[0,0,0]"}},
		{name: "a stale delete", route: "DELETE" + fixture, header: headers{"If-Match": tag}, status: 412, code: "stale_revision"},
		{name: "delete", route: "DELETE" + fixture, status: 204},
		{name: "gone", route: "DELETE" + fixture, status: 404, code: "not_found"},
	})
}

func TestPublishingRunsTheCases(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const publish = "POST /graphs/doubler/publish"
	s.publish("doubler", doubler)
	s.table([]call{
		{name: "cases", route: "PUT /graphs/doubler/fixture", body: doublerCases, status: 200},
		{name: "an override that is not needed", route: publish, body: `{"override":"In case."}`, status: 200, want: fields{"version": "2", "override": ""}},
		{name: "break it", route: "PUT /graphs/doubler", body: strings.Replace(doubler, "* 2", "* 3", 1), status: 200},
		{name: "stopped", route: publish, status: 422, code: "cases_failed", detail: "doubler.test.yaml:4", want: fields{"details.cases.#.failures.#": "[0,1]"}},
		{name: "a blank reason", route: publish, body: `{"override":" "}`, status: 422, code: "cases_failed"},
		{name: "overridden", route: publish, body: `{"override":"It triples now."}`, status: 200, want: fields{"version": "3", "override.cases": `["two"]`}},
		{name: "recorded", route: "GET /graphs/doubler/versions", status: 200, want: fields{
			"versions.#.override.reason": `["It triples now."]`, "versions.0.override.by": `"key:TENON_ADMIN_KEY"`, "versions.0.override.cases": `["two"]`,
		}},
		{name: "a broken fixture", route: "PUT /graphs/doubler/fixture", body: "cases: [", status: 200, want: fields{"problems.#.code": `["syntax"]`}},
		{name: "stops it too", route: publish, status: 422, code: "cases_failed", want: fields{"details.cases.#.case": `[""]`}},

		{name: "a caller", route: "PUT /graphs/caller", status: 200, body: strings.NewReplacer("name: doubler", "name: caller",
			`transform, settings: {value: "{{ input.n * 2 }}"}`, `graph, settings: {graph: doubler, input: "{{ input }}"}`).Replace(doubler)},
		{name: "its cases", route: "PUT /graphs/caller/fixture", body: "graph: g\ncases: [{name: a, input: {n: 2}, expect: {output: 6}}]", status: 200},
		{name: "another draft of the called graph", route: "PUT /graphs/doubler", body: doubler, status: 200},
		{name: "they meet the published one", route: "POST /graphs/caller/publish", status: 200},
	})
}

func TestRunsKeptAtOnceAllBecomeCases(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.publish("doubler", doubler)
	run := s.expect(call{route: "POST /graphs/doubler/runs?wait=60s", body: `{"input":{"n":4}}`, status: 200})
	if answers := s.atOnce(3, func(int) call { return call{route: "POST /runs/" + run.text("id") + "/case"} }); len(answers[200]) != 3 {
		t.Fatalf("the answers are %v", answers)
	}
	s.expect(call{route: "POST /graphs/doubler/test", status: 200, want: fields{"cases.#.failures.#": "[0,0,0]"}})
}

func TestASuiteIsBounded(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	endless := store.Graph{Draft: store.Draft{
		Name: "doubler", Fixture: []byte(doublerCases),
		Source: []byte(strings.Replace(doubler, `transform, settings: {value: "{{ input.n * 2 }}"}`, `code, settings: {code: "for (;;) {}", timeout: 5m}`, 1)),
	}}
	brief := tester{s.server, make(chan struct{}, 1), 200 * time.Millisecond}
	huge := endless
	huge.Source = []byte(strings.Replace(doubler, `transform, settings: {value: "{{ input.n * 2 }}"}`, `for_each, settings: {items: "{{ 1..90000 }}", body: {nodes: {
    inner: {type: for_each, settings: {items: "{{ 1..90000 }}", body: {nodes: {one: {type: transform, settings: {value: 1}}}}}}}}}`, 1))
	for _, g := range []store.Graph{endless, huge} {
		report, err := brief.runSuite(t.Context(), g, nil, fixtures.Options{})
		if must(t, err); !strings.Contains(report.Results[0].Failures[0], "were stopped after 200ms") {
			t.Errorf("the report is %s", graph.JSON(report))
		}
	}

	brief.slots <- struct{}{}
	if _, err := brief.runSuite(t.Context(), endless, nil, fixtures.Options{}); err == nil || !strings.Contains(err.Error(), "busy") {
		t.Errorf("with no free slot, the error is %v", err)
	}
	<-brief.slots

	// The library is asked once the suite has begun.
	ctx, hangUp := context.WithCancel(t.Context())
	calling := endless
	calling.Source = []byte(strings.Replace(doubler, `transform, settings: {value: "{{ input.n * 2 }}"}`, `graph, settings: {graph: inner}`, 1))
	patient := tester{s.server, brief.slots, time.Hour}
	_, err := patient.runSuite(ctx, calling, func(string) ([]byte, error) {
		time.AfterFunc(100*time.Millisecond, hangUp)
		return []byte(strings.Replace(string(endless.Source), "doubler", "inner", 1)), nil
	}, fixtures.Options{})
	if err == nil || !strings.Contains(err.Error(), "the request ended") || len(patient.slots) != 0 {
		t.Errorf("after a hang-up, the error is %v, and %d slots are taken", err, len(patient.slots))
	}
}
