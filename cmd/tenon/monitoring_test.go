//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"tenon/graph"
	"tenon/runtime"
	"tenon/store/storetest"
)

// collector takes OTLP over HTTP. It is busy the first time.
type collector struct {
	mu    sync.Mutex
	asked bool
	raw   []byte
	spans []*tracepb.Span
}

func (o *outside) collect() *collector {
	c := &collector{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if !c.asked {
			c.asked = true
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		var batch tracepb.TracesData
		var body []byte
		unpacked, err := gzip.NewReader(r.Body)
		if err == nil {
			body, _ = io.ReadAll(unpacked)
			err = proto.Unmarshal(body, &batch)
		}
		if err != nil || r.URL.Path != "/v1/traces" || r.Header.Get("X-Team") != "a b" || r.Header.Get("Content-Type") != "application/x-protobuf" {
			o.t.Errorf("the collector got %s with %v: %v", r.URL, r.Header, err)
		}
		c.raw = append(c.raw, body...)
		for _, resource := range batch.ResourceSpans {
			c.spans = append(c.spans, resource.ScopeSpans[0].Spans...)
		}
	}))
	o.t.Cleanup(server.Close)
	o.env = append(o.env, "OTEL_EXPORTER_OTLP_ENDPOINT="+server.URL, "OTEL_EXPORTER_OTLP_HEADERS=x-team=a%20b", "OTEL_EXPORTER_OTLP_COMPRESSION=gzip", "OTEL_SERVICE_NAME=front-desk")
	return c
}

// tree gives each span as its path from the top of its trace.
func (c *collector) tree() (paths []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	byID := map[string]*tracepb.Span{}
	for _, span := range c.spans {
		byID[string(span.TraceId)+string(span.SpanId)] = span
	}
	for _, span := range c.spans {
		path := " " + span.Status.GetMessage()
		for top := span; ; {
			path = " > " + top.Name + path
			parent := byID[string(top.TraceId)+string(top.ParentSpanId)]
			if parent == nil {
				paths = append(paths, strings.TrimSpace(hex.EncodeToString(top.ParentSpanId)+path))
				break
			}
			top = parent
		}
	}
	return slices.Sorted(slices.Values(paths))
}

func get(t *testing.T, url string) (int, string) {
	t.Helper()
	response, err := http.Get(url)
	check(t, err)
	body, err := io.ReadAll(response.Body)
	check(t, err)
	check(t, response.Body.Close())
	return response.StatusCode, string(body)
}

func (s server) startTraced(graphName, traceparent, body string) string {
	request, err := http.NewRequestWithContext(s.t.Context(), "POST", s.url+"/api/v1/graphs/"+graphName+"/runs", strings.NewReader(body))
	check(s.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + adminKey}, "Traceparent": {traceparent}}
	response, err := http.DefaultClient.Do(request)
	check(s.t, err)
	answer, err := io.ReadAll(response.Body)
	check(s.t, err)
	check(s.t, response.Body.Close())
	return field(s.t, answer, "id")
}

