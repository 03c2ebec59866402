package web

import (
	"fmt"
	"strings"
	"testing"

	"tenon/store"

	"tenon/fixtures"
	"tenon/graph"
)

// misspelt is echo with an unknown setting on line 5.
func misspelt(name string) string { return strings.Replace(echo(name), "value:", "valeu:", 1) }

func TestSavingADraft(t *testing.T) {
	s := newSite(t)
	asJSON := `{"version":1,"name":"a","nodes":{"z":{"type":"input"},"b":{"type":"transform","settings":{"value":` + bigID + `}}}}`
	s.table([]call{
		{name: "YAML", route: "PUT /graphs/a", body: echo("a"), status: 200, wantHeader: headers{"ETag": `"1"`}, want: fields{
			"revision": "1", "version": "0", "published": "false", "cases": "[]", "report.problems": "[]", "report.nodes.start.entry": "true",
		}},
		{name: "no content type", route: "PUT /graphs/a", header: headers{"Content-Type": ""}, body: echo("a"), status: 200},
		{name: "a draft may have problems", route: "PUT /graphs/a", body: misspelt("a"), status: 200, want: fields{
			`report.problems.#(code=="unknown_setting").line`: "5", `report.problems.#(code=="unknown_setting").nearest`: `"value"`,
		}},
		{name: "JSON", route: "PUT /graphs/a", header: headers{"Content-Type": "application/json"}, body: asJSON, status: 200},
		{name: "a name in another script", route: "PUT /graphs/주문", body: echo("주문"), status: 200, want: fields{"name": `"주문"`}},

		{name: "syntax", route: "PUT /graphs/a", body: "name: a\nnodes: {}\nnodes: {}\n", status: 422, code: "invalid_document", detail: "line 3", want: fields{"problems.0.line": "3"}},
		{name: "not an object", route: "PUT /graphs/a", body: "- a", status: 422, code: "invalid_document", detail: "object"},
		{name: "curl -d @file", route: "PUT /graphs/a", body: strings.ReplaceAll(echo("a"), "\n", ""), status: 422, code: "invalid_document", detail: "--data-binary"},
		{name: "another name", route: "PUT /graphs/a", body: echo("b"), status: 422, code: "name_mismatch", detail: `line 2: the document's name is "b"`},
		{name: "no name", route: "PUT /graphs/a", body: "version: 1", status: 422, code: "name_mismatch", detail: "no name"},
		{name: "a name that is an object", route: "PUT /graphs/a", body: "name: {a: 1}", status: 422, code: "name_mismatch"},
		{name: "bad name", route: "PUT /graphs/a.b", body: echo("a.b"), status: 422, code: "invalid_name"},
		{name: "empty", route: "PUT /graphs/a", status: 400, code: "invalid_body"},
		{name: "too large", route: "PUT /graphs/a", body: echo("a") + strings.Repeat("#", graph.MaxFileSize), status: 413, code: "body_too_large"},

		{name: "order and digits are kept, and refusals changed nothing", route: "GET /graphs/a", status: 200, want: fields{"document": asJSON, "revision": "4"}},
		{name: "unknown", route: "GET /graphs/b", status: 404, code: "not_found", detail: `"b"`},
	})

	written := "\ufeff# A comment.\r\n" + strings.ReplaceAll(echo("a"), "\n", "\r\n")
	s.expect(call{route: "PUT /graphs/a", body: written, status: 200, want: fields{"report.problems": "[]"}})
	if got := s.expect(call{route: "GET /graphs/a/source", status: 200}).body; got != written {
		t.Errorf("the source is %q, want %q", got, written)
	}
}

