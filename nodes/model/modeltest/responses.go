package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// responses is OpenAI's Responses API. It stores nothing, so it demands store: false.
type responses struct{}

func (responses) read(body []byte) (Request, error) {
	var wire struct {
		Model, Instructions string
		Store               *bool
		MaxOutputTokens     *int `json:"max_output_tokens"`
		Input               []struct {
			Type, ID, Role, Name string
			Content              content
			Output               *content
			Summary              json.RawMessage
			CallID               string `json:"call_id"`
			Encrypted            string `json:"encrypted_content"`
		}
		Tools []struct {
			Name       string
			Strict     *bool
			Parameters json.RawMessage
		}
		Text struct {
			Format *struct {
				Strict bool
				Schema json.RawMessage
			}
		}
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	var r rules
	req := Request{Model: wire.Model}
	r.need(wire.Store != nil && !*wire.Store, "store must be false")
	r.need(wire.MaxOutputTokens == nil || *wire.MaxOutputTokens >= 16, "max_output_tokens is below its minimum of 16")
	if wire.Instructions != "" {
		req.Messages = append(req.Messages, Message{Role: "system", Content: wire.Instructions})
	}
	// The id of an item that reasoning led to ends in that reasoning's id.
	reasoning := "none"
	for i, item := range wire.Input {
		if _, after, found := strings.Cut(item.ID, "_after_"); found {
			r.need(after == reasoning, "the item %s was provided without its required reasoning item", item.ID)
		}
		switch item.Type {
		case "reasoning":
			thought, intact := unseal(item.Encrypted, item.ID+req.Model)
			r.need(intact && item.Summary != nil, "the encrypted content of %s could not be verified", item.ID)
			r.need(i+1 < len(wire.Input) && strings.HasSuffix(wire.Input[i+1].ID, item.ID), "the reasoning item %s was provided without its required following item", item.ID)
			reasoning, req.Thoughts = item.ID, append(req.Thoughts, thought)
		case "function_call":
			r.call(item.CallID, item.Name)
			r.need(len(item.CallID) <= 64, "call_id is too long")
			if n := len(req.Messages); n == 0 || req.Messages[n-1].Role != "assistant" {
				req.Messages = append(req.Messages, Message{Role: "assistant"})
			}
		case "function_call_output":
			r.result(item.CallID)
			r.need(item.Output != nil, "output is required")
			req.Messages = append(req.Messages, Message{Role: "tool", Content: cmp.Or(item.Output, &content{}).text, ToolCallID: item.CallID})
		default:
			r.responsesParts(item.Role, item.Content.parts)
			req.Messages = append(req.Messages, Message{Role: item.Role, Content: item.Content.text})
		}
	}
	for _, tool := range wire.Tools {
		r.tool(tool.Name, tool.Parameters)
		if tool.Strict == nil || *tool.Strict {
			r.strictSchema(tool.Parameters, true)
		}
		req.Tools = append(req.Tools, tool.Name)
	}
	if format := wire.Text.Format; format != nil && format.Strict {
		r.strictSchema(format.Schema, true, "oneOf", "allOf", "not", "uniqueItems")
	} else if format != nil {
		r.objectSchema(format.Schema)
	}
	return r.end(req)
}

func (responses) failure(_ int, code, message string) object {
	return object{"error": object{"message": message, "type": "invalid_request_error", "param": nil, "code": code}}
}

func (responses) stream(reply Reply, req Request, serial int) (s script) {
	id, after, output := fmt.Sprint("resp_", serial), "", []object{}
	added := func(item object) string {
		return event("response.output_item.added", object{"output_index": len(output), "item": item})
	}
	done := func(item object) string {
		output = append(output, item)
		return event("response.output_item.done", object{"output_index": len(output) - 1, "item": item})
	}
	s.head = []string{event("response.created", object{"response": object{"id": id, "status": "in_progress", "output": output}})}
	s.failure = event("response.failed", object{"response": object{
		"id": id, "status": "failed", "error": object{"code": cmp.Or(reply.Code, "server_error"), "message": reply.Fail},
	}})
	if reply.Thinking != "" {
		rs := fmt.Sprint("rs_", serial)
		after = "_after_" + rs
		s.head = append(s.head,
			added(object{"type": "reasoning", "id": rs, "summary": []object{}, "encrypted_content": "unfinished"}),
			done(object{"type": "reasoning", "id": rs, "summary": []object{}, "encrypted_content": seal(reply.Thinking, rs+req.Model)}))
	}
	if reply.Text != "" {
		message := object{"type": "message", "id": fmt.Sprint("msg_", serial, after), "role": "assistant", "status": "in_progress", "content": []object{}}
		s.head = append(s.head, added(message))
		for word := range strings.SplitAfterSeq(reply.Text, " ") {
			s.head = append(s.head, event("response.output_text.delta", object{"item_id": message["id"], "output_index": len(output), "content_index": 0, "delta": word}))
		}
		message["status"], message["content"] = "completed", []object{{"type": "output_text", "text": reply.Text, "annotations": []object{}}}
		s.rest = append(s.rest, done(message))
	}
	for i, call := range reply.Calls {
		item := object{"type": "function_call", "id": fmt.Sprintf("fc_%d_%d%s", serial, i, after), "call_id": fmt.Sprintf("call_%d_%d", serial, i), "name": call.Name, "arguments": ""}
		s.rest = append(s.rest, added(item))
		for _, half := range call.halves() {
			s.rest = append(s.rest, event("response.function_call_arguments.delta", object{"item_id": item["id"], "output_index": len(output), "delta": half}))
		}
		item["arguments"] = call.Args
		s.rest = append(s.rest, done(item))
	}

	end := object{"id": id, "status": "completed", "output": output, "error": nil, "usage": nil}
	if reason := map[string]string{"length": "max_output_tokens", "content_filter": "content_filter"}[reply.Finish]; reason != "" {
		end["status"], end["incomplete_details"] = "incomplete", object{"reason": reason}
	}
	if !reply.NoUsage {
		end["usage"] = object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "input_tokens_details": object{"cached_tokens": reply.Cached}}
	}
	s.rest = append(s.rest, event(fmt.Sprint("response.", end["status"]), object{"response": end}))
	return s
}
