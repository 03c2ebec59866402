package tool_test

import (
	"io"
	"net/http"
	"testing"

	"tenon/runtime"
)

func (p *httpPeer) uris() (uris []string) {
	for _, request := range p.requests() {
		uris = append(uris, request.uri)
	}
	return uris
}

// pages answers each request with the next body, and then with the last again.
func (p *httpPeer) pages(bodies ...string) {
	p.serve(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, bodies[min(len(p.requests()), len(bodies))-1])
	})
}

func TestEachWayToPaginate(t *testing.T) {
	r := newHTTPRig(t)
	for _, c := range []struct {
		settings string
		pages    []string
		uris     string
	}{
		{"url: '$S/l?page=9&n=2', paginate: page", []string{"[1,2]", "[3]", "[]"}, "[/l?n=2&page=1 /l?n=2&page=2 /l?n=2&page=3]"},
		{"url: $S/l, paginate: {by: offset, param: skip, start: 10, until: len(page.body) < 2}", []string{"[1,2]", "[3]"}, "[/l?skip=10 /l?skip=12]"},
		{"url: $S/l, paginate: {by: page, start: 0, max_pages: 2, until: len(items) >= 3}", []string{"[1]", "[2,3]", "[4]"}, "[/l?page=0 /l?page=1]"},
		{
			"url: $S/l, paginate: {by: cursor, items: page.body.data, next: 'page.body?.next'}",
			[]string{`{"data":[1],"next":"a&b"}`, `{"data":null,"next":9007199254740993}`, `{"data":[2,3]}`}, "[/l /l?cursor=a%26b /l?cursor=9007199254740993]",
		},
		{
			"url: $S/v1/l, query: {q: 1}, paginate: {by: url, items: page.body.data, next: page.body.next}",
			[]string{`{"data":[1],"next":"m/2?f=a b"}`, `{"data":[2],"next":"?p=3"}`, `{"data":[3],"next":""}`}, "[/v1/l?q=1 /v1/m/2?f=a%20b /v1/m/2?p=3]",
		},
	} {
		r.pages(c.pages...)
		result := r.result(c.settings, nil)
		r.equal(c.settings, []any{result.Get("items"), result.Get("pages"), r.uris()}, []any{"[1,2,3]", len(r.requests()), c.uris})
	}

	r.pages(`["c1"]`, `[]`)
	r.result("url: $S, method: POST, effect: read, body: {query: q}, paginate: {by: cursor, in: body, param: variables.after, next: last(page.body)}", nil)
	r.equal("the bodies", []string{r.requests()[0].body, r.requests()[1].body}, `[{"query":"q"} {"query":"q","variables":{"after":"c1"}}]`)
}

func TestPagesThatDoNotEndFail(t *testing.T) {
	r := newHTTPRig(t)
	for _, c := range []struct {
		paginate      string
		pages         []string
		code, message string
	}{
		{"{by: page, max_pages: 2}", []string{"[1]", "[2]"}, "too_many_pages", "after 2 pages"},
		{"page", []string{"[1]", "[1]"}, "pagination_loop", `reads "page"`},
		{"{by: cursor, next: 'page.body[0]'}", []string{`["a"]`, `["b"]`, `["a"]`}, "pagination_loop", "page 3 leads back to page 2"},
		{"{by: url, next: 'page.body[0]'}", []string{`["mailto:a@a.test"]`}, "invalid_reply", "not an http"},
		{"page", []string{`{"data": []}`}, "expression_failed", "must give the page's list"},
	} {
		r.pages(c.pages...)
		r.fails(r.run("http", "url: $S, paginate: "+c.paginate, nil), c.code, c.message)
		r.equal(c.paginate, len(r.requests()), len(c.pages))
	}
}

func TestAnotherOriginsPagesGetNothingOfTheAuthors(t *testing.T) {
	r, other := newHTTPRig(t), newHTTPPeer(t)
	other.answer("[3]", "Link", "<"+r.url+"/back>; rel=next")
	r.serve(func(w http.ResponseWriter, request *http.Request) {
		switch request.URL.Path {
		case "/old":
			http.Redirect(w, request, "/v2/1", http.StatusTemporaryRedirect)
		case "/v2/1":
			w.Header().Add("Link", `</wrong>; title="a, <b>; rel=next"; rel=prev`)
			w.Header().Add("Link", `<2?ids=a,b>; REL="last next"`)
		case "/v2/2":
			w.Header().Set("Link", "<"+other.url+`/3>; rel="next"`)
		}
	})
	result := r.result("url: $S/old, connection: api, headers: {X-Team: t}, method: POST, effect: read, body: {a: 1}, paginate: link", nil)
	var got []string
	for _, request := range append(r.requests(), other.requests()...) {
		got = append(got, request.method+" "+request.uri+request.body+request.header.Get("X-Team")+request.header.Get("Authorization"))
	}
	const all = `{"a":1}tBearer ` + httpKey
	r.equal("the requests", got, []string{"POST /old" + all, "POST /v2/1" + all, "POST /v2/2?ids=a,b" + all, "GET /back", "GET /3"})
	r.equal("the result", []any{result.Get("items"), result.Get("pages")}, "[[3] 4]")
}

// Each approval suspends the run, which then starts the node again from its top.
func TestAResumedRunFetchesNoPageAgain(t *testing.T) {
	r := newHTTPRig(t)
	r.pages("[1]", "[2]", "[]")
	run := r.run("http", "url: $S/l, paginate: page, approval: always", nil)
	for run.Status == runtime.Waiting {
		r.must(r.Decide(t.Context(), run.ID, runtime.Decision{ID: run.Pending[0].ID, Decision: runtime.Approve}, "tester"))
		var err error
		run, err = r.Advance(t.Context(), run.ID)
		r.must(err)
	}
	r.equal("the requests", []any{run.Status, r.uris()}, "[succeeded [/l?page=1 /l?page=2 /l?page=3]]")
}

func TestANextURLThatRepeatsTheCredentialGoesWithoutIt(t *testing.T) {
	r := newHTTPRig(t)
	r.serve(func(w http.ResponseWriter, req *http.Request) {
		if req.URL.RawQuery == "" {
			w.Header().Set("Link", "<?b=1&access_token="+httpKey+"&a=2>; rel=next")
		}
	})
	r.result("url: $S, connection: api, paginate: link", nil)
	second := r.requests()[1]
	r.equal("the second request", []string{second.uri, second.header.Get("Authorization")}, []string{"/?b=1&a=2", "Bearer " + httpKey})
}
