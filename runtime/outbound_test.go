package runtime_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"tenon/graph"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
	"tenon/store"
)

// Loopback stands for every private network here. The other addresses are in the tests of the rule itself.
func TestAHostFromDataMustBePublic(t *testing.T) {
	r := newRigOn(t, sqliteOnly(t))
	r.allow()
	r.connect()
	var reached atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reached.Add(1)
		_, _ = w.Write([]byte("[]"))
	}))
	defer other.Close()
	r.handle("/away", http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
	r.handle("/here", http.RedirectHandler("/r", http.StatusFound).ServeHTTP)
	r.handle("/list", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Link", "<"+other.URL+">; rel=next")
		_, _ = w.Write([]byte("[1]"))
	})
	port := other.URL[strings.LastIndex(other.URL, ":")+1:]
	input := graph.JSON(map[string]string{"url": other.URL, "port": port, "shop": r.receiver.URL})
	run := func(settings string, want runtime.Status) *runtime.Run {
		t.Helper()
		run, err := r.Start(t.Context(), runtime.Start{Source: r.source(document("w: {type: http, settings: {"+settings+"}}", "in w")), Input: input}, patience)
		r.must(err)
		return r.wantStatus(run, want)
	}

	run("url: $R/here", runtime.Succeeded)
	run("url: '{{ input.shop }}/r', connection: shop", runtime.Succeeded)
	run("url: "+other.URL, runtime.Succeeded) // It leaves a connection in the pool.
	fromData := []string{
		"url: '{{ input.url }}'", "url: 'http://127.0.0.1:{{ input.port }}'", "url: $R/away", "url: $R/away, connection: shop",
		"url: $R/list, paginate: link", "url: '{{ input.url }}', method: POST, idempotent: true",
	}
	for _, settings := range fromData {
		refused := run(settings, runtime.Failed)
		r.wantCode(refused.Error, "address_refused")
		if events, _ := r.Events(t.Context(), refused.ID, 0); strings.Contains(string(graph.JSON(events)), "attempt/2") {
			t.Errorf("%s was tried again", settings)
		}
		if strings.Contains(settings, "POST") {
			r.wantEffects(refused, "w failed")
		}
	}
	if reached.Load() != 1 {
		t.Fatalf("the private server had %d requests, want only the typed one", reached.Load())
	}

	r.allow(netip.MustParsePrefix("127.0.0.0/8"))
	for _, settings := range fromData {
		run(settings, runtime.Succeeded)
	}
}

func TestAModelHearsThatItsHostWasRefused(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the private server was reached") }))
	defer other.Close()
	r := newRigOn(t, sqliteOnly(t), calls("look", `{"url": "`+other.URL+`"}`), modeltest.Reply{Text: "I cannot."})
	r.allow()
	r.run(document(`
		a: {type: agent, settings: {model: m/x, prompt: Go.}}
		look: {type: http, settings: {description: Looks., parameters: {type: object, properties: {url: {type: string}}}, url: "{{ args.url }}"}}`,
		"in a", "look a.tools"), runtime.Succeeded)
	if heard := string(graph.JSON(r.model.Requests()[1].Messages)); !strings.Contains(heard, "is not a public address") {
		t.Errorf("the model heard %s", heard)
	}
}

func (r *rig) allow(networks ...netip.Prefix) {
	r.allowed = networks
	r.restart()
}

// sqliteOnly is for a test of what the database has no part in.
func sqliteOnly(t *testing.T) store.Options { return store.Options{Dir: t.TempDir()} }
