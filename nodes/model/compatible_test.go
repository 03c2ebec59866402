package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tenon/nodes/model"
	"tenon/nodes/model/modeltest"
)

func TestRequestOnTheWire(t *testing.T) {
	const streaming = `"stream":true,"stream_options":{"include_usage":true}`
	tests := []struct {
		name string
		req  model.Request
		want string
	}{
		{"what is unset is unsent", question, `{"model":"tiny","messages":[{"role":"user","content":"Hi"}],` + streaming + `}`},
		{"every setting", model.Request{
			Model: "m", System: "Be <brief>.", Messages: question.Messages, Temperature: new(0.0), MaxOutputTokens: 9,
			Tools: []model.Tool{{Name: "f", Description: "d", Parameters: json.RawMessage(`{"type":"object"}`)}, {Name: "g"}},
		}, `{"model":"m","messages":[{"role":"system","content":"Be <brief>."},{"role":"user","content":"Hi"}],` +
			`"tools":[{"type":"function","function":{"name":"f","description":"d","parameters":{"type":"object","properties":{}}}},` +
			`{"type":"function","function":{"name":"g","description":"","parameters":{"type":"object","properties":{}}}}],` +
			streaming + `,"temperature":0,"max_tokens":9}`},
		{"the model's mistakes are mended", model.Request{Model: "m", Messages: []model.Message{
			{Role: model.RoleAssistant, Calls: []model.Call{{ID: "a", Name: "f", Args: `{"x":`}, {ID: "b", Name: "no such", Args: `[1]`}}},
			{Role: model.RoleTool, CallID: "b", Text: "no"}, {Role: model.RoleTool, CallID: "a"},
		}}, `{"model":"m","messages":[{"role":"assistant","content":null,"tool_calls":[` +
			`{"id":"a","type":"function","function":{"name":"f","arguments":"{}"}},` +
			`{"id":"b","type":"function","function":{"name":"` + model.WireNames([]string{"no such"})[0] + `","arguments":"{}"}}]},` +
			`{"role":"tool","content":"no","tool_call_id":"b"},{"role":"tool","content":"","tool_call_id":"a"}],` + streaming + `}`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			server := modeltest.New(t, modeltest.Reply{Text: "ok"})
			if _, err := (model.Compatible{BaseURL: server.URL}).Generate(t.Context(), tt.req, nil); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tt.want, string(server.Requests()[0].Body)); diff != "" {
				t.Errorf("body (-want +got):\n%s", diff)
			}
		})
	}
}

type roundTrip func(*http.Request) (*http.Response, error)

func (f roundTrip) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestOpenAIGetsItsOwnNameForTheLimit(t *testing.T) {
	var sent []byte
	offline := &http.Client{Transport: roundTrip(func(r *http.Request) (*http.Response, error) {
		sent, _ = io.ReadAll(r.Body)
		return nil, errors.New("nothing leaves this test")
	})}
	_, _ = model.Compatible{BaseURL: "https://api.openai.com/v1", HTTP: offline}.Generate(t.Context(), model.Request{MaxOutputTokens: 9}, nil)
	if body := string(sent); !strings.Contains(body, `"max_completion_tokens":9`) || strings.Contains(body, `"max_tokens"`) {
		t.Errorf("sent %s", body)
	}
}

func TestOnlyTheGivenKeyIsSent(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"} {
		t.Setenv(name, "from-the-environment")
	}
	for key, want := range map[string]string{"": "", "sk-given\n": "Bearer sk-given"} {
		server := modeltest.New(t, modeltest.Reply{Text: "ok"})
		if _, err := (model.Compatible{BaseURL: server.URL, APIKey: key}).Generate(t.Context(), question, nil); err != nil {
			t.Fatal(err)
		}
		header := server.Requests()[0].Header
		if got := header.Get("Authorization"); got != want {
			t.Errorf("Authorization = %q, want %q", got, want)
		}
		header.Del("Authorization")
		if diff := cmp.Diff([]string{"Accept", "Accept-Encoding", "Content-Length", "Content-Type", "User-Agent"}, slices.Sorted(maps.Keys(header))); diff != "" {
			t.Errorf("headers (-want +got):\n%s", diff)
		}
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	other := modeltest.New(t, modeltest.Reply{Text: "ok"})
	server := modeltest.New(t, modeltest.Reply{Status: 307, Header: http.Header{"Location": {other.URL + "/chat/completions"}}})
	_, err := model.Compatible{BaseURL: server.URL, APIKey: "sk-secret", HTTP: &http.Client{}}.Generate(t.Context(), question, nil)
	_ = wantError(t, err, model.Rejected, "redirects to "+other.URL, "base_url")
	if len(other.Requests()) > 0 {
		t.Error("the other origin got the request")
	}
}

func TestErrorsHoldNoSecret(t *testing.T) {
	const key = "sk-ab/cdefghijklmnop"
	for name, reply := range map[string]modeltest.Reply{
		"echoed":       {Status: 401, Text: "bad key " + key},
		"escaped":      {Status: 401, Raw: `{"error":{"message":"bad key sk-ab\/cdefghijklmnop"}}`},
		"in an event":  stream(`{"error":"bad key ` + key + `"}`),
		"over the cut": {Status: 401, Text: strings.Repeat(key, 500)},
	} {
		t.Run(name, func(t *testing.T) {
			base := strings.Replace(modeltest.New(t, reply).URL, "//", "//me:hidden@", 1) + "?key=hidden"
			_, err := model.Compatible{BaseURL: base, APIKey: key}.Generate(t.Context(), question, nil)
			if err == nil {
				t.Fatal("no error")
			}
			if got := err.Error(); !strings.Contains(got, "[api_key]") || strings.Contains(got, "sk-") || strings.Contains(got, "hidden") || len(got) > 1000 {
				t.Errorf("error = %s", got)
			}
		})
	}
}

