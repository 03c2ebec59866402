package model

import (
	"bytes"
	"encoding/json"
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
	Content    *string    `json:"content"`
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
	if host == "api.openai.com" || strings.HasSuffix(host, ".openai.azure.com") {
		wire.MaxCompletionTokens = req.MaxOutputTokens
	} else {
		wire.MaxTokens = req.MaxOutputTokens
	}
	if req.System != "" {
		wire.Messages = append(wire.Messages, chatMessage{Role: "system", Content: &req.System})
	}
	for _, message := range req.Messages {
		wire.Messages = append(wire.Messages, newChatMessage(message))
	}
	for _, tool := range req.Tools {
		if !present(tool.Parameters) {
			tool.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		wire.Tools = append(wire.Tools, chatTool{Type: "function", Function: tool})
	}
	if present(req.OutputSchema) {
		wire.ResponseFormat = &chatFormat{Type: "json_schema"}
		wire.ResponseFormat.JSONSchema.Name, wire.ResponseFormat.JSONSchema.Schema = "reply", req.OutputSchema
	}
	return wire
}

func newChatMessage(message Message) chatMessage {
	wire := chatMessage{Role: message.Role, ToolCallID: message.CallID, chatReplay: readReplay(message.Replay)}
	if message.Text != "" || len(message.Calls) == 0 {
		wire.Content = &message.Text
	}
	for _, call := range message.Calls {
		wire.ToolCalls = append(wire.ToolCalls, newChatCall(call))
	}
	return wire
}

// newChatCall mends what the model got wrong. Servers parse the calls in a history, and
// would refuse every later request. The call's result tells the model of its mistake.
func newChatCall(call Call) chatCall {
	wire := chatCall{ID: call.ID, Type: "function", chatReplay: readReplay(call.Replay)}
	wire.Function.Name, wire.Function.Arguments = call.Name, call.Args
	if !validName(call.Name) {
		wire.Function.Name = madeName(call.Name, 0)
	}
	if !opensObject(call.Args) || !json.Valid([]byte(call.Args)) {
		wire.Function.Arguments = "{}"
	}
	return wire
}

func opensObject(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{") }

// readReplay drops what another kind of provider left, which means nothing here.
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