func TestATraceGoesOnThroughTheQueueAWaitAndAnotherProcess(t *testing.T) {
	o, _ := onPostgres(t)
	c := o.collect()
	o.env = append(o.env, "TENON_LOG_LEVEL=debug")
	first := o.serve()
	first.publish("desk")
	first.publish("notify")
	first.publish("echo")
	const traceID, caller = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
	id := first.startTraced("desk", "00-"+traceID+"-"+caller+"-01", `{"user": "PRIVATE-user", "input": {"say": "call:PRIVATE-text"}}`)
	first.await(first.startTraced("echo", "00-"+traceID+"-"+caller+"-00", "{}"), runtime.Succeeded) // The caller has not sampled it.
	first.await(first.startTraced("notify", "not a traceparent", `{"input": {"how": "refuse"}}`), runtime.Failed)
	first.run("POST", "/graphs/parcel-quote/play?wait=1m", "", runtime.Succeeded)
	waiting := first.await(id, runtime.Waiting)
	first.signal(syscall.SIGTERM)
	first.exits(0)

	second := o.serve()
	second.decide(waiting, runtime.Approve)
	second.signal(syscall.SIGTERM)
	second.exits(0)

	const desk = caller + " > run desk"
	want := []string{
		desk,
		desk + " > node clerk",
		desk + " > node clerk > chat small",
		desk + " > node clerk > execute_tool send",
		desk + " > node clerk > execute_tool send > ask",
		desk + " > node clerk > execute_tool send > write",
		desk + " > node reply",
		desk + " > node result",
		desk + " > node ticket",
		"> run notify > node hook > write http_status",
		"> run notify > node hook http_status",
		"> run notify > node start",
		"> run notify http_status",
	}
	if diff := cmp.Diff(want, c.tree()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	for _, span := range c.spans {
		if span.Name == "run desk" && hex.EncodeToString(span.TraceId) != traceID || span.EndTimeUnixNano < span.StartTimeUnixNano {
			t.Errorf("got the span %v", span)
		}
	}
	all := string(c.raw) + first.printed + second.printed
	if strings.Contains(all, "PRIVATE") || strings.Contains(all, "sk-of-the-tests") || !bytes.Contains(c.raw, []byte("front-desk")) {
		t.Errorf("want the service's name, and no data or secret, in %q", all)
	}
	if !strings.Contains(second.printed, `msg="run succeeded" run=`+id) {
		t.Errorf("the level debug has no line for the run:\n%s", second.printed)
	}
}

func TestMetricsAndLogsTellOfRuns(t *testing.T) {
	t.Parallel()
	o := newOutside(t, t.TempDir())
	o.env = []string{"TENON_METRICS_ADDR=127.0.0.1:0", "TENON_LOG_FORMAT=json"}
	s := o.serve()
	monitor := strings.TrimSuffix(strings.Fields(s.printed[strings.Index(s.printed, "Metrics are at"):])[3], "/metrics")
	s.publish("desk")
	s.publish("notify")
	s.decide(s.run("POST", "/graphs/desk/runs?wait=1m", `{"input": {"say": "call:Hello."}}`, runtime.Waiting), runtime.Approve)
	s.run("POST", "/graphs/notify/runs?wait=1m", `{"input": {"how": "break"}}`, runtime.Waiting)
	failed := s.run("POST", "/graphs/notify/runs?wait=1m", `{"input": {"how": "refuse"}}`, runtime.Failed)
	s.run("POST", "/graphs/parcel-quote/play?wait=1m", "", runtime.Succeeded)

	var page string
	for _, line := range []string{
		`tenon_runs_finished_total{graph="desk",status="succeeded"} 1`, `tenon_runs_finished_total{graph="notify",status="failed"} 1`,
		`tenon_runs{graph="notify",status="waiting"} 1`, `tenon_run_duration_seconds_count{graph="desk"} 1`,
		`tenon_model_calls_total{model="mock/small",outcome="ok"} 1`, `tenon_tool_calls_total{graph="desk",outcome="ok"} 1`,
		`tenon_writes_total{graph="notify",status="in_doubt"} 1`, `tenon_writes_total{graph="desk",status="delivered"} 1`,
		`tenon_model_tokens_total{direction="input",model="mock/small"} `, `tenon_http_requests_total{code="200"} `, `go_goroutines `,
	} {
		eventually(t, line, func() bool {
			_, page = get(t, monitor+"/metrics")
			return strings.Contains(page, "\n"+line)
		})
	}
	if _, public := get(t, s.url+"/metrics"); strings.Contains(public, "tenon_runs") || strings.Contains(page, "parcel-quote") {
		t.Errorf("the site has metrics, or they count a play:\n%s", page)
	}
	if code, body := get(t, s.url+"/readyz"); code != http.StatusOK {
		t.Errorf("/readyz: %d %s", code, body)
	}

	// A write in flight keeps a stopping process up, and not ready.
	s.run("POST", "/graphs/notify/runs", `{"input": {"how": "hold"}}`, "")
	o.awaitHeld()
	s.signal(syscall.SIGTERM)
	eventually(t, "readiness to end", func() bool {
		code, body := get(t, monitor+"/readyz")
		return code == http.StatusServiceUnavailable && strings.Contains(body, `"workers":"stopping"`)
	})
	close(o.release)
	s.exits(0)

	var ofRuns []string
	for line := range strings.Lines(s.printed) {
		var entry struct{ Level, Msg, Run, Code, Node string }
		banner := slices.Contains([]string{"Metrics", "Tenon", "Make"}, strings.SplitN(line, " ", 2)[0]) // These go to stdout.
		if err := json.Unmarshal([]byte(line), &entry); err != nil && !banner {
			t.Errorf("the log has the line %q", line)
		} else if entry.Run != "" {
			ofRuns = append(ofRuns, string(graph.JSON([]string{entry.Level, entry.Msg, entry.Run, entry.Code, entry.Node})))
		}
	}
	if want := `["WARN","run failed","` + failed.ID + `","http_status","hook"]`; !slices.Equal(ofRuns, []string{want}) {
		t.Errorf("the log has %s, want only %s", ofRuns, want)
	}
}

func TestAWorkerIsReadyWhileItsDatabaseIs(t *testing.T) {
	t.Parallel()
	o, postgres := newOutside(t, t.TempDir()), storetest.NewServer(t)
	url := postgres.Database(t)
	o.env = []string{"TENON_DATABASE=" + url, "TENON_SECRET_KEY=" + storetest.SecretKey}
	monitor := o.start("worker", "--metrics-addr", "127.0.0.1:0").expect(`Metrics are at (\S+)/metrics\n`)
	becomes := func(want int, database string) {
		eventually(t, "a database that is "+database, func() bool {
			code, body := get(t, monitor+"/readyz")
			return code == want && strings.Contains(body, `"database":"`+database+`","workers":"ok"`)
		})
	}
	becomes(http.StatusOK, "ok")
	// A process whose database goes away while its queue starts gives up.
	eventually(t, "the queue to start", func() bool { return storetest.Exec(url, "SELECT 1 / count(*) FROM river_queue, river_leader") == nil })
	postgres.Stop(t)
	becomes(http.StatusServiceUnavailable, "unavailable")
	if code, page := get(t, monitor+"/metrics"); code != http.StatusOK || !strings.Contains(page, "tenon_build_info") {
		t.Errorf("with no database, /metrics answers %d %s", code, page)
	}
	postgres.Start(t)
	becomes(http.StatusOK, "ok")
}
