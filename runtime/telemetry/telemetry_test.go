package telemetry

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tenon/store"
)

// These only read settings. Nothing is dialled.
func TestTheVariablesThatNameACollector(t *testing.T) {
	const base = "ENDPOINT=http://127.0.0.1:1/otlp/ "
	for variables, want := range map[string]string{
		"":                                   "off",
		"OTEL_SERVICE_NAME=x":                "off",
		base + "OTEL_SDK_DISABLED=TRUE":      "off",
		base + "OTEL_TRACES_EXPORTER=none":   "off",
		base:                                 "http://127.0.0.1:1/otlp/v1/traces 10s ",
		base + "TIMEOUT=250 HEADERS=a=b%20=": "http://127.0.0.1:1/otlp/v1/traces 250ms b =",
		base + "TRACES_ENDPOINT=http://127.0.0.1:2 HEADERS=a=1 TRACES_HEADERS=a=2,": "http://127.0.0.1:2 10s 2",
		base + "PROTOCOL=grpc":       "Tenon speaks http/protobuf",
		base + "HEADERS=hunter2":     "must be NAME=VALUE",
		base + "CERTIFICATE=missing": "must name a PEM file",
		"ENDPOINT=localhost:4318":    "must be a URL",
	} {
		env := map[string]string{}
		for _, variable := range strings.Fields(variables) {
			name, value, _ := strings.Cut(variable, "=")
			if !strings.HasPrefix(name, "OTEL_") {
				name = "OTEL_EXPORTER_OTLP_" + name
			}
			env[name] = value
		}
		got := "off"
		if c, err := CollectorFrom(func(name string) string { return env[name] }); err != nil {
			got = err.Error()
		} else if c != nil {
			got = fmt.Sprint(c.address, " ", c.timeout, " ", c.header.Get("a"))
		}
		if !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q, want %q", variables, got, want)
		}
	}
}

func newMetrics(t testing.TB) *Metrics {
	db, err := store.OpenMemory(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return NewMetrics(db, "v")
}

func TestLabelsAreBounded(t *testing.T) {
	m := newMetrics(t)
	for i := range maxNames + 50 {
		call := store.Event{Type: "model.responded", Data: fmt.Appendf(nil, `{"model": "c/%d", "usage": {"input_tokens": -1, "output_tokens": 2}}`, i)}
		m.Observe(store.Run{Graph: fmt.Sprint(i)}, store.Commit{Status: "succeeded", Events: []store.Event{call}})
	}
	page := httptest.NewRecorder()
	m.Handler().ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	for part, want := range map[string]int{
		"\ntenon_runs_finished_total{": maxNames + 1, "\ntenon_model_calls_total{": maxNames + 1,
		`{graph="(other)",status="succeeded"} 50`: 1, `{direction="output",model="(other)"} 100`: 1,
	} {
		if got := strings.Count(page.Body.String(), part); got != want {
			t.Errorf("%q stands %d times, want %d", part, got, want)
		}
	}
}

// BenchmarkMetrics is what metrics add to a run of ten nodes with no model.
func BenchmarkMetrics(b *testing.B) {
	m, c := newMetrics(b), store.Commit{Status: "succeeded"}
	for range 10 {
		c.Events = append(c.Events, store.Event{Type: "node.started"}, store.Event{Type: "node.finished"})
	}
	for b.ReportAllocs(); b.Loop(); {
		m.Observe(store.Run{Graph: "g"}, c)
	}
}
