package model

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

const chatPath = "/chat/completions"

// chatRequest is a Request on the wire. It has no tool_choice, which Ollama ignores.
type chatRequest struct {
	Model         string        `json:"model"`
	Messages      []chatMessage `json:"messages"`
	Tools         []chatTool    `json:"tools,omitempty"`
	Stream        bool          `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Temperature         *float64    `json:"temperature,omitempty"`
	MaxTokens           int         `json:"max_tokens,omitempty"`
	MaxCompletionTokens int         `json:"max_completion_tokens,omitempty"`
	ResponseFormat      *chatFormat `json:"response_format,omitempty"`
}

type chatMessage struct {
	Role Role `json:"role"`
	// Content is null only beside calls.
	Content    *chatBody  `json:"content"`
	ToolCalls  []chatCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	chatReplay
}

type chatCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	chatReplay
}

// chatReplay is the Replay of a message or a call: the fields that go back as they came.
type chatReplay struct {
	// ExtraContent holds Gemini's thought signature.
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
	// ReasoningDetails holds OpenRouter's signed and encrypted reasoning.
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
	// ReasoningContent is kept beside calls only, where some servers demand it.
	ReasoningContent string `json:"reasoning_content,omitempty"`
}

type chatTool struct {
	Type     string `json:"type"`
	Function Tool   `json:"function"`
}

type chatFormat struct {
	Type       string `json:"type"`
	JSONSchema struct {
		Name   string          `json:"name"`
		Schema json.RawMessage `json:"schema"`
		// Strict stays false: OpenAI's strict mode refuses most schemas.
		Strict bool `json:"strict"`
	} `json:"json_schema"`
}

func newChatRequest(req Request, host string) chatRequest {
	wire := chatRequest{Model: req.Model, Stream: true, Temperature: req.Temperature}
	wire.StreamOptions.IncludeUsage = true
	// Ollama reads only max_tokens, OpenAI's reasoning models refuse it, and several servers refuse the two together.
	openAI := host == "api.openai.com" || strings.HasSuffix(host, ".openai.azure.com")
	if openAI {
		wire.MaxCompletionTokens = req.MaxOutputTokens
	} else {
		wire.MaxTokens = req.MaxOutputTokens
	}
	if req.System != "" {
		wire.Messages = append(wire.Messages, chatMessage{Role: "system", Content: &chatBody{text: req.System}})
	}
	// A server may keep state in its call ids, so they stay as they are wherever they can.
	for _, message := range withCallIDs(req.Messages, func(id string) bool { return !openAI || portableID(id) }) {
		wire.add(newChatMessage(message, strings.HasPrefix(strings.TrimPrefix(req.Model, "models/"), "gemini-")))
	}
	for _, tool := range req.Tools {
		tool.Parameters = toolSchema(tool.Parameters)
		wire.Tools = append(wire.Tools, chatTool{Type: "function", Function: tool})
	}
	// Beside tools, Gemini refuses a format, and servers that enforce one can no longer call them.
	if schema := objectSchema(req.OutputSchema); schema != nil && len(req.Tools) == 0 {
		wire.ResponseFormat = &chatFormat{Type: "json_schema"}
		wire.ResponseFormat.JSONSchema.Name, wire.ResponseFormat.JSONSchema.Schema = "reply", schema
	}
	return wire
}

// add joins two messages of one role, since many chat templates demand that the roles alternate.
func (r *chatRequest) add(next chatMessage) {
	if n := len(r.Messages) - 1; n >= 0 && r.Messages[n].Role == next.Role && next.Role != RoleTool {
		joined := *r.Messages[n].Content
		if next.Content != nil {
			joined.files, joined.text = append(joined.files, next.Content.files...), joined.text+"\n\n"+next.Content.text
		}
		next.Content, r.Messages = &joined, r.Messages[:n]
	}
	r.Messages = append(r.Messages, next)
}

// unsigned is what Gemini takes in place of a thought signature, on a call that it did not make.
var unsigned = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)

func newChatMessage(message Message, gemini bool) chatMessage {
	wire := chatMessage{Role: message.Role, ToolCallID: message.CallID, chatReplay: readReplay(message.Replay)}
	if message.Detached {
		wire.ReasoningDetails = slices.DeleteFunc(wire.ReasoningDetails, isAnthropics)
	}
	if message.Text != "" || len(message.Calls) == 0 {
		wire.Content = newChatBody(message, gemini)
	}
	for i, call := range message.Calls {
		wireCall := chatCall{ID: call.ID, Type: "function", chatReplay: readReplay(call.Replay)}
		wireCall.Function.Name, wireCall.Function.Arguments = call.Name, call.Args
		if gemini && i == 0 && wireCall.ExtraContent == nil {
			wireCall.ExtraContent = unsigned
		}
		wire.ToolCalls = append(wire.ToolCalls, wireCall)
	}
	return wire
}

// isAnthropics picks out OpenRouter's reasoning that is bound to what came before it. Gemini's is not, and must stay.
func isAnthropics(detail json.RawMessage) bool {
	var d struct{ Format string }
	return json.Unmarshal(detail, &d) == nil && strings.HasPrefix(d.Format, "anthropic")
}

func opensObject(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{") }

func readReplay(data json.RawMessage) (replay chatReplay) {
	if len(data) == 0 || json.Unmarshal(data, &replay) != nil {
		return chatReplay{}
	}
	return replay
}

// stored gives the replay as a Response holds it: nil if there is nothing to send back.
func (r chatReplay) stored() json.RawMessage {
	data, err := encode(r)
	if err != nil || string(data) == "{}" {
		return nil
	}
	return data
}

// encode is json.Marshal without the escaping of HTML, which would alter what is replayed.
func encode(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(out.Bytes()), err
}