func TestAnOldTabCannotSaveOverANewerDraft(t *testing.T) {
	s := newSite(t)
	by := func(tab string) string { return echo("a") + "description: " + tab }
	at := func(tag string) headers { return headers{"If-Match": tag} }
	create := headers{"If-None-Match": "*"}
	s.table([]call{
		{name: "nothing to match", route: "PUT /graphs/a", header: at("*"), body: by("old"), status: 412, code: "stale_revision"},
		{name: "create", route: "PUT /graphs/a", header: create, body: by("first"), status: 200},
		{name: "create again", route: "PUT /graphs/a", header: create, body: by("old"), status: 412, code: "graph_exists"},
		{name: "the newer tab saves", route: "PUT /graphs/a", header: at(`"1"`), body: by("newer"), status: 200, wantHeader: headers{"ETag": `"2"`}},
		{name: "the old tab saves", route: "PUT /graphs/a", header: at(`"1"`), body: by("old"), status: 412, code: "stale_revision", detail: "revision 2"},
		{name: "publishes", route: "POST /graphs/a/publish", header: at(`"1"`), status: 412, code: "stale_revision"},
		{name: "deletes", route: "DELETE /graphs/a", header: at(`"1"`), status: 412, code: "stale_revision"},
		{name: "a tag that is no revision", route: "PUT /graphs/a", header: at(`"-1"`), body: by("old"), status: 412, code: "stale_revision"},
		{name: "the newer draft stands", route: "GET /graphs/a", status: 200, want: fields{"document.description": `"newer"`, "version": "0"}},
		{name: "a weakened tag", route: "PUT /graphs/a", header: at(`"9", W/"2"`), body: by("newer"), status: 200},
	})

	answers := s.atOnce(8, func(i int) call {
		return call{route: "PUT /graphs/a", header: at(`"3"`), body: by(fmt.Sprint("tab ", i))}
	})
	if len(answers[200]) != 1 || len(answers[412]) != 7 {
		t.Fatalf("of 8 saves at once, want one 200 and seven 412: %v", answers)
	}
	s.expect(call{route: "GET /graphs/a", status: 200, want: fields{"document": answers[200][0].raw("document")}})
}

func TestVersions(t *testing.T) {
	s := newSite(t)
	second := strings.Replace(echo("a"), `"{{ input }}"`, "two", 1)
	const run = "POST /graphs/a/runs?wait=60s"
	s.table([]call{
		{name: "publish nothing", route: "POST /graphs/a/publish", status: 404, code: "not_found"},
		{name: "run nothing", route: run, status: 404, code: "not_found", detail: `no graph "a"`},
		{name: "save a broken draft", route: "PUT /graphs/a", body: misspelt("a"), status: 200},
		{name: "publish it", route: "POST /graphs/a/publish", status: 422, code: "invalid_graph", detail: "line 5", want: fields{"problems.0.node": `"result"`}},
		{name: "run it", route: run, body: `{"draft":true}`, status: 422, code: "invalid_graph", detail: "line 5", want: fields{"problems.0.node": `"result"`}},
		{name: "run before publishing", route: run, status: 409, code: "not_published", detail: `"draft": true`},
		{name: "no versions", route: "GET /graphs/a/versions", status: 200, want: fields{"versions": "[]"}},

		{name: "mend it", route: "PUT /graphs/a", body: echo("a"), status: 200},
		{name: "publish", route: "POST /graphs/a/publish", status: 200, want: fields{"version": "1"}},
		{name: "the draft is published", route: "GET /graphs/a", status: 200, want: fields{"published": "true", "version": "1"}},
		{name: "edit", route: "PUT /graphs/a", body: second, status: 200, want: fields{"published": "false", "version": "1"}},
		{name: "a run ignores the draft", route: run, body: `{"input":"one"}`, status: 200, want: fields{"output": `"one"`, "version": "1"}},
		{name: "unless asked", route: run, body: `{"draft":true}`, status: 200, want: fields{"output": `"two"`, "version": "0"}},
		{name: "publish again", route: "POST /graphs/a/publish", status: 200, want: fields{"version": "2"}},
		{name: "the latest runs", route: run, status: 200, want: fields{"output": `"two"`, "version": "2"}},
		{name: "or an older one", route: run, body: `{"input":"one","version":1}`, status: 200, want: fields{"output": `"one"`, "version": "1"}},
		{name: "but no later one", route: run, body: `{"version":3}`, status: 404, code: "not_found", detail: "the latest is 2"},
		{name: "version and draft", route: run, body: `{"version":1,"draft":true}`, status: 422, code: "invalid_request", detail: "not both"},
		{name: "list", route: "GET /graphs/a/versions", status: 200, want: fields{"versions.#.version": "[2,1]"}},
		{name: "a version never changes", route: "GET /graphs/a/versions/1", status: 200, want: fields{"document.nodes.result.settings.value": `"{{ input }}"`}},
		{name: "in the list of graphs", route: "GET /graphs", status: 200, want: fields{`graphs.#(name=="a").version`: "2"}},
	})

	id := s.expect(call{route: run, status: 200}).text("id")
	s.table([]call{
		{name: "delete", route: "DELETE /graphs/a", status: 204},
		{name: "its versions are gone", route: "GET /graphs/a/versions", status: 404, code: "not_found"},
		{name: "its runs stay", route: "GET /runs/" + id + "/document", status: 200, want: fields{"nodes.result.settings.value": `"two"`}},
	})
}

