package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tenon/nodes/model"
	"tenon/nodes/model/modeltest"
)

// A provider is a client, with a model whose thinking its server checks.
type provider struct {
	model  string
	client func(model.Endpoint) model.Client
}

var (
	gemini    = provider{"gemini-3.5-flash", func(e model.Endpoint) model.Client { return model.Compatible(e) }}
	openAI    = provider{"gpt-5", func(e model.Endpoint) model.Client { return model.OpenAI(e) }}
	claude    = provider{"claude-sonnet-5", func(e model.Endpoint) model.Client { return model.Anthropic(e) }}
	providers = []provider{gemini, openAI, claude}
)

// each runs a test of the shared suite on every client.
func each(t *testing.T, test func(*testing.T, provider)) {
	for _, p := range providers {
		t.Run(p.model, func(t *testing.T) { test(t, p) })
	}
}

// A talk is a conversation with one server.
type talk struct {
	model.Request
	provider
	t        *testing.T
	server   *modeltest.Server
	replies  chan modeltest.Reply
	streamed []string
}

const suiteKey = "sk-of-the-suite"

func (p provider) talk(t *testing.T) *talk {
	k := &talk{provider: p, t: t, replies: make(chan modeltest.Reply, 10)}
	k.Request = model.Request{System: "Be brief.", Messages: []model.Message{user("Hi")}, Tools: []model.Tool{{Name: "look", Description: "Looks."}}}
	k.server = modeltest.NewFunc(t, func(modeltest.Request) modeltest.Reply {
		select {
		case reply := <-k.replies:
			return reply
		default:
			return modeltest.Reply{Status: http.StatusBadRequest, Text: "one request too many"}
		}
	})
	return k
}

func user(text string) model.Message { return model.Message{Role: model.RoleUser, Text: text} }

func looks(thinking string) modeltest.Reply {
	return modeltest.Reply{Thinking: thinking, Text: "One moment.", Calls: []modeltest.Call{{Name: "look", Args: `{"id": 9007199254740993}`}, {Name: "look"}}}
}

func (k *talk) try(replies ...modeltest.Reply) (model.Response, error) {
	for _, reply := range replies {
		k.replies <- reply
	}
	k.Model, k.streamed = k.model, nil
	client := k.client(model.Endpoint{BaseURL: k.server.URL, APIKey: suiteKey})
	return client.Generate(k.t.Context(), k.Request, func(s string) { k.streamed = append(k.streamed, s) })
}

// say gets a reply, and adds it to the history as a journal would give it back, with a result for each call.
func (k *talk) say(replies ...modeltest.Reply) (response model.Response) {
	k.t.Helper()
	got, err := k.try(replies...)
	stored, marshalErr := json.Marshal(got)
	if err := errors.Join(err, marshalErr, json.Unmarshal(stored, &response)); err != nil {
		k.t.Fatal(err)
	}
	k.Messages = append(k.Messages, model.Message{Role: model.RoleAssistant, Text: response.Text, Calls: response.Calls, Replay: response.Replay})
	for _, call := range response.Calls {
		k.Messages = append(k.Messages, model.Message{Role: model.RoleTool, CallID: call.ID, Text: "seen"})
	}
	return response
}

func (k *talk) last() modeltest.Request {
	requests := k.server.Requests()
	return requests[len(requests)-1]
}

// sent gives the JSON at a path of the last request, or "".
func (k *talk) sent(path ...string) string {
	found := json.RawMessage(k.last().Body)
	for _, key := range path {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(found, &fields)
		found = fields[key]
	}
	return string(found)
}

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("%s (-want +got):\n%.2000s", what, diff)
	}
}

