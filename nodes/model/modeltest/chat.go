package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// chat is Chat Completions. For a model named gemini-…, it has Gemini's thought signatures.
type chat struct{}

func isGemini(req Request) bool { return strings.HasPrefix(req.Model, "gemini-") }

func (chat) read(body []byte) (Request, error) {
	var wire struct {
		Model    string
		Messages []struct {
			Message
			Content content `json:"content"`
			Calls   []struct {
				ID       string
				Function struct{ Name, Arguments string }
				Extra    struct {
					Google struct {
						Signature string `json:"thought_signature"`
					}
				} `json:"extra_content"`
			} `json:"tool_calls"`
		}
		Tools []struct {
			Function struct {
				Name       string
				Parameters json.RawMessage
			}
		}
		Format *struct {
			Inner struct{ Schema json.RawMessage } `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	var r rules
	req := Request{Model: wire.Model}
	for i, message := range wire.Messages {
		message.Message.Content = message.Content.text
		req.Messages = append(req.Messages, message.Message)
		r.chatParts(message.Role, message.Content.parts, isGemini(req))
		if message.Role == "tool" {
			r.result(message.ToolCallID)
			continue
		}
		r.answered()
		r.need(i == 0 || wire.Messages[i-1].Role != message.Role, "conversation roles must alternate")
		for j, call := range message.Calls {
			r.call(call.ID, call.Function.Name)
			r.need(json.Valid([]byte(call.Function.Arguments)), "the arguments of %s are not JSON", call.ID)
			if signature := call.Extra.Google.Signature; isGemini(req) && j == 0 && signature != "skip_thought_signature_validator" {
				thought, intact := unseal(signature, req.Model)
				r.need(intact, "the function call has a missing or corrupted thought_signature")
				if thought != "" {
					req.Thoughts = append(req.Thoughts, thought)
				}
			}
		}
	}
	for _, tool := range wire.Tools {
		r.tool(tool.Function.Name, tool.Function.Parameters)
		req.Tools = append(req.Tools, tool.Function.Name)
	}
	if wire.Format != nil {
		r.objectSchema(wire.Format.Inner.Schema)
		r.need(!isGemini(req) || len(wire.Tools) == 0, "function calling with a response format is unsupported")
	}
	return r.end(req)
}

func (chat) failure(_ int, code, message string) object {
	return object{"error": object{"message": message, "code": code}}
}

func (c chat) stream(reply Reply, req Request, serial int) (s script) {
	chunk := func(delta object, finish *string) string {
		return Events(encode(object{"object": "chat.completion.chunk", "choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}}))
	}
	s.head = []string{chunk(object{"role": "assistant", "content": ""}, nil)}
	for word := range strings.SplitAfterSeq(reply.Text, " ") {
		s.head = append(s.head, chunk(object{"content": word}, nil))
	}
	s.failure = Events(encode(c.failure(0, reply.Code, reply.Fail)))

	reason := "stop"
	for i, call := range reply.Calls {
		reason = "tool_calls"
		opening := object{"index": i, "id": fmt.Sprintf("call_%d_%d", serial, i), "type": "function", "function": object{"name": call.Name, "arguments": ""}}
		if isGemini(req) && i == 0 {
			opening["extra_content"] = object{"google": object{"thought_signature": seal(reply.Thinking, req.Model)}}
		}
		s.rest = append(s.rest, chunk(object{"tool_calls": []object{opening}}, nil))
		for _, half := range call.halves() {
			s.rest = append(s.rest, chunk(object{"tool_calls": []object{{"index": i, "function": object{"arguments": half}}}}, nil))
		}
	}
	s.rest = append(s.rest, chunk(object{}, new(cmp.Or(reply.Finish, reason))))
	if !reply.NoUsage {
		s.rest = append(s.rest, Events(encode(object{"object": "chat.completion.chunk", "choices": []object{}, "usage": object{
			"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens,
			"prompt_tokens_details": object{"cached_tokens": reply.Cached},
		}})))
	}
	s.rest = append(s.rest, Events("[DONE]"))
	return s
}
