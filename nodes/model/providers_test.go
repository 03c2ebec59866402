package model_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"tenon/nodes/model"
	"tenon/nodes/model/modeltest"
)

// named frames events whose name is the type that their data starts with.
func named(data ...string) modeltest.Reply {
	var reply modeltest.Reply
	for _, d := range data {
		reply.Raw += "event: " + strings.Split(d, `"`)[3] + "\n" + modeltest.Events(d)
	}
	return reply
}

func TestAnthropicOnTheWire(t *testing.T) {
	k := claude.talk(t)
	k.Temperature = new(0.5)
	k.say(modeltest.Reply{Calls: []modeltest.Call{{Name: "look"}, {Name: "look"}}})
	k.Messages[3].IsError = true
	k.Messages = append(k.Messages, user("And?"))
	k.say(modeltest.Reply{Text: "ok"})

	const mark = `"cache_control":{"type":"ephemeral"}`
	want(t, "max_tokens", k.sent("max_tokens"), "32000")
	want(t, "system", k.sent("system"), `[{"text":"Be brief.",`+mark+`,"type":"text"}]`)
	want(t, "marks on tools", strings.Count(k.sent("tools"), mark), 1)
	want(t, "messages", k.sent("messages"), `[{"content":[{"text":"Hi",`+mark+`,"type":"text"}],"role":"user"},`+
		`{"content":[{"id":"toolu_1_0","input":{},"name":"look","type":"tool_use"},{"id":"toolu_1_1","input":{},"name":"look","type":"tool_use"}],"role":"assistant"},`+
		`{"content":[{"tool_use_id":"toolu_1_0","content":[{"text":"seen","type":"text"}],"type":"tool_result"},`+
		`{"tool_use_id":"toolu_1_1","is_error":true,"content":[{"text":"seen","type":"text"}],"type":"tool_result"},`+
		`{"text":"And?",`+mark+`,"type":"text"}],"role":"user"}]`)
}

func TestAnthropicGetsAnAliasForAParameterThatItWouldRefuse(t *testing.T) {
	k := claude.talk(t)
	k.Tools = []model.Tool{{Name: "look", Parameters: []byte(`{"type":"object","required":["주문번호"],"properties":{"주문번호":{"type":"integer"},"n":{}}}`)}}
	k.say(modeltest.Reply{Text: "Which?"})
	alias := regexp.MustCompile(`"required":\["(\w+)"\]`).FindStringSubmatch(k.sent("tools"))[1]

	k.Messages = append(k.Messages, user("Mine."))
	got := k.say(modeltest.Reply{Thinking: "Hm.", Calls: []modeltest.Call{{Name: "look", Args: `{"` + alias + `": 9007199254740993, "n": 1}`}}})
	want(t, "the arguments", got.Calls[0].Args, `{"주문번호":9007199254740993,"n":1}`)
	k.say(modeltest.Reply{Text: "ok"})
	want(t, "the call and its thinking go back", []int{strings.Count(k.sent("messages"), alias), strings.Count(k.sent("messages"), "Hm.")}, []int{1, 1})
}

func TestOpenAIsReasoningModelsGetNoTemperature(t *testing.T) {
	server := modeltest.New(t, modeltest.Reply{Text: "ok"})
	request := model.Request{Model: "gpt-5", Messages: question.Messages, Temperature: new(0.2)}
	if _, err := (model.OpenAI{BaseURL: server.URL}).Generate(t.Context(), request, nil); err != nil || strings.Contains(string(server.Requests()[0].Body), "temperature") {
		t.Errorf("got %v after %s", err, server.Requests()[0].Body)
	}
}

func TestAnthropicTakesABaseURLWithoutItsVersion(t *testing.T) {
	server := modeltest.New(t, modeltest.Reply{Text: "ok"})
	if _, err := (model.Anthropic{BaseURL: strings.TrimSuffix(server.URL, "v1")}).Generate(t.Context(), question, nil); err != nil {
		t.Error(err)
	}
}