func TestEachClientStreamsAnAnswer(t *testing.T) {
	each(t, func(t *testing.T, p provider) {
		k := p.talk(t)
		got := k.say(modeltest.Reply{Text: "안녕 \"<b>\"\n \\", Thinking: "private", Cached: 4})
		want(t, "text", got.Text, "안녕 \"<b>\"\n \\")
		want(t, "pieces", k.streamed, []string{"안녕 ", "\"<b>\"\n ", "\\"})
		want(t, "finish", got.Finish, model.Complete)
		want(t, "usage", got.Usage, &model.Usage{InputTokens: modeltest.InputTokens, OutputTokens: modeltest.OutputTokens, CacheReadTokens: 4})
		want(t, "messages", k.last().Messages, []modeltest.Message{{Role: "system", Content: "Be brief."}, {Role: "user", Content: "Hi"}})
		want(t, "tools", k.last().Tools, []string{"look"})

		long := strings.Repeat("x", 1<<18)
		want(t, "a long line", p.talk(t).say(modeltest.Reply{Text: long}).Text, long)
		want(t, "usage that was not reported", p.talk(t).say(modeltest.Reply{Text: "a", NoUsage: true}).Usage, nil)
		want(t, "cut off", p.talk(t).say(modeltest.Reply{Text: "a", Finish: "length"}).Finish, model.Truncated)
		want(t, "refused", p.talk(t).say(modeltest.Reply{Finish: "content_filter"}).Finish, model.Refused)
		empty := p.talk(t).say(modeltest.Reply{Thinking: "only"})
		want(t, "an empty response", fmt.Sprint(empty.Text, empty.Calls), "[]")
	})
}

func TestEachClientSendsBackWhatTheProviderWants(t *testing.T) {
	each(t, func(t *testing.T, p provider) {
		k := p.talk(t)
		first := k.say(looks("first <&> \u2028 생각"))
		want(t, "arguments", []string{first.Calls[0].Args, first.Calls[1].Args}, []string{`{"id": 9007199254740993}`, "{}"})
		k.say(looks("second"))
		k.say(modeltest.Reply{Text: "Done."})
		want(t, "thoughts", k.last().Thoughts, []string{"first <&> \u2028 생각", "second"})
		want(t, "the first round", k.last().Messages[2:5], []modeltest.Message{
			{Role: "assistant", Content: "One moment."},
			{Role: "tool", Content: "seen", ToolCallID: first.Calls[0].ID}, {Role: "tool", Content: "seen", ToolCallID: first.Calls[1].ID},
		})
		want(t, "calls with every digit", strings.Count(k.sent(), "9007199254740993"), 2)
	})
}

func TestEachClientSurvivesTheModelsMistakes(t *testing.T) {
	each(t, func(t *testing.T, p provider) {
		k := p.talk(t)
		got := k.say(modeltest.Reply{Thinking: "hm", Calls: []modeltest.Call{{Name: "look", Args: `{"id": 1`}, {Name: "no such", Args: `[1]`}}})
		want(t, "the calls", []string{got.Calls[0].Args, got.Calls[1].Name, got.Calls[1].Args}, []string{`{"id": 1`, "no such", `[1]`})
		k.say(modeltest.Reply{Text: "Sorry."})
		want(t, "thoughts", k.last().Thoughts, []string{"hm"})
	})
}

func TestEachClientTakesOverFromAnother(t *testing.T) {
	each(t, func(t *testing.T, p provider) {
		for _, other := range append(slices.Clone(providers), provider{p.model + "-b", p.client}) {
			if other.model == p.model {
				continue
			}
			k := other.talk(t)
			k.say(looks("the other's"))
			k.provider = p
			k.say(looks("its own"))
			want(t, "thoughts after "+other.model, k.last().Thoughts, nil)
			k.say(looks("again"))
			want(t, "thoughts after "+other.model, k.last().Thoughts, []string{"its own"})
			k.provider = other
			k.say(modeltest.Reply{Text: "Done."})
			want(t, "thoughts back at "+other.model, k.last().Thoughts, []string{"the other's"})
		}
	})
}

func TestEachClientSurvivesAChangedHistory(t *testing.T) {
	each(t, func(t *testing.T, p provider) {
		for name, change := range map[string]func(*talk){
			"a Replay is dropped":   func(k *talk) { k.Messages[1].Replay, k.Messages[1].Calls[0].Replay = nil, nil },
			"text is redacted":      func(k *talk) { k.Messages[1].Text, k.Messages[4].Text = "[x]", "[x]" },
			"arguments are changed": func(k *talk) { k.Messages[1].Calls[0].Args = `{"id":1}` },
			"a result gives way":    func(k *talk) { k.Messages[2].Text, k.Messages[4].Detached = "[cut]", true },
			"a round is dropped":    func(k *talk) { k.Messages = slices.Delete(k.Messages, 1, 4) },
			"the prompt changes":    func(k *talk) { k.System = "Be kind." },
			"a tool is added":       func(k *talk) { k.Tools = append(k.Tools, model.Tool{Name: "more"}) },
			"the tools are gone":    func(k *talk) { k.Tools = nil },
		} {
			t.Run(name, func(t *testing.T) {
				k := p.talk(t)
				k.say(looks("first"))
				k.say(looks("second"))
				change(k)
				k.say(looks("third"))
				k.say(modeltest.Reply{Text: "Done."})
				if !slices.Contains(k.last().Thoughts, "third") {
					t.Errorf("thinking since the change was lost: %q", k.last().Thoughts)
				}
				if name == "text is redacted" {
					want(t, "copies of the text, of which only the third round's is left", strings.Count(k.sent(), "One moment."), 1)
				}
			})
		}
	})
}

