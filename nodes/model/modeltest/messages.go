package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var propertyKey = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)

// messages is Anthropic's Messages API, at version 2026-10-21. A thinking block
// is bound to the system prompt, the tools and every block before its message.
type messages struct{}

type block struct {
	Type, Text, ID, Name string
	Thinking, Signature  string
	Input                json.RawMessage
	Content              []block
	Source               source
	ToolUseID            string    `json:"tool_use_id"`
	ToolName             string    `json:"tool_name"`
	CacheControl         *struct{} `json:"cache_control"`
}

// messagesReader holds what has been read of a request so far.
type messagesReader struct {
	rules
	req      Request
	deferred []string
	marks    int
}

func (messages) read(body []byte) (Request, error) {
	var wire struct {
		Model       string
		MaxTokens   int `json:"max_tokens"`
		Temperature *float64
		System      []block
		Messages    []struct {
			Role    string
			Content []block
		}
		Tools []struct {
			block
			Description string
			Schema      json.RawMessage `json:"input_schema"`
			Deferred    bool            `json:"defer_loading"`
		}
		Output struct {
			Format *struct{ Schema json.RawMessage }
		} `json:"output_config"`
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	r := messagesReader{req: Request{Model: wire.Model}}
	r.need(wire.MaxTokens > 0, "max_tokens: Field required")
	r.need(wire.Temperature == nil, "temperature: Extra inputs are not permitted")
	if format := wire.Output.Format; format != nil {
		r.strictSchema(format.Schema, false, "oneOf", "not", "minimum", "maximum", "minLength", "maxLength", "maxItems")
	}
	for _, tool := range wire.Tools {
		r.tool(tool.Name, tool.Schema)
		var schema struct{ Properties object }
		_ = json.Unmarshal(tool.Schema, &schema)
		for name := range schema.Properties {
			r.need(propertyKey.MatchString(name), "Property keys should match the pattern")
		}
		r.need(!tool.Deferred || tool.CacheControl == nil, "a deferred tool cannot have cache_control")
		r.bind(tool.block, tool.Description, tool.Schema, tool.Deferred)
		if tool.Deferred {
			r.deferred = append(r.deferred, tool.Name)
		} else {
			r.req.Tools = append(r.req.Tools, tool.Name)
		}
	}
	r.need(len(r.deferred) == 0 || len(r.req.Tools) > 0, "all tools cannot be deferred")
	r.message("system", wire.System)
	for i, message := range wire.Messages {
		r.need(len(message.Content) > 0, "messages.%d: content must be non-empty", i)
		r.message(message.Role, message.Content)
	}
	r.need(len(r.called) == 0 || len(wire.Tools) > 0, "a request with tool_use blocks must define tools")
	r.need(r.marks <= 4, "at most 4 blocks may have cache_control")
	return r.end(r.req)
}

// bind adds a block to the conversation. Cache marks are no part of that.
func (r *messagesReader) bind(b block, more ...any) {
	if b.CacheControl != nil {
		r.marks, b.CacheControl = r.marks+1, nil
	}
	r.req.conversation = sum(r.req.conversation, b, more)
}

func (r *messagesReader) message(role string, blocks []block) {
	before := r.req.conversation
	// Results come first, in the message right after their calls.
	for ; role == "user" && len(blocks) > 0 && blocks[0].Type == "tool_result"; blocks = blocks[1:] {
		r.bind(blocks[0])
		r.toolResult(blocks[0])
	}
	r.answered()
	var texts []string
	for _, b := range blocks {
		r.bind(b, role)
		switch b.Type {
		case "text":
			r.need(strings.TrimSpace(b.Text) != "", "text content blocks must contain non-whitespace text")
			texts = append(texts, b.Text)
		case "image", "document":
			r.anthropicFile(role, b)
		case "tool_use":
			r.call(b.ID, b.Name)
			r.need(wireName.MatchString(b.ID), "tool_use.id must match %s", wireName)
			r.need(strings.HasPrefix(string(b.Input), "{"), "tool_use.input must be an object")
		case "thinking":
			r.need(b.Signature == seal(b.Thinking, before), "invalid signature in thinking block: it was modified, or is bound to a different conversation")
			r.req.Thoughts = append(r.req.Thoughts, b.Thinking)
		default:
			r.need(false, "unexpected %s block", b.Type)
		}
	}
	if len(blocks) > 0 {
		r.req.Messages = append(r.req.Messages, Message{Role: role, Content: strings.Join(texts, "\n\n")})
	}
}

func (r *messagesReader) toolResult(result block) {
	r.result(result.ToolUseID)
	message := Message{Role: "tool", ToolCallID: result.ToolUseID}
	for _, b := range result.Content {
		r.need(b.Type == result.Content[0].Type, "tool definitions cannot be mixed with other content")
		message.Content += b.Text
		if b.Type == "text" {
			r.need(b.Text != "", "text content blocks must be non-empty")
		} else if !slices.Contains(r.req.Tools, b.ToolName) {
			r.need(slices.Contains(r.deferred, b.ToolName), "tool reference %q not found in available tools", b.ToolName)
			r.req.Tools = append(r.req.Tools, b.ToolName)
		}
	}
	r.req.Messages = append(r.req.Messages, message)
}

func (messages) failure(status int, code, message string) object {
	usual := map[int]string{http.StatusUnauthorized: "authentication_error", http.StatusTooManyRequests: "rate_limit_error", 529: "overloaded_error", 0: "api_error"}
	return object{"type": "error", "error": object{"type": cmp.Or(code, usual[status], "invalid_request_error"), "message": message}}
}

func (m messages) stream(reply Reply, req Request, serial int) (s script) {
	index := -1
	start := func(b object) string {
		index++
		return event("content_block_start", object{"index": index, "content_block": b})
	}
	delta := func(kind, field, value string) string {
		return event("content_block_delta", object{"index": index, "delta": object{"type": kind, field: value}})
	}
	stop := func() string { return event("content_block_stop", object{"index": index}) }

	first, last := object{"input_tokens": InputTokens - reply.Cached, "cache_read_input_tokens": reply.Cached, "output_tokens": 1}, object{"output_tokens": OutputTokens}
	if reply.NoUsage {
		first, last = nil, nil
	}
	s.head = []string{event("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", serial), "type": "message", "role": "assistant", "model": req.Model, "content": []object{}, "usage": first,
	}}), event("ping", object{})}
	s.failure = event("error", m.failure(0, reply.Code, reply.Fail))
	if reply.Thinking != "" {
		s.head = append(s.head, start(object{"type": "thinking", "thinking": "", "signature": ""}), delta("thinking_delta", "thinking", reply.Thinking),
			delta("signature_delta", "signature", seal(reply.Thinking, req.conversation)), stop())
	}
	// As the real one may, it opens a text block though it has no text.
	s.head = append(s.head, start(object{"type": "text", "text": ""}))
	for word := range strings.SplitAfterSeq(reply.Text, " ") {
		s.head = append(s.head, delta("text_delta", "text", word))
	}
	s.rest = []string{stop()}

	reason := "end_turn"
	for i, call := range reply.Calls {
		reason = "tool_use"
		s.rest = append(s.rest, start(object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", serial, i), "name": call.Name, "input": object{}}))
		for _, half := range call.halves() {
			s.rest = append(s.rest, delta("input_json_delta", "partial_json", half))
		}
		s.rest = append(s.rest, stop())
	}
	reason = cmp.Or(map[string]string{"length": "max_tokens", "content_filter": "refusal"}[reply.Finish], reply.Finish, reason)
	s.rest = append(s.rest, event("message_delta", object{"delta": object{"stop_reason": reason}, "usage": last}), event("message_stop", object{}))
	return s
}
