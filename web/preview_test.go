package web

import (
	_ "embed"
	"fmt"
	"strings"
	"testing"

	"tenon/graph"
)

//go:embed testdata/orders.yaml
var orders string

// standpoint begins a request's body, with a document that is given as YAML.
func standpoint(t *testing.T, source, run, node string) string {
	t.Helper()
	document, err := documentJSON([]byte(source))
	must(t, err)
	return fmt.Sprintf(`{"document":%s,"run":%q,"node":%q`, document, run, node)
}

func previewCall(name, at, kind, text string, want fields) call {
	return call{name: name, route: "POST /preview", body: fmt.Sprintf(`%s,"kind":%q,"value":%s}`, at, kind, graph.JSON(text)), status: 200, want: want}
}

func TestPreviewsReadARunAndPins(t *testing.T) {
	t.Parallel()
	const key = "the-shop-key-of-this-test"
	s := newSite(t)
	s.expect(call{route: "PUT /connections/shop", body: fmt.Sprintf(`{"type":"http","base_url":%q,"api_key":%q}`, s.receiver.url, key), status: 200})
	s.publish("orders", orders)
	run := s.expect(call{
		route: "POST /graphs/orders/runs?wait=60s", body: `{"user":"u1","input":{"orders":[{"id":` + bigID + `},{"id":2}],"a b":"x/y"}}`,
		status: 200, want: fields{"status": `"succeeded"`},
	}).text("id")
	// RECEIVER is no URL, so this draft has a problem.
	at := func(node string) string { return standpoint(t, orders, run, node) }
	last, unrun := at("result"), standpoint(t, orders, "", "result")
	s.table([]call{
		previewCall("every digit", last, "value", "{{ input.orders[0].id }}", fields{"status": `"rendered"`, "value": bigID}),
		previewCall("text", last, "text", "{{ nodes.fetch.body }} for {{ run.user }}", fields{"value": `"{\"ok\":true} for u1"`}),
		previewCall("a URL", last, "url", `https://a.test/{{ input["a b"] }}`, fields{"value": `"https://a.test/x%2Fy"`}),
		previewCall("SQL", last, "sql", `select {{ input["a b"] }}`, fields{"value": `"select $1\n$1 = \"x/y\""`}),
		previewCall("a slip", last, "expression", "input.order", fields{"status": `"failed"`, "message": `"input.order is missing (did you mean \"orders\"?); use ?. or ?? if it is optional"`}),
		previewCall("a pin", last+`,"pins":{"fetch":{"status":404}}`, "expression", "nodes.fetch.status", fields{"value": "404"}),
		previewCall("a node downstream", at("fetch"), "expression", "nodes.each", fields{"status": `"failed"`}),
		previewCall("an item", at("each/tag")+`,"item":1`, "text", "{{ index }}: {{ item.id }}, {{ nodes.twice }}", fields{"value": `"1: 2, 10"`}),
		previewCall("a turn", at("each/twice/add")+`,"item":1`, "value", "{{ [previous, index, item.id] }}", fields{"value": "[5,1," + bigID + "]"}),
		previewCall("a frame's result", at("each")+`,"sees":["body"]`, "value", "{{ nodes.tag }}", fields{"value": `"order ` + bigID + `"`}),
		previewCall("a frame's other settings", at("each"), "value", "{{ item }}", fields{"status": `"failed"`}),
		previewCall("until", at("each/twice")+`,"sees":["body","result"]`, "expression", "result + index", fields{"value": "5"}),
		previewCall("a page", at("fetch")+`,"sees":["page"]`, "expression", "page.body.ok", fields{"value": "true"}),
		previewCall("no run", unrun, "value", "{{ nodes.fetch?.body }}", fields{"status": `"no_data"`, "message": `"there is no data for nodes.fetch yet"`}),
		previewCall("a pin and no run", unrun+`,"pins":{"each":[1]}`, "value", "{{ nodes.each }}", fields{"value": "[1]"}),
		previewCall("a large value", last, "expression", "1..100000", fields{"cut": "true", "value.#": "20"}),
		{name: "fields to expect", route: "POST /vantage", body: unrun + "}", status: 200, want: fields{
			"readings.#.path":  `[["input"],["run"],["trigger"],["nodes","start"],["nodes","fetch"],["nodes","each"]]`,
			"readings.0":       `{"path":["input"],"from":"none","value":{"orders":[{"id":null}]}}`,
			"readings.4.value": `{"body":null,"headers":null,"status":null}`, "output.from": `"none"`,
		}},
		{name: "an item's output", route: "POST /vantage", body: at("each/tag") + `,"item":1}`, status: 200, want: fields{"items": "2", "output.value": `"order 2"`}},
		previewCall("a node of no known type", standpoint(t, strings.Replace(orders, "output.response", "teleport", 1), run, "result"),
			"expression", "nodes.fetch.status", fields{"value": "200"}),
		{name: "no such node", route: "POST /vantage", body: at("each/gone") + "}", status: 422, code: "unknown_node", detail: "each/gone"},
		{name: "no such run", route: "POST /vantage", body: standpoint(t, orders, "gone", "each") + "}", status: 404},
		{name: "functions", route: "GET /functions", status: 200, want: fields{`functions.#(name=="upper").arguments`: `"(text)"`}},
	})
	if all := s.expect(call{route: "POST /vantage", body: last + "}", status: 200}); strings.Contains(all.body, key) {
		t.Errorf("the connection's key can be read: %s", all.body)
	}
	s.received("GET /stock")
}

func TestAToolIsPreviewedWithItsLastCall(t *testing.T) {
	t.Parallel()
	s := newSite(t, sendAnswer)
	path, _ := s.waitingRun()
	at := standpoint(t, desk, strings.TrimPrefix(path, "/runs/"), "send")
	s.table([]call{
		previewCall("an argument", at, "entry", "{{ args.text }}", fields{"value": `"It shipped."`}),
		previewCall("one that was left out", at, "entry", "{{ args.note }}", fields{"status": `"left_out"`}),
	})
}