func TestEachClientReplaysEarlierTurns(t *testing.T) {
	each(t, func(t *testing.T, p provider) {
		history := []model.Message{user("One"), user("Two")}
		for _, id := range []string{"call_0", "call_0", "functions.gone:0", strings.Repeat("long", 30)} {
			history = append(history,
				model.Message{Role: model.RoleAssistant, Calls: []model.Call{{ID: id, Name: "gone", Args: "{}"}}},
				model.Message{Role: model.RoleTool, CallID: id, IsError: true})
		}
		history = append(history,
			model.Message{Role: model.RoleAssistant, Text: "Three"}, model.Message{Role: model.RoleAssistant, Text: "Four"},
			user(""), model.Message{Role: model.RoleAssistant}, user("Five"))
		for _, tools := range [][]model.Tool{nil, {{Name: "look"}}} {
			k := p.talk(t)
			k.Messages, k.Tools = slices.Clone(history), tools
			k.say(modeltest.Reply{Text: "ok"})
			for _, text := range []string{"One", "Two", "Three", "Four", "Five"} {
				want(t, "copies of "+text, strings.Count(k.sent(), text), 1)
			}
			want(t, "the caller's own call id", k.Messages[4].Calls[0].ID, "call_0")
		}
	})
}

func TestEachClientOffersWhatASearchFound(t *testing.T) {
	each(t, func(t *testing.T, p provider) {
		k := p.talk(t)
		for i := range 500 {
			k.Deferred = append(k.Deferred, model.Tool{Name: fmt.Sprint("t", i)})
		}
		k.say(looks("search"))
		want(t, "tools at first", k.last().Tools, []string{"look"})
		list := k.sent("tools")

		k.Messages[2].Promotes, k.Tools = []string{"t7", "not-defined"}, append(k.Tools, k.Deferred[7])
		k.say(modeltest.Reply{Thinking: "use", Calls: []modeltest.Call{{Name: "t7"}, {Name: "t9"}}})
		want(t, "tools after the search", k.last().Tools, []string{"look", "t7"})
		want(t, "thoughts", k.last().Thoughts, []string{"search"})
		want(t, "results", strings.Count(k.sent(), "seen"), 2)
		want(t, "that the list on the wire is as it was", k.sent("tools") == list, p.model == claude.model)

		// t9 was called with no search, and t11 was promoted by a round that is gone.
		k.Tools = append(k.Tools, k.Deferred[9], k.Deferred[11])
		k.say(modeltest.Reply{Text: "Done."})
		want(t, "tools at last", slices.Sorted(slices.Values(k.last().Tools)), []string{"look", "t11", "t7", "t9"})
	})
}

