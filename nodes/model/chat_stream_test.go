package model_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tenon/nodes/model"
	"tenon/nodes/model/modeltest"
)

const done = "[DONE]"

var question = model.Request{Model: "tiny", Messages: []model.Message{{Role: model.RoleUser, Text: "Hi"}}}

func delta(fields string) string { return `{"choices":[{"index":0,"delta":{` + fields + `}}]}` }
func text(s string) string       { return delta(fmt.Sprintf(`"content":%q`, s)) }
func pieces(list string) string  { return delta(`"tool_calls":[` + list + `]`) }
func finish(reason string) string {
	return `{"choices":[{"index":0,"delta":{},"finish_reason":"` + reason + `"}]}`
}
func stream(data ...string) modeltest.Reply { return modeltest.Reply{Raw: modeltest.Events(data...)} }

// ask makes one attempt against a server that gives the reply, and collects the streamed text.
func ask(t *testing.T, req model.Request, reply modeltest.Reply) (model.Response, string, error) {
	t.Helper()
	server := modeltest.New(t, reply)
	var streamed strings.Builder
	response, err := model.Compatible{BaseURL: server.URL}.Generate(t.Context(), req, func(s string) { streamed.WriteString(s) })
	if n := len(server.Requests()); n != 1 {
		t.Errorf("the server got %d requests, want 1", n)
	}
	return response, streamed.String(), err
}

func wantError(t *testing.T, err error, kind model.Kind, parts ...string) *model.Error {
	t.Helper()
	failure, ok := errors.AsType[*model.Error](err)
	if !ok {
		t.Fatalf("error = %v, want a *model.Error", err)
	}
	if failure.Kind != kind {
		t.Errorf("kind = %s, want %s (%v)", failure.Kind, kind, err)
	}
	for _, part := range parts {
		if !strings.Contains(failure.Message, part) {
			t.Errorf("message %q lacks %q", failure.Message, part)
		}
	}
	return failure
}

func TestStreams(t *testing.T) {
	long := strings.Repeat("x", 3<<20)
	usage := &model.Usage{InputTokens: modeltest.InputTokens, OutputTokens: modeltest.OutputTokens}
	tests := []struct {
		name  string
		reply modeltest.Reply
		want  model.Response
	}{
		{"text, then usage with empty choices", modeltest.Reply{Text: "안녕 \"a\\b\"\nbye"}, model.Response{Text: "안녕 \"a\\b\"\nbye", Usage: usage}},
		{"text before a call", modeltest.Reply{Text: "Let me see.", Calls: []modeltest.Call{{Name: "find", Args: `{"id":9007199254740993}`}}},
			model.Response{Text: "Let me see.", Calls: []model.Call{{ID: "call_1_0", Name: "find", Args: `{"id":9007199254740993}`}}, Usage: usage}},
		{"usage with no choices at all", stream(text("a"), finish("stop"), `{"usage":{"prompt_tokens":3,"completion_tokens":1}}`, done),
			model.Response{Text: "a", Usage: &model.Usage{InputTokens: 3, OutputTokens: 1}}},
		{"thinking counted in the total only", stream(text("a"), `{"usage":{"prompt_tokens":3,"completion_tokens":1,"total_tokens":50}}`, done),
			model.Response{Text: "a", Usage: &model.Usage{InputTokens: 3, OutputTokens: 47}}},
		{"usage that is null, partial or zeros is unknown", stream(text("a"), `{"usage":null}`, `{"usage":{"prompt_tokens":3}}`, `{"usage":{"prompt_tokens":0,"completion_tokens":0}}`, done),
			model.Response{Text: "a"}},
		{"reasoning", stream(delta(`"reasoning":"hm "`), delta(`"reasoning_content":"so"`), delta(`"reasoning":"!","reasoning_content":"!"`), text("4"), done),
			model.Response{Text: "4", Reasoning: "hm so!"}},
		{"content in parts", stream(delta(`"content":[{"type":"thinking","thinking":[]},{"type":"text","text":"a"}]`), done), model.Response{Text: "a"}},
		{"nulls", stream(`{"error":null,"choices":[{"delta":{"content":null,"refusal":null,"tool_calls":null,"extra_content":null},"finish_reason":null}]}`, text("a"), done), model.Response{Text: "a"}},
		{"a line of megabytes", stream(text(long), done), model.Response{Text: long}},
		{"cut off", stream(text("a"), finish("length"), finish("stop"), done), model.Response{Text: "a", Finish: model.Truncated}},
		{"filtered", stream(finish("content_filter"), done), model.Response{Finish: model.Refused}},
		{"filtered with a cause", stream(finish("content_filter: OTHER"), done), model.Response{Finish: model.Refused}},
		{"nothing", stream(finish("stop"), done), model.Response{}},
		{"a finish_reason and a clean close", stream(text("a"), finish("stop")), model.Response{Text: "a"}},
		{"BOM, CRLF, comments, pings and no last blank line",
			modeltest.Reply{Raw: "\uFEFF: wait\r\n\r\nevent: ping\r\ndata: pong\r\n\r\ndata:\r\n\r\ndata:" + text("a") + "\r\n\r\ndata: [DONE]"}, model.Response{Text: "a"}},
		{"a server that does not stream", modeltest.Reply{Raw: `{"choices":[{"message":{"content":"a"},"finish_reason":"stop"}]}`}, model.Response{Text: "a"}},
		{"text that looks like an error", stream(text("a\nerror: b"), done), model.Response{Text: "a\nerror: b"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, streamed, err := ask(t, question, tt.reply)
			if err != nil {
				t.Fatal(err)
			}
			if tt.want.Finish == "" {
				tt.want.Finish = model.Complete
			}
			if diff := cmp.Diff(tt.want, got); diff != "" {
				t.Errorf("response (-want +got):\n%.2000s", diff)
			}
			if streamed != tt.want.Text {
				t.Errorf("streamed %.200q, want the text", streamed)
			}
		})
	}
}