func TestAddresses(t *testing.T) {
	server := modeltest.NewFunc(t, func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Text: "ok"} })
	for _, base := range []string{server.URL + "/", " " + server.URL + "\n", server.URL + "/chat/completions"} {
		if _, err := (model.Compatible{BaseURL: base}).Generate(t.Context(), question, nil); err != nil {
			t.Errorf("base_url %q: %v", base, err)
		}
	}

	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	down := modeltest.Down(t) + "/v1"
	root := strings.TrimSuffix(server.URL, "/v1")
	tests := []struct {
		name   string
		client model.Compatible
		kind   model.Kind
		says   []string
	}{
		{"server down", model.Compatible{BaseURL: down + "?key=hidden"}, model.Unreachable, []string{down, "is it running"}},
		{"no /v1", model.Compatible{BaseURL: root}, model.Rejected, []string{root + "/chat/completions", "404", "base_url"}},
		{"no scheme", model.Compatible{BaseURL: strings.TrimPrefix(server.URL, "http://")}, model.Rejected, []string{"base_url", "http://"}},
		{"https to a plain server", model.Compatible{BaseURL: strings.Replace(server.URL, "http", "https", 1)}, model.Rejected, []string{"base_url"}},
		{"untrusted certificate", model.Compatible{BaseURL: untrusted.URL}, model.Rejected, []string{"certificate"}},
		{"a key of two lines", model.Compatible{BaseURL: server.URL, APIKey: "hidden\nhidden"}, model.Rejected, []string{"api_key", "line break"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := tt.client.Generate(t.Context(), question, nil)
			if failure := wantError(t, err, tt.kind, tt.says...); strings.Contains(failure.Message, "hidden") {
				t.Errorf("a secret shows in %q", failure.Message)
			}
		})
	}
}

func TestCancelStopsAStream(t *testing.T) {
	server := modeltest.New(t, modeltest.Reply{Text: "first", Hold: make(chan struct{})})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := model.Compatible{BaseURL: server.URL}.Generate(ctx, question, func(string) { cancel() })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, want the context's", err)
	}
}

func TestABodyLeftOpenAfterTheEndDoesNotHang(t *testing.T) {
	reply := stream(text("a"), done)
	reply.Hold = make(chan struct{})
	if got, _, err := ask(t, question, reply); err != nil || got.Text != "a" {
		t.Errorf("got %+v, error %v", got, err)
	}
}

func TestConnectionsAreReused(t *testing.T) {
	// The unread rest of this body would close the connection.
	padded := modeltest.Reply{Raw: modeltest.Events(text("a"), done) + strings.Repeat(":\n", 1<<15)}
	server := modeltest.New(t, padded, modeltest.Reply{Status: 429}, modeltest.Reply{Text: "b"})
	var reused []bool
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{GotConn: func(c httptrace.GotConnInfo) { reused = append(reused, c.Reused) }})
	for range 3 {
		_, _ = model.Compatible{BaseURL: server.URL}.Generate(ctx, question, nil)
	}
	if want := []bool{false, true, true}; !slices.Equal(reused, want) {
		t.Errorf("reused = %v, want %v", reused, want)
	}
}

func TestAnEndlessResponseIsCut(t *testing.T) {
	for name, block := range map[string]string{"many lines": ":" + strings.Repeat("x", 1<<16) + "\n", "one line": strings.Repeat("x", 1<<20)} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				for {
					if _, err := io.WriteString(w, block); err != nil {
						return
					}
				}
			}))
			defer server.Close()
			_, err := model.Compatible{BaseURL: server.URL}.Generate(t.Context(), question, nil)
			_ = wantError(t, err, model.Rejected, "too large")
		})
	}
}

func TestAnInvalidRequestIsNotSent(t *testing.T) {
	call := model.Message{Role: model.RoleAssistant, Calls: []model.Call{{ID: "a", Name: "f"}}}
	result := model.Message{Role: model.RoleTool, CallID: "a"}
	tools := slices.Repeat([]model.Tool{{Name: "f"}}, model.MaxTools+1)
	server := modeltest.New(t)
	for says, req := range map[string]model.Request{
		"129 tools":            {Tools: tools},
		`"주문"`:                 {Tools: []model.Tool{{Name: "주문"}}},
		"no result":            {Messages: []model.Message{call}},
		"no result for":        {Messages: []model.Message{call, question.Messages[0], result}},
		"no such call is open": {Messages: []model.Message{call, result, result}},
	} {
		_, err := model.Compatible{BaseURL: server.URL}.Generate(t.Context(), req, nil)
		_ = wantError(t, err, model.Rejected, says)
	}
	if n := len(server.Requests()); n > 0 {
		t.Errorf("%d requests were sent", n)
	}
	if err := (model.Request{Tools: tools[1:]}).Check(); err != nil {
		t.Errorf("%d tools: %v", model.MaxTools, err)
	}
}