func TestAnthropicGoesOnAfterAPause(t *testing.T) {
	pause := modeltest.Reply{Text: "Half", Finish: "pause_turn"}
	k := claude.talk(t)
	got := k.say(pause, modeltest.Reply{Text: " and half."})
	want(t, "text", got.Text, "Half and half.")
	want(t, "output tokens", got.Usage.OutputTokens, 2*modeltest.OutputTokens)
	want(t, "what went back", k.last().Messages[2:], []modeltest.Message{{Role: "assistant", Content: "Half"}})

	_, err := claude.talk(t).try(pause, pause, pause, pause, pause)
	_ = wantError(t, err, model.BrokenStream, "paused")
}

func TestAnthropicDropsTheThinkingOfADetachedMessage(t *testing.T) {
	k := claude.talk(t)
	k.say(looks("first"))
	k.say(looks("second"))
	k.Messages[4].Detached = true
	k.say(modeltest.Reply{Text: "ok"})
	want(t, "thoughts", k.last().Thoughts, []string{"first"})
}

func TestAnthropicKeepsBlocksInPlace(t *testing.T) {
	const redacted, thinking = `{"type":"redacted_thinking","data":"a+/="}`, `{"type":"thinking","thinking":"","signature":"s"}`
	reply := named(`{"type":"message_start","message":{"content":[],"usage":{"input_tokens":1,"cache_creation_input_tokens":20,"cache_read_input_tokens":300}}}`,
		`{"type":"content_block_start","index":0,"content_block":`+redacted+`}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"text","text":"앞"}}`,
		`{"type":"content_block_start","index":2,"content_block":`+thinking+`}`,
		`{"type":"content_block_start","index":3,"content_block":{"type":"text","text":"뒤"}}`,
		`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":7}}`, `{"type":"message_stop"}`)
	k := claude.talk(t)
	want(t, "usage", k.say(reply).Usage, &model.Usage{InputTokens: 321, OutputTokens: 7, CacheReadTokens: 300, CacheWriteTokens: 20})
	k.Messages = append(k.Messages, user("And?"))
	if sent, blocks := k.wouldSend(), redacted+`,{"text":"앞","type":"text"},`+thinking+`,{"text":"뒤","type":"text"}`; !strings.Contains(sent, blocks) {
		t.Errorf("%s\nlacks\n%s", sent, blocks)
	}
}

// wouldSend gives the next request's body, for one that holds what the server did not sign.
func (k *talk) wouldSend() string {
	var body strings.Builder
	offline := &http.Client{Transport: roundTrip(func(r *http.Request) (*http.Response, error) {
		_ = r.Write(&body)
		return nil, http.ErrServerClosed
	})}
	_, _ = k.client(model.Endpoint{BaseURL: k.server.URL, HTTP: offline}).Generate(k.t.Context(), k.Request, nil)
	return body.String()
}

func TestOpenAIOnTheWire(t *testing.T) {
	k := openAI.talk(t)
	k.say(modeltest.Reply{Text: "ok"})
	want(t, "what is unset", k.sent("temperature")+k.sent("max_output_tokens")+k.sent("text"), "")
	want(t, "include", k.sent("include"), `["reasoning.encrypted_content"]`)

	k = provider{"gpt-4.1", openAI.client}.talk(t)
	k.Temperature, k.MaxOutputTokens = new(0.0), 5
	k.say(modeltest.Reply{Text: "ok"})
	want(t, "settings", []string{k.sent("temperature"), k.sent("max_output_tokens"), k.sent("include")}, []string{"0", "16", ""})
}