func TestRefusalIsNotStreamed(t *testing.T) {
	got, streamed, err := ask(t, question, stream(delta(`"refusal":"I can"`), delta(`"refusal":"not."`), finish("stop"), done))
	if err != nil || got.Finish != model.Refused || got.Text != "I cannot." || streamed != "" {
		t.Errorf("got %+v, streamed %q, error %v", got, streamed, err)
	}
}

func TestCalls(t *testing.T) {
	piece := func(head, name, args string) string {
		return fmt.Sprintf(`{%s"function":{"name":%q,"arguments":%q}}`, head, name, args)
	}
	// Each wanted call is "id name args", with ? for an id that the client made.
	tests := []struct {
		name   string
		pieces []string
		want   []string
	}{
		{"interleaved by index",
			[]string{piece(`"index":0,"id":"a",`, "f", ""), piece(`"index":1,"id":"b",`, "g", `{"y"`), piece(`"index":0,`, "", `{"x":1}`), piece(`"index":1,`, "", `:2}`)},
			[]string{`a f {"x":1}`, `b g {"y":2}`}},
		{"no index, a new id", []string{piece(`"id":"a",`, "f", `{"x":`), piece("", "", `{}}`), piece(`"id":"b",`, "f", `{"x":2}`)}, []string{`a f {"x":{}}`, `b f {"x":2}`}},
		{"index 0 on all", []string{piece(`"index":0,"id":"a",`, "f", `{}`) + "," + piece(`"index":0,"id":"b",`, "f", `{}`)}, []string{`a f {}`, `b f {}`}},
		{"no ids, a new name", []string{piece(`"index":0,"id":"",`, "f", ""), piece(`"index":0,"id":"",`, "g", `{}`)}, []string{`? f {}`, `? g {}`}},
		{"no ids, one tool twice", []string{piece("", "f", `{"x":1}`), piece("", "f", `{"x":2}`), piece("", "f", ""), piece("", "", `{"x":3}`)}, []string{`? f {"x":1}`, `? f {"x":2}`, `? f {"x":3}`}},
		{"id and name on every piece", []string{piece(`"id":"a",`, "f", `{"x":`), piece(`"id":"a",`, "f", `{"y":1}}`), piece(`"id":"a",`, "f", "")}, []string{`a f {"x":{"y":1}}`}},
		{"the id ahead of the name", []string{`{"index":0,"id":"a"}`, piece(`"index":0,`, "f", `{}`)}, []string{`a f {}`}},
		{"one id twice", []string{piece(`"index":0,"id":"a",`, "f", `{}`), piece(`"index":1,"id":"a",`, "f", `{}`)}, []string{`a f {}`, `? f {}`}},
		{"an id from the history", []string{piece(`"id":"old",`, "f", `{}`)}, []string{`? f {}`}},
		{"no arguments", []string{piece(`"id":"a",`, "f", "")}, []string{`a f {}`}},
		{"a placeholder ahead of the arguments", []string{piece(`"id":"a",`, "f", `{}`), piece("", "", `{"x":1}`)}, []string{`a f {"x":1}`}},
		{"arguments as an object", []string{`{"id":"a","function":{"name":"f","arguments":{"x":9007199254740993}}}`}, []string{`a f {"x":9007199254740993}`}},
		{"broken arguments stay as written", []string{piece(`"id":"a",`, "f", `{"x":`)}, []string{`a f {"x":`}},
		{"an empty piece", []string{`{"index":0}`}, nil},
	}
	req := model.Request{Messages: []model.Message{
		{Role: model.RoleAssistant, Calls: []model.Call{{ID: "old", Name: "f", Args: "{}"}}},
		{Role: model.RoleTool, CallID: "old"},
	}}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var events []string
			for _, p := range tt.pieces {
				events = append(events, pieces(p))
			}
			// The calls decide, not the finish_reason.
			response, _, err := ask(t, req, stream(append(events, finish("stop"), done)...))
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			used := map[string]bool{"": true, "old": true}
			for _, call := range response.Calls {
				if used[call.ID] {
					t.Errorf("the id %q is empty or repeated", call.ID)
				}
				used[call.ID] = true
				if len(call.ID) > 1 {
					call.ID = "?"
				}
				got = append(got, call.ID+" "+call.Name+" "+call.Args)
			}
			if diff := cmp.Diff(tt.want, got); diff != "" {
				t.Errorf("calls (-want +got):\n%s", diff)
			}
		})
	}
}

