package model_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"testing"
	"testing/iotest"

	"tenon/nodes/model"
	"tenon/nodes/model/modeltest"
)

// canned answers every request with one body, and dials nothing.
type canned struct{ body io.Reader }

func (c canned) RoundTrip(request *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"text/event-stream"}}, Body: io.NopCloser(c.body), Request: request}, nil
}

// FuzzStream holds that any body gives a classed error or a response whose calls have ids of their own, however the network cuts it.
func FuzzStream(f *testing.F) {
	for _, seed := range []string{
		modeltest.Events(`{"choices":[{"delta":{"content":"<think>a</think>Hi"}}]}`, `{"choices":[{"delta":{},"finish_reason":"stop"}]}`, "[DONE]"),
		modeltest.Events(`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"a","arguments":"{"}},{"index":1,"function":{"name":"a"}}]},"finish_reason":"tool_calls"}]}`),
		`{"choices":[{"message":{"content":"Hi"}}]}`, "error: {\"message\":\"no\"}\n", "\uFEFF<html>",
		modeltest.Events(`{"type":"response.output_text.delta","delta":"Hi"}`,
			`{"type":"response.completed","response":{"status":"completed","output":[{"type":"message","content":[{"type":"output_text","text":"Hi"}]},{"type":"function_call","name":"a"}]}}`),
		"event: message_start\ndata: {\"type\":\"message_start\",\"message\":{}}\n\n" +
			"event: content_block_start\ndata: {\"type\":\"content_block_start\",\"index\":0,\"content_block\":{\"type\":\"tool_use\",\"name\":\"a\",\"input\":{}}}\n\n" +
			"event: content_block_delta\ndata: {\"type\":\"content_block_delta\",\"index\":0,\"delta\":{\"type\":\"input_json_delta\",\"partial_json\":\"{\"}}\n\n" +
			"event: message_stop\ndata: {\"type\":\"message_stop\"}\n\n",
	} {
		f.Add([]byte(seed))
	}
	request := model.Request{Model: "m", Messages: []model.Message{{Role: model.RoleUser, Text: "Hi"}}}
	f.Fuzz(func(t *testing.T, body []byte) {
		for api := range 3 {
			var texts []string
			for _, reader := range []io.Reader{bytes.NewReader(body), iotest.OneByteReader(bytes.NewReader(body))} {
				e := model.Endpoint{BaseURL: "http://127.0.0.1:9/v1", APIKey: "k", HTTP: &http.Client{Transport: canned{reader}}}
				response, err := []model.Client{model.Compatible(e), model.OpenAI(e), model.Anthropic(e)}[api].Generate(t.Context(), request, nil)
				if _, classed := errors.AsType[*model.Error](err); err != nil && !classed {
					t.Fatalf("client %d failed with a %T", api, err)
				}
				ids := map[string]bool{"": true}
				for _, call := range response.Calls {
					if ids[call.ID] {
						t.Errorf("client %d gave the calls %v", api, response.Calls)
					}
					ids[call.ID] = true
				}
				texts = append(texts, response.Text)
			}
			if texts[0] != texts[1] {
				t.Errorf("client %d gave %q", api, texts)
			}
		}
	})
}