func TestOpenAIOutputItems(t *testing.T) {
	completed := func(items ...string) modeltest.Reply {
		return named(`{"type":"response.completed","response":{"status":"completed","output":[` + strings.Join(items, ",") + `]}}`)
	}
	message := func(phase, text string) string {
		return `{"type":"message","id":"msg_` + phase + `","role":"assistant","phase":"` + phase + `","content":[{"type":"output_text","text":"` + text + `"}]}`
	}
	k := openAI.talk(t)
	want(t, "the answer", k.say(completed(message("commentary", "Let me see."), message("final_answer", "No."))).Text, "No.")
	k.Messages = append(k.Messages, user("Why?"))
	k.say(completed(`{"type":"reasoning","id":"rs_1","summary":[]}`, message("", "Because.")))
	want(t, "phases sent back", strings.Count(k.sent(), `"phase":"commentary"`)+strings.Count(k.sent(), `"phase":"final_answer"`), 2)

	// Reasoning that came with no encrypted content would be refused.
	k.Messages = append(k.Messages, user("Do it."))
	refused := k.say(completed(`{"type":"message","content":[{"type":"refusal","refusal":"I cannot."}]}`))
	want(t, "a refusal", refused, model.Response{Text: "I cannot.", Finish: model.Refused})

	_, err := openAI.talk(t).try(named(`{"type":"error","code":"server_error","message":"it fell over"}`))
	_ = wantError(t, err, model.BrokenStream, "it fell over")
}

func TestOpenRoutersOwnCost(t *testing.T) {
	for fields, usd := range map[string]*float64{
		`"cost":0.0012`: new(0.0012),
		`"cost":0`:      new(0.0),
		`"cost":0.001,"is_byok":true,"cost_details":{"upstream_inference_cost":0.02}`: new(0.021),
		`"cost":{"total_cost":1}`: nil,
	} {
		usage := `{"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":3,"cache_write_tokens":4},` + fields + `}}`
		got := gemini.talk(t).say(stream(text("a"), usage, done))
		want(t, fields, got.Usage, &model.Usage{InputTokens: 9, OutputTokens: 2, CacheReadTokens: 3, CacheWriteTokens: 4, USD: usd})
	}
}

func TestOpenRouterLosesOnlyBoundReasoningWhenDetached(t *testing.T) {
	k := gemini.talk(t)
	k.say(stream(delta(`"content":"a","reasoning_details":[{"format":"anthropic-claude-v1"},{"format":"google-gemini-v1"}]`), done))
	k.Messages[1].Detached = true
	k.Messages = append(k.Messages, user("And?"))
	if k.say(modeltest.Reply{Text: "ok"}); !strings.Contains(k.sent(), `"reasoning_details":[{"format":"google-gemini-v1"}]`) {
		t.Errorf("sent %s", k.sent())
	}
}

func TestTheWordsOfEachProvider(t *testing.T) {
	for _, test := range []struct {
		status int
		body   string
		kind   model.Kind
	}{
		{400, `{"error":{"message":"Your input exceeds the context window of this model.","code":"context_length_exceeded"}}`, model.TooLong},
		{400, `{"type":"error","error":{"type":"invalid_request_error","message":"prompt is too long: 210000 tokens > 200000 maximum"}}`, model.TooLong},
		{400, `{"type":"error","error":{"message":"input length and max_tokens exceed context limit: 190000 + 32000 > 200000"}}`, model.TooLong},
		{413, `{"type":"error","error":{"type":"request_too_large"}}`, model.TooLong},
		{400, `{"object":"error","message":"This model's maximum context length is 4096 tokens."}`, model.TooLong},
		{400, `{"error":{"message":"The decoder prompt (length 5000) is longer than the maximum model length of 4096."}}`, model.TooLong},
		{400, `{"error":{"code":400,"message":"request (9000 tokens) is over n_ctx","type":"exceed_context_size_error"}}`, model.TooLong},
		{500, `{"error":{"code":500,"message":"the request exceeds the available context size"}}`, model.TooLong},
		{400, `[{"error":{"code":400,"message":"The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."}}]`, model.TooLong},
		{400, `{"error":{"code":400,"message":"This endpoint's maximum context length is 8192 tokens."}}`, model.TooLong},
		{400, `{"error":{"message":"Invalid 'name': string too long."}}`, model.Rejected},
		{429, `{"error":{"message":"the input token count this minute exceeds your limit"}}`, model.RateLimit},
		{400, `{"type":"error","error":{"message":"You have reached your specified workspace API usage limits."}}`, model.NoQuota},
		{402, `{"type":"error","error":{"type":"billing_error"}}`, model.NoQuota},
	} {
		want(t, test.body, model.StatusError(test.status, nil, []byte(test.body)).Kind, test.kind)
	}
}
