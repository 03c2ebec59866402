//go:build realmodel

package agent_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tenon/nodes/builtin"
	"tenon/nodes/model"
	"tenon/runtime"
	"tenon/store"
)

// A tiny model answers badly, so these tests check the protocol and the stop reasons, and log the answers.
func TestRealModel(t *testing.T) {
	server := startLlama(t)
	const capital = `prompt: "What is the capital of France? Answer in one word."`

	t.Run("an answer streams", func(t *testing.T) {
		r := server.run(t, capital)
		r.wantStop(t, "answered")
		if r.deltas == 0 || r.streamed != r.Text {
			t.Errorf("%d deltas join to %q, and the answer is %q", r.deltas, r.streamed, r.Text)
		}
		if u := r.run.Usage; u == nil || u.InputTokens == 0 || u.OutputTokens == 0 {
			t.Errorf("usage is %+v, want both counts", u)
		}
	})
	t.Run("a cut answer is not delivered", func(t *testing.T) {
		r := server.run(t, `prompt: "Tell a long story.", max_output_tokens: 4`)
		r.wantStop(t, "truncated")
		if u := r.run.Usage; u == nil || u.OutputTokens != 4 {
			t.Errorf("usage is %+v, want 4 output tokens", u)
		}
	})
	t.Run("output_schema", func(t *testing.T) {
		r := server.run(t, capital+`, max_retries: 1,
			output_schema: {type: object, required: [city], additionalProperties: false, properties: {city: {type: string, maxLength: 40}}}`)
		r.wantStop(t, "answered", "retries_exhausted", "truncated")
		var data map[string]string
		if r.StopReason == "answered" && (json.Unmarshal(r.Data, &data) != nil || len(data) != 1 || data["city"] == "") {
			t.Errorf("data is %s, want a city alone", r.Data)
		}
	})
	t.Run("a rule that never holds", func(t *testing.T) {
		r := server.run(t, capital+`, max_retries: 2,
			judge: {criteria: [{name: short, description: Answer in one word., rule: "len(candidate.text) < 0"}]}`)
		r.wantStop(t, "retries_exhausted")
		if n := r.count("model.responded"); n != 3 || r.Counts.Iterations != 3 || r.Counts.Rewrites != 2 || r.count("judge.responded") != 0 {
			t.Errorf("%d candidates and counts %+v, want 3 candidates, 2 rewrites and no judge call", n, r.Counts)
		}
	})
	t.Run("the model as judge", func(t *testing.T) {
		r := server.run(t, capital+`, max_retries: 0, judge: {criteria: [{name: correct, description: Names the right city.}]}`)
		r.wantStop(t, "answered", "retries_exhausted", "judge_error")
		switch v := r.Verdict; {
		case r.StopReason == "judge_error":
			if v != nil || r.count("judge.unusable") != 2 {
				t.Errorf("verdict %+v after %d unusable replies, want none after 2", v, r.count("judge.unusable"))
			}
		case v == nil || v.Score < 0 || v.Score > 1 || (v.Score >= 0.7) != (r.StopReason == "answered"):
			t.Errorf("verdict %+v does not fit the stop reason %s", v, r.StopReason)
		}
	})
	t.Run("tools that the chat template may ignore", func(t *testing.T) {
		r := server.run(t, `prompt: "Has order 1042 shipped? Answer yes or no.", max_iterations: 3`, "find_order", "send_reply")
		r.wantStop(t, "answered", "terminal_tool", "max_iterations", "truncated")
	})
	t.Run("a prompt past the context", func(t *testing.T) {
		r := server.run(t, `prompt: "`+strings.Repeat("word ", 2*llamaContext)+`"`)
		r.wantStop(t, "provider_error")
		if r.Counts.ProviderRetries != 0 || r.count("model.retried") != 0 {
			t.Errorf("counts are %+v, want no retry", r.Counts)
		}
		if message := r.run.Error.Message; !strings.Contains(message, "exceeds the available context size") {
			t.Errorf("the error %q lacks the server's own words", message)
		}
	})
}

