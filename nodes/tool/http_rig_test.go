package tool_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

func TestHTTPAndSlackFixtures(t *testing.T) {
	t.Parallel()
	fixtures.Run(t, "testdata/http")
}

const httpKey = "key-that-must-not-leak"

// An httpRig runs graphs on the real network. Its connection api is for its server, which $S stands for in settings.
type httpRig struct {
	*runtime.Engine
	*httpPeer
	t *testing.T
}

// An httpPeer is a server that keeps its requests.
type httpPeer struct {
	url     string
	mu      sync.Mutex
	handler http.HandlerFunc
	got     []httpRequest
}

type httpRequest struct {
	method, uri, body string
	header            http.Header
}

func newHTTPPeer(t *testing.T) *httpPeer {
	p := &httpPeer{handler: func(http.ResponseWriter, *http.Request) {}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		p.mu.Lock()
		p.got = append(p.got, httpRequest{r.Method, r.RequestURI, string(body), r.Header})
		handler := p.handler
		p.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

// serve also forgets the requests so far.
func (p *httpPeer) serve(handler http.HandlerFunc) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.handler, p.got = handler, nil
}

// answer serves one body, with headers given as name and value in turn.
func (p *httpPeer) answer(body string, headers ...string) {
	p.serve(func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		_, _ = io.WriteString(w, body)
	})
}

func (p *httpPeer) requests() []httpRequest {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.got)
}

func newHTTPRig(t *testing.T, moreConnections ...string) *httpRig {
	t.Parallel()
	r := &httpRig{t: t, httpPeer: newHTTPPeer(t)}
	db, err := store.OpenMemory(t.Context())
	r.must(err)
	t.Cleanup(func() { r.must(db.Close()) })
	file := fmt.Sprintf("api: {type: http, base_url: %q, api_key: %s}\n%s", r.url, httpKey, strings.Join(moreConnections, "\n"))
	connections, problems := runtime.NewConnections(db, []byte(strings.ReplaceAll(file, "$S", r.url)), nil)
	if problems.Failed() {
		t.Fatal(problems)
	}
	r.Engine = runtime.New(runtime.Config{Store: db, Types: builtin.Registry(), World: runtime.Live(connections, netip.MustParsePrefix("127.0.0.0/8"))})
	return r
}

func (r *httpRig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func httpGraph(nodeType, settings string) []byte {
	return fmt.Appendf(nil, "version: 1\nname: g\nnodes:\n  in: {type: input}\n  n: {type: %s, settings: {%s}}\nedges: [{from: in, to: n}]", nodeType, settings)
}

// run runs a graph whose one step is n, until it rests.
func (r *httpRig) run(nodeType, settings string, input any) *runtime.Run {
	r.t.Helper()
	id, err := r.Create(r.t.Context(), runtime.Start{Source: httpGraph(nodeType, strings.ReplaceAll(settings, "$S", r.url)), Input: graph.JSON(input)})
	r.must(err)
	run, err := r.Advance(r.t.Context(), id)
	r.must(err)
	return run
}

// result runs an http step, which must succeed.
func (r *httpRig) result(settings string, input any) gjson.Result {
	r.t.Helper()
	run := r.run("http", settings, input)
	if run.Status != runtime.Succeeded {
		r.t.Fatalf("%s: the run is %s: %v", settings, run.Status, run.Error)
	}
	return gjson.ParseBytes(run.Nodes["n"].Result)
}

func (r *httpRig) fails(run *runtime.Run, code, message string) {
	r.t.Helper()
	if run.Error == nil || run.Error.Code != code || !strings.Contains(run.Error.Message, message) {
		r.t.Errorf("the run is %s with %#v, want %s and %q", run.Status, run.Error, code, message)
	}
}

func (r *httpRig) journal(run *runtime.Run) string {
	events, err := r.Events(r.t.Context(), run.ID, 0)
	r.must(err)
	return string(graph.JSON(events))
}

func (r *httpRig) equal(what string, got, want any) {
	r.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func TestHTTPAndSlackSettingsThatCannotWork(t *testing.T) {
	t.Parallel()
	const get, post, slack = "url: 'https://a.test', ", "url: 'https://a.test', method: POST, ", "connection: s, to: c, text: t, "
	for _, c := range []struct{ nodeType, settings, field, message string }{
		{"http", post + "body_type: form, body: a=b", "body", "must be an object"},
		{"http", post + "body_type: text, body: {a: b}", "body", "must be text"},
		{"http", post + "body_type: file, body: photo.png", "body", "gives a file"},
		{"http", post + "body: {}, headers: {content-type: text/xml}", "headers.content-type", "set body_type"},
		{"output.webhook", get + "body_type: multipart, body: {}, headers: {Content-Type: multipart/form-data}", "headers.Content-Type", "boundary"},
		{"http", get + "max_size: 26MiB", "max_size", "at most 25 MiB"},
		{"http", get + "max_size: big", "max_size", "such as 500kB"},
		{"http", get + "xml_lists: [a]", "xml_lists", "without response: xml"},
		{"http", post + "paginate: link", "paginate", "effect: read"},
		{"http", get + "paginate: cursor", "paginate.next", "needs next"},
		{"http", get + "paginate: {by: link, next: page.body.next}", "paginate.next", "only for"},
		{"http", get + "paginate: {by: page, in: body}", "paginate.in", "needs a body"},
		{"http", get + "query: {p: '{{ page.number }}'}", "query.p", "unknown name"},
		{"slack", slack + "idempotent: true", "idempotent", "posted twice"},
		{"output.slack", slack + "blocks: {type: divider}", "blocks", "must be a list"},
	} {
		_, report := graph.Compile(httpGraph(c.nodeType, c.settings), builtin.Registry(), nil)
		if p := report.Problems; len(p) != 1 || p[0].Field != c.field || !strings.Contains(p[0].Message, c.message) {
			t.Errorf("%s gave %v, want %q at %s", c.settings, p, c.message, c.field)
		}
	}
}
