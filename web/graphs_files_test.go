package web

import (
	"strings"
	"testing"
)

const commented = "\uFEFF# The desk's graph.\r\nversion: 1\r\nname: theirs # Its address.\r\nnodes:\r\n" +
	"  start: {type: input}\r\n  # The answer.\r\n  result: {type: output.response, settings: {value: " + bigID + "}}\r\n"

func TestImportAndExport(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.table([]call{
		{name: "under another name", route: "POST /graphs/mine/import", body: commented, status: 200, want: fields{"document.name": `"mine"`}},
		{name: "a name that is taken", route: "POST /graphs/mine/import", body: commented, status: 412, code: "graph_exists"},
		{name: "with no name", route: "POST /graphs/bare/import", body: `{"nodes": {"a": {"type": "input"}}}`, status: 200},
		{name: "as Python writes JSON", route: "POST /graphs/py/import", body: `{"name": "x", "description": "\ud83d\udd27", "nodes": {}}`, status: 200, want: fields{"document.description": `"🔧"`}},
		{name: "a fixture", route: "POST /graphs/x/import", body: "graph: a.yaml\ncases: []\n", status: 422, detail: "this is a fixture"},
		{name: "another tool's", route: "POST /graphs/x/import", body: `{"nodes": [{}], "connections": {}}`, status: 422, detail: "another tool"},
		{name: "broken", route: "POST /graphs/x/import", body: "nodes:\n  a: [", status: 422, code: "invalid_document"},
		{name: "as JSON", route: "GET /graphs/mine/export?format=json", status: 200, want: fields{"nodes.result.settings.value": bigID}},
		{name: "parsed", route: "POST /parse", body: commented, status: 200, want: fields{"value.nodes.result.settings.value": bigID}},
	})
	for name, want := range map[string]string{
		"mine": strings.NewReplacer("\uFEFF", "", "theirs", "mine").Replace(commented),
		"bare": "nodes:\n  a: {type: input}\nname: bare\n",
	} {
		if got := s.expect(call{route: "GET /graphs/" + name + "/export", status: 200}).body; got != want {
			t.Errorf("%s is exported as %q, want %q", name, got, want)
		}
	}
}

func TestASaveInPlaceKeepsComments(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	save := func(revision, document string, status int) {
		t.Helper()
		s.expect(call{route: "PUT /graphs/theirs?in_place=true", header: headers{"If-Match": revision}, body: document, status: status})
	}
	s.expect(call{route: "PUT /graphs/theirs", body: commented, status: 200})
	save(`"1"`, `{"version": 1, "name": "theirs", "nodes": {"start": {"type": "input"}, "result": {"type": "output.response", "settings": {"value": 7}}}}`, 200)
	save(`"2"`, `{"version": 1, "name": "theirs", "nodes": {"first": {"type": "input"}, "result": {"type": "output.response", "settings": {"value": 7}}}}`, 200)
	if got, want := s.expect(call{route: "GET /graphs/theirs/source", status: 200}).body, strings.NewReplacer(bigID, "7", "start", "first").Replace(commented); got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	const shared, parted = "name: theirs\nnodes: {a: &one {type: wait}, b: *one}\n", `{"name": "theirs", "nodes": {"a": {"type": "input"}, "b": {"type": "wait"}}}`
	s.expect(call{route: "PUT /graphs/theirs", body: "# Why.\n" + shared, status: 200})
	save(`"4"`, parted, 409)
	s.expect(call{route: "PUT /graphs/theirs", body: shared, status: 200})
	save(`"5"`, parted, 200)
}

func TestASaveInPlaceKeepsTheOrderOfAFormsFields(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const head = "name: form # Mine.\nnodes:\n  start:\n    schema:\n      properties:"
	const a, b = "\n        a: {type: string} # Beside a.", "\n        # Above b.\n        b:\n          type: string"
	for name, c := range map[string]struct{ before, keys, after string }{
		"moved":              {a + b + "\n", "b a", b + a + "\n"},
		"added between":      {a + b + "\n", "a c b", a + "\n        c:\n          type: string" + b + "\n"},
		"in brackets":        {" {a: {type: string}, b: {type: string}}", "b a", " {b: {type: string}, a: {type: string}}"},
		"shared, so refused": {" &x {a: {type: string}, b: {type: string}}\nalso: *x", "b a", ""},
	} {
		fields := `{"` + strings.ReplaceAll(c.keys, " ", `": {"type": "string"}, "`) + `": {"type": "string"}}`
		also, status := "", 200
		if c.after == "" {
			also, status, c.after = `, "also": `+fields, 409, c.before
		}
		saved := s.expect(call{route: "PUT /graphs/form", body: head + c.before, status: 200})
		a := s.send(t.Context(), call{route: "PUT /graphs/form?in_place=true", header: headers{"If-Match": saved.header.Get("ETag")},
			body: `{"name": "form", "nodes": {"start": {"schema": {"properties": ` + fields + `}}}` + also + `}`})
		if got := s.expect(call{route: "GET /graphs/form/source", status: 200}).body; a.status != status || got != head+c.after {
			t.Errorf("%s: got %d and %q, want %q", name, a.status, got, head+c.after)
		}
	}
}

func TestRenamingOverTheAPI(t *testing.T) {
	t.Parallel()
	const document = `{"nodes": {"z": {"type": "input"}, "a": {"type": "transform", "settings": {"value": ["{{ nodes.z }}", ` + bigID + `]}}}}`
	s := newSite(t)
	got := s.expect(call{route: "POST /rename", body: `{"ids": {"z": "start"}, "document": ` + document + `}`, status: 200}).raw("document")
	if want := strings.NewReplacer(`"z"`, `"start"`, ".z", ".start", ": ", ":", ", ", ",").Replace(document); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s.expect(call{route: "POST /rename", body: `{"ids": {"z": "a"}, "document": ` + document + `}`, status: 422, code: "invalid_rename", detail: "another node"})
}