// SmolLM2's own chat template drops tools. With this one, llama-server parses the
// model's calls, and holds their arguments to the schema once a call has begun.
const llamaToolTemplate = `{%- if tools -%}
{{ '<|im_start|>system\nYou can call these functions:\n' }}
{%- for tool in tools %}{{ (tool.function | tojson) + '\n' }}{% endfor -%}
{{ 'To call one, reply in this form:\n<tool_call>\n{"name": "function_name", "arguments": {"parameter": "value"}}\n</tool_call><|im_end|>\n' }}
{%- endif -%}
{%- for message in messages -%}
{%- if message.role == 'tool' -%}
{{ '<|im_start|>user\nThe function returned: ' + message.content }}
{%- else -%}
{{ '<|im_start|>' + message.role + '\n' + (message.content or '') }}
{%- for call in message.tool_calls or [] -%}
{{ '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' + (call.function.arguments | tojson) + '}\n</tool_call>' }}
{%- endfor -%}
{%- endif -%}
{{ '<|im_end|>\n' }}
{%- endfor -%}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif -%}`

func TestRealModelToolCalls(t *testing.T) {
	template := filepath.Join(t.TempDir(), "tools.jinja")
	if err := os.WriteFile(template, []byte(llamaToolTemplate), 0o600); err != nil {
		t.Fatal(err)
	}
	server := startLlama(t, "--chat-template-file", template)

	t.Run("a read's result goes back to the model", func(t *testing.T) {
		r := server.run(t, `prompt: "Call find_order for order 1042. Start your reply with <tool_call>", max_iterations: 2`, "find_order")
		r.wantStop(t, "answered", "max_iterations", "truncated")
		if len(r.lookups) == 0 || r.lookups[0] != "1042" || r.Counts.Iterations != 2 {
			t.Errorf("looked up %q in %d responses, want order 1042 and then a second response", r.lookups, r.Counts.Iterations)
		}
	})
	t.Run("a terminal call supersedes the webhook", func(t *testing.T) {
		r := server.run(t, `prompt: "Call send_reply with the text Shipped. Start your reply with <tool_call>"`, "find_order", "send_reply")
		r.wantStop(t, "terminal_tool")
	})
}

const llamaContext = 2048

// llamaServer is the address of a running llama-server.
type llamaServer string

func startLlama(t *testing.T, flags ...string) llamaServer {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("TENON_LLAMA_SERVER"), "llama-server"))
	if err != nil {
		t.Fatalf("put llama-server on PATH, or its path in TENON_LLAMA_SERVER (see docs/real-model.md): %v", err)
	}
	gguf := os.Getenv("TENON_GGUF")
	if _, err := os.Stat(gguf); err != nil {
		t.Fatalf("set TENON_GGUF to the absolute path of a model (see docs/real-model.md); it is %q: %v", gguf, err)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	llamaMust(t, err)
	port := fmt.Sprint(free.Addr().(*net.TCPAddr).Port)
	llamaMust(t, free.Close())

	// --temp and --n-predict also bind the judge, whose requests set neither.
	cmd := exec.CommandContext(t.Context(), program, append(flags, "--model", gguf, "--jinja", "--host", "127.0.0.1", "--port", port,
		"--threads", "1", "--parallel", "1", "--ctx-size", fmt.Sprint(llamaContext), "--temp", "0", "--n-predict", "200")...)
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &log, &log
	llamaMust(t, cmd.Start())
	exited := make(chan struct{})
	go func() { _ = cmd.Wait(); close(exited) }()
	t.Cleanup(func() { <-exited })

	server := llamaServer("http://127.0.0.1:" + port)
	for poll, deadline := time.Tick(100*time.Millisecond), time.After(2*time.Minute); !server.healthy(); {
		select {
		case <-poll:
		case <-exited:
			t.Fatalf("llama-server ended before it was ready:\n%s", &log)
		case <-deadline:
			t.Fatal("llama-server was not ready after 2 minutes")
		}
	}
	return server
}