func TestFailuresAfter200(t *testing.T) {
	tests := []struct {
		name  string
		reply modeltest.Reply
		kind  model.Kind
		says  string
	}{
		{"closed with no end", stream(text("a")), model.BrokenStream, "broke off"},
		{"closed after a comment", modeltest.Reply{Raw: ": wait\n\n"}, model.BrokenStream, "broke off"},
		{"no body", modeltest.Reply{Raw: "\n"}, model.BrokenStream, "broke off"},
		{"connection cut", modeltest.Reply{Text: "a b", Cut: true}, model.BrokenStream, "broke off"},
		{"connection cut after a finish_reason", modeltest.Reply{Raw: modeltest.Events(finish("tool_calls")), Cut: true}, model.BrokenStream, "broke off"},
		{"closed within a line", modeltest.Reply{Raw: `data: {"choices":[{"del`}, model.BrokenStream, "broke off"},
		{"an error with a numeric code", stream(text("a"), `{"error":{"code":400,"message":"slot lost"}}`, done), model.BrokenStream, "slot lost"},
		{"an error as text", stream(`{"error":"runner died"}`), model.BrokenStream, "runner died"},
		{"a bare error", stream(`{"object":"error","message":"engine dead"}`, done), model.BrokenStream, "engine dead"},
		{"an event named error", modeltest.Reply{Raw: "event: error\ndata: oops\n\n"}, model.BrokenStream, "oops"},
		{"a field named error", modeltest.Reply{Raw: strings.Repeat(modeltest.Events(text("a")), 999) + "error: {\"code\":500,\"message\":\"no room\"}\n\ndata: [DONE]\n\n"}, model.BrokenStream, "no room"},
		{"a rate limit", stream(`{"error":{"code":429,"message":"slow down"}}`), model.RateLimit, "slow down"},
		{"no money", stream(`{"error":{"code":"insufficient_quota","message":"pay"}}`), model.NoQuota, "pay"},
		{"finish_reason error", stream(text("a"), finish("error"), done), model.BrokenStream, "gave up"},
		{"an error as the whole body", modeltest.Reply{Raw: `{"error":{"message":"busy"}}`}, model.BrokenStream, "busy"},
		{"a web page", modeltest.Reply{Raw: "<!doctype html><title>Chat</title>"}, model.Rejected, "base_url"},
		{"plain text", modeltest.Reply{Raw: "It is running"}, model.Rejected, "base_url"},
		{"other JSON", modeltest.Reply{Raw: `{"status":"ok"}`}, model.Rejected, "base_url"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, _, err := ask(t, question, tt.reply)
			_ = wantError(t, err, tt.kind, tt.says, "http://127.0.0.1")
			if got.Text != "" {
				t.Errorf("a failed attempt gave the text %q", got.Text)
			}
		})
	}
}

func TestReplayGoesBackUnchanged(t *testing.T) {
	const signature = `{"google":{"thought_signature":"Ej+/=="},"n":9007199254740993}`
	const detail = `{"type":"reasoning.encrypted","data":"abc"}`
	server := modeltest.New(t, stream(
		delta(`"reasoning_content":"hm","extra_content":{"m":1},"reasoning_details":[`+detail+`]`),
		pieces(`{"id":"a","function":{"name":"f","arguments":"{}"}}`),
		pieces(`{"extra_content":`+signature+`}`),
		pieces(`{"id":"b","function":{"name":"f","arguments":"{}"}}`),
		finish("stop"), done), modeltest.Reply{Text: "ok"})
	client := model.Compatible{BaseURL: server.URL}
	first, err := client.Generate(t.Context(), question, nil)
	if err != nil {
		t.Fatal(err)
	}
	journal, err := json.Marshal(first)
	var stored model.Response
	if err := errors.Join(err, json.Unmarshal(journal, &stored)); err != nil {
		t.Fatal(err)
	}
	_, err = client.Generate(t.Context(), model.Request{Model: question.Model, Messages: []model.Message{
		{Role: model.RoleAssistant, Calls: stored.Calls, Replay: stored.Replay},
		{Role: model.RoleTool, CallID: "a"}, {Role: model.RoleTool, CallID: "b"},
	}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	const function = `"type":"function","function":{"name":"f","arguments":"{}"}`
	want := `"tool_calls":[{"id":"a",` + function + `,"extra_content":` + signature + `},{"id":"b",` + function + `}],` +
		`"extra_content":{"m":1},"reasoning_details":[` + detail + `],"reasoning_content":"hm"}`
	if body := string(server.Requests()[1].Body); !strings.Contains(body, want) {
		t.Errorf("the request\n%s\nlacks\n%s", body, want)
	}
}