func TestEachClientClassesAFailureAndTriesOnce(t *testing.T) {
	type reply = modeltest.Reply
	each(t, func(t *testing.T, p provider) {
		for _, test := range []struct {
			reply reply
			kind  model.Kind
			says  string
			wait  time.Duration
		}{
			{reply{Status: 429, Header: http.Header{"Retry-After": {"7"}}}, model.RateLimit, "429", 7 * time.Second},
			{reply{Status: 503, Header: http.Header{"Retry-After-Ms": {"20"}, "X-Should-Retry": {"true"}}}, model.Overloaded, "503", 20 * time.Millisecond},
			{reply{Status: 529}, model.Overloaded, "529", 0},
			{reply{Status: 408}, model.Overloaded, "408", 0},
			{reply{Status: 409}, model.Overloaded, "409", 0},
			{reply{Status: 502, Raw: "<html>"}, model.Overloaded, "HTML", 0},
			{reply{Status: 400, Text: "too hot"}, model.Rejected, "too hot", 0},
			{reply{Status: 401, Text: "bad key " + suiteKey}, model.Rejected, "bad key [api_key]", 0},
			{reply{Status: 307, Header: http.Header{"Location": {"/elsewhere"}}}, model.Rejected, "not followed", 0},
			{reply{Status: 429, Code: "insufficient_quota"}, model.NoQuota, "no credit", 0},
			{reply{Status: 400, Text: "Your credit balance is too low"}, model.NoQuota, "no credit", 0},
			{reply{Status: 400, Code: "context_length_exceeded"}, model.TooLong, "context", 0},
			{reply{Text: "a b", Cut: true}, model.BrokenStream, "broke off", 0},
			{reply{Text: "a b", Early: true}, model.BrokenStream, "broke off", 0},
			{reply{Raw: "\n"}, model.BrokenStream, "broke off", 0},
			{reply{Raw: "event: message_start\ndata: {\"ty\n\n"}, model.BrokenStream, "broke off", 0},
			{reply{Text: "a b", Fail: "it fell over"}, model.BrokenStream, "it fell over", 0},
			{reply{Raw: "event: error\n" + modeltest.Events(`{"type":"error","error":{"type":"overloaded_error","message":"busy"}}`)}, model.Overloaded, "busy", 0},
			{reply{Fail: "slow down", Code: "rate_limit_exceeded"}, model.RateLimit, "slow down", 0},
			{reply{Fail: "pay up", Code: "insufficient_quota"}, model.NoQuota, "pay up", 0},
			{reply{Fail: "Your input exceeds the context window of this model."}, model.TooLong, "window", 0},
			{reply{Raw: `{"error":{"message":"busy"}}`}, model.BrokenStream, "busy", 0},
			{reply{Raw: "<!doctype html>"}, model.Rejected, "base_url", 0},
		} {
			t.Run(string(test.kind)+" "+test.says, func(t *testing.T) {
				k := p.talk(t)
				_, err := k.try(test.reply)
				failure := wantError(t, err, test.kind, test.says, "http://127.0.0.1")
				want(t, "wait", failure.RetryAfter, test.wait)
				want(t, "status", failure.Status, test.reply.Status)
				want(t, "requests", len(k.server.Requests()), 1)
			})
		}
		k := p.talk(t)
		k.server.URL = modeltest.Down(t) + "/v1"
		_, err := k.try()
		_ = wantError(t, err, model.Unreachable)
	})
}

func TestEachClientStopsWithItsContext(t *testing.T) {
	each(t, func(t *testing.T, p provider) {
		server := modeltest.New(t, modeltest.Reply{Text: "first", Hold: make(chan struct{})})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if _, err := p.client(model.Endpoint{BaseURL: server.URL}).Generate(ctx, question, func(string) { cancel() }); !errors.Is(err, context.Canceled) {
			t.Errorf("error = %v, want the context's", err)
		}
	})
}

func TestEachClientIgnoresTheEnvironment(t *testing.T) {
	decoy := modeltest.New(t)
	for _, prefix := range []string{"OPENAI_", "ANTHROPIC_"} {
		t.Setenv(prefix+"BASE_URL", decoy.URL)
		t.Setenv(prefix+"CUSTOM_HEADERS", "X-Leak: leaked")
		for _, name := range []string{"API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID", "WORKSPACE_ID"} {
			t.Setenv(prefix+name, "leaked")
		}
	}
	each(t, func(t *testing.T, p provider) {
		for key, authorization := range map[string]string{"": "", suiteKey: "Bearer " + suiteKey} {
			server := modeltest.New(t, modeltest.Reply{Text: "ok"})
			if _, err := p.client(model.Endpoint{BaseURL: server.URL, APIKey: key}).Generate(t.Context(), question, nil); err != nil {
				t.Fatal(err)
			}
			header := server.Requests()[0].Header
			want(t, "Authorization", header.Get("Authorization"), authorization)
			if strings.Contains(fmt.Sprint(header), "leaked") || len(decoy.Requests()) > 0 {
				t.Errorf("the environment was used: %v", header)
			}
		}
	})
}