func (s llamaServer) healthy() bool {
	response, err := (&http.Client{Timeout: 5 * time.Second}).Get(string(s) + "/health")
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

func llamaMust(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// llamaTools have enums for arguments, because a tiny model may never close a free string.
var llamaTools = map[string]string{
	"find_order": `description: Look up an order by its number., url: "RECEIVER/orders/{{ args.number }}",
		parameters: {type: object, required: [number], properties: {number: {type: string, enum: ["1042", "2077"]}}}`,
	"send_reply": `description: Send the final reply to the customer., terminal: true, answer: "{{ args.text }}",
		method: POST, url: RECEIVER/replies, body: {text: "{{ args.text }}"},
		parameters: {type: object, required: [text], properties: {text: {type: string, enum: [Shipped, Delayed]}}}`,
}

// llamaGraph is input → agent → webhook. The webhook is paired with send_reply.
func llamaGraph(receiver, settings string, tools []string) []byte {
	nodes := `
  ask: {type: input}
  helper: {type: agent, settings: {model: local/smollm2, ` + settings + `}}
  reply: {type: output.webhook, settings: {url: RECEIVER/replies, body: {text: "{{ nodes.helper.text }}"}}}`
	edges := "{from: ask, to: helper}, {from: helper, to: reply}"
	for _, tool := range tools {
		nodes += "\n  " + tool + ": {type: http, settings: {" + llamaTools[tool] + "}}"
		edges += ", {from: " + tool + ", to: helper.tools}"
	}
	source := "version: 1\nname: real\nnodes:" + nodes + "\nedges: [" + edges + "]\n"
	return []byte(strings.NewReplacer("RECEIVER", receiver, "\t", "  ").Replace(source))
}

// llamaRun is a finished run, as its viewer and its receiver saw it.
type llamaRun struct {
	// These are the agent's result, or its error's details.
	Text       string
	Data       json.RawMessage
	StopReason string `json:"stop_reason"`
	Verdict    *struct{ Score float64 }
	Counts     struct {
		Iterations, Rewrites int
		ProviderRetries      int `json:"provider_retries"`
		ToolCalls            int `json:"tool_calls"`
	}

	run               *runtime.Run
	events            []string
	deltas, approvals int
	streamed          string
	lookups, replies  []string
}

// run runs an agent with these settings and tools to its end, and approves what it asks.
func (s llamaServer) run(t *testing.T, settings string, tools ...string) *llamaRun {
	t.Helper()
	ctx, r := t.Context(), &llamaRun{}
	receiver := httptest.NewServer(r.receiver())
	defer receiver.Close()
	db, err := store.OpenMemory(ctx)
	llamaMust(t, err)
	defer func() { llamaMust(t, db.Close()) }()
	connections, problems := runtime.NewConnections(db, fmt.Appendf(nil, "local: {type: openai_compatible, base_url: %q}", s+"/v1"), os.LookupEnv)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	engine := runtime.New(runtime.Config{Store: db, Types: builtin.Registry(), World: runtime.Live(connections)})
	id, err := engine.Create(ctx, runtime.Start{Source: llamaGraph(receiver.URL, settings, tools), Input: json.RawMessage("{}")})
	llamaMust(t, err)

	// The run advances only once it is watched, so that no delta is missed.
	watching, stop := context.WithCancel(ctx)
	var advancing sync.WaitGroup
	defer advancing.Wait()
	defer stop()
	advance := sync.OnceFunc(func() {
		advancing.Go(func() {
			if err := r.advance(ctx, engine, id); err != nil {
				t.Error(err)
				stop()
			}
		})
	})
	for update, err := range engine.Watch(watching, id, 0) {
		llamaMust(t, err)
		advance()
		r.run = cmp.Or(update.Run, r.run)
		for _, event := range update.Events {
			r.see(t, event)
		}
	}

	helper := r.run.Nodes["helper"]
	if helper.Error != nil {
		helper.Result = helper.Error.Details
		t.Logf("error: %s", helper.Error.Message)
	}
	if err := json.Unmarshal(helper.Result, r); err != nil {
		t.Fatalf("the agent has no stop reason: %v; the run is %s, with the error %v", err, r.run.Status, r.run.Error)
	}
	return r
}

func (r *llamaRun) advance(ctx context.Context, engine *runtime.Engine, id string) error {
	for {
		run, err := engine.Advance(ctx, id)
		if err != nil || run.Status.Ended() {
			return err
		}
		for _, pending := range run.Pending {
			if pending.Kind != runtime.PendingApproval {
				return fmt.Errorf("the run waits for %s: %s", pending.Kind, pending.Reason)
			}
			r.approvals++
			if err := engine.Decide(ctx, id, runtime.Decision{ID: pending.ID, Decision: runtime.Approve}, "test"); err != nil {
				return err
			}
		}
	}
}

func (r *llamaRun) receiver() http.Handler {
	var mu sync.Mutex
	mux := http.NewServeMux()
	mux.HandleFunc("GET /orders/{number}", func(w http.ResponseWriter, req *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		r.lookups = append(r.lookups, req.PathValue("number"))
		_, _ = io.WriteString(w, "Shipped on Monday.")
	})
	mux.HandleFunc("POST /replies", func(_ http.ResponseWriter, req *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var body struct{ Text string }
		if err := json.NewDecoder(req.Body).Decode(&body); err != nil {
			body.Text = "not JSON: " + err.Error()
		}
		r.replies = append(r.replies, body.Text)
	})
	return mux
}

func (r *llamaRun) see(t *testing.T, event runtime.Event) {
	t.Helper()
	r.events = append(r.events, event.Type)
	var said model.Response
	switch event.Type {
	case "text.delta":
		llamaMust(t, json.Unmarshal(event.Data, &said))
		r.deltas, r.streamed = r.deltas+1, r.streamed+said.Text
	case "model.responded", "judge.responded":
		llamaMust(t, json.Unmarshal(event.Data, &said))
		t.Logf("%s: %s %q %s", event.Step, said.Finish, said.Text, said.Calls)
	}
}

func (r *llamaRun) count(eventType string) int {
	return len(slices.DeleteFunc(slices.Clone(r.events), func(e string) bool { return e != eventType }))
}

// wantStop checks the stop reason, and what follows from it: one reply after a success, and none after a failure.
func (r *llamaRun) wantStop(t *testing.T, reasons ...string) {
	t.Helper()
	t.Logf("%s: counts %+v, usage %+v, %d deltas, %d approvals, replies %q", r.StopReason, r.Counts, r.run.Usage, r.deltas, r.approvals, r.replies)
	if !slices.Contains(reasons, r.StopReason) {
		t.Fatalf("the stop reason is %s, want one of %s", r.StopReason, reasons)
	}
	status, replies := runtime.Succeeded, []string{r.Text}
	switch webhook := r.run.Nodes["reply"]; r.StopReason {
	case "answered":
	case "terminal_tool":
		if webhook.Status != runtime.Superseded || webhook.Owner != "send_reply" || r.approvals != 1 {
			t.Errorf("the webhook is %s by %q after %d approvals, want superseded by send_reply after 1", webhook.Status, webhook.Owner, r.approvals)
		}
	default:
		status, replies = runtime.Failed, nil
		if r.run.Error == nil || r.run.Error.Code != r.StopReason {
			t.Fatalf("the run's error is %v, want %s", r.run.Error, r.StopReason)
		}
	}
	if r.run.Status != status || !slices.Equal(r.replies, replies) {
		t.Errorf("the run %s and the receiver got %q, want %s and %q", r.run.Status, r.replies, status, replies)
	}
}