func TestCheckAndNodeTypes(t *testing.T) {
	newSite(t).table([]call{
		{name: "owners", route: "POST /check", body: strings.ReplaceAll(desk, "RECEIVER", "https://desk.example"), status: 200, want: fields{
			"problems": "[]", "channels.0.owner": `"send"`, "channels.0.fallback": `"fallback"`,
		}},
		{name: "problems are the answer", route: "POST /check", body: "a: [", status: 200, want: fields{"problems.0.code": `"syntax"`, "nodes": "{}", "channels": "[]"}},
		{name: "nothing was saved", route: "GET /graphs/desk", status: 404, code: "not_found"},
		{name: "forms", route: "GET /node-types", status: 200, want: fields{`types.#(name=="agent").form.properties.discovery_first.x-kind`: `"auto"`}},
	})
}

func TestExamplesAreStoredOnce(t *testing.T) {
	s := newSite(t)
	examples := fixtures.Examples()
	for _, e := range examples {
		s.expect(call{route: "GET /graphs", status: 200, want: fields{fmt.Sprintf("graphs.#(name==%q).cases", e.Name): string(graph.JSON(e.Cases))}})
	}
	first := examples[0]
	s.expect(call{route: "PUT /graphs/" + first.Name, body: string(first.Graph) + "\n# Edited.\n", status: 200, want: fields{"cases": string(graph.JSON(first.Cases))}})
	s.expect(call{route: "PUT /graphs/a", body: echo("a"), status: 200})
	s.expect(call{route: "GET /graphs", status: 200, want: fields{"graphs.0.name": `"` + first.Name + `"`, fmt.Sprint("graphs.", len(examples), ".name"): `"a"`}})
	s.expect(call{route: "DELETE /graphs/" + first.Name, status: 204})
	_, err := New(t.Context(), s.config)
	must(t, err)
	s.expect(call{route: "GET /graphs/" + first.Name, status: 404, code: "not_found"})
}

func TestAStoredGraphWithASlipOfTypingStillOpensAndRuns(t *testing.T) {
	s := newSite(t)
	source := strings.Replace(echo("old"), `"{{ input }}"`, "{text: Hello, world}", 1)
	_, err := s.config.Store.SaveGraph(t.Context(), store.Draft{Name: "old", Source: []byte(source)}, store.AnyRevision)
	must(t, err)
	_, err = s.config.Store.Publish(t.Context(), "old", []byte(source), nil, nil)
	must(t, err)
	s.table([]call{
		{route: "POST /graphs/old/runs?wait=60s", status: 200, want: fields{"output": `{"text":"Hello","world":null}`}},
		{route: "GET /graphs/old", status: 200, want: fields{"report.problems.#.code": `["syntax"]`}},
		{route: "PUT /graphs/old", body: source, status: 422, code: "invalid_document"},
	})
}
