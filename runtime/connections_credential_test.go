package runtime_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"tenon/graph"
	"tenon/nodes"
	"tenon/runtime"
)

// journalWithout returns a run's journal as text, and checks that it holds none of the secrets.
func (r *rig) journalWithout(id string, secrets ...string) (text string) {
	r.t.Helper()
	_, events, _, err := r.store.Journal(r.t.Context(), id, 0)
	r.must(err)
	for _, e := range events {
		text += e.Type + " " + string(e.Data) + "\n"
	}
	for _, secret := range secrets {
		if strings.Contains(text, secret) {
			r.t.Errorf("the journal holds %q:\n%s", secret, text)
		}
	}
	return text
}

func echoRequest(w http.ResponseWriter, req *http.Request) {
	_, _ = fmt.Fprint(w, req.RequestURI, " ", url.QueryEscape(req.RequestURI), " ", req.Header)
}

func TestEachKindOfCredentialGoesToItsPlaceAndNoFurther(t *testing.T) {
	t.Parallel()
	const key, basic = "hush-a:b/c d+e", "bWU6aHVzaC1hOmIvYyBkK2U"
	r := newRig(t)
	fetch := func(address, more string, want runtime.Status) *runtime.Run {
		t.Helper()
		run := r.run(document("n: {type: http, settings: {connection: c, retries: 0, url: '"+address+"', "+more+"}}", "in n"), want)
		r.journalWithout(run.ID, "hush-", basic)
		return run
	}
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if seen := fmt.Sprint(req.RequestURI, req.Header); strings.Contains(seen, "hush-") || strings.Contains(seen, basic) {
			t.Errorf("another origin got %s", seen)
		}
		http.Redirect(w, req, r.receiver.URL+"/back", http.StatusFound)
	}))
	defer elsewhere.Close()

	for _, test := range []struct {
		conn                     nodes.Connection
		base, line, header, want string
	}{
		{conn: nodes.Connection{APIKey: key}, header: "Authorization", want: "Bearer " + key},
		{conn: nodes.Connection{APIKey: key, Auth: nodes.Auth{Kind: "header", AuthName: "x-key"}}, header: "X-Key", want: key},
		{conn: nodes.Connection{Username: "me", Password: key}, header: "Authorization", want: "Basic " + basic + "="},
		{conn: nodes.Connection{APIKey: key, Auth: nodes.Auth{Kind: "query", AuthName: "key"}}, line: "GET /echo?key=hush-a%3Ab%2Fc+d%2Be"},
		{conn: nodes.Connection{APIKey: key}, base: "/bot{secret}", line: "GET /bothush-a:b/c%20d+e/echo"},
	} {
		test.conn.Type, test.conn.BaseURL = "http", r.receiver.URL+test.base
		r.must(r.connections.Save(t.Context(), "c", test.conn))
		filled, at := strings.Replace(test.base, "{secret}", key, 1), "$R"+test.base
		r.handle(filled+"/echo", echoRequest)
		r.handle(filled+"/cut", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		r.handle(filled+"/away", func(w http.ResponseWriter, req *http.Request) { http.Redirect(w, req, elsewhere.URL, http.StatusFound) })
		r.handle(filled+"/moved", func(w http.ResponseWriter, req *http.Request) {
			http.Redirect(w, req, elsewhere.URL+"/?from="+url.QueryEscape(req.RequestURI+req.Header.Get(test.header)), http.StatusFound)
		})
		last := func() received { return r.requests()[len(r.requests())-1] }

		echoed := fetch(at+"/echo?key=mine", "", runtime.Succeeded)
		if got := last(); got.header.Get(test.header) != test.want || test.line != "" && strings.TrimSuffix(got.line, "?key=mine") != test.line {
			t.Errorf("%s: the receiver got %v", test.conn.AuthKind(), got)
		}
		if result := string(graph.JSON(echoed.Nodes["n"])); !strings.Contains(result, "[secret]") {
			t.Errorf("nothing is masked in %s", result)
		}
		fetch(at+"/cut", "", runtime.Failed)
		r.wantFailure(fetch(at+"/moved", "", runtime.Failed), "wrong_origin", "redirect")
		fetch(at+"/away", "", runtime.Succeeded)
		if got := last(); got.line != "GET /back" || got.header.Get(test.header) != "" {
			t.Errorf("sent back by another origin, the request was %v", got)
		}
	}

	before := len(r.requests())
	fetch("$R/bot{secret}/say/{secret}", "query: {text: '{secret}'}", runtime.Succeeded)
	r.wantFailure(fetch("$R/say/bot{secret}", "", runtime.Failed), "wrong_origin", "must start with")
	r.wantFailure(fetch("$R/bot{secret}{secret}/say", "", runtime.Failed), "wrong_origin", "must start with")
	if got := r.requests()[before:]; len(got) != 1 || got[0].line != "GET /bothush-a:b/c%20d+e/say/%7Bsecret%7D?text=%7Bsecret%7D" {
		t.Errorf("the receiver got %v", got)
	}
}
