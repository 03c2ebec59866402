package web

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"tenon/nodes"
)

// chatRequest has what is honoured, and what is refused. The rest is the graph's to decide, and is ignored.
type chatRequest struct {
	Model            string        `json:"model"`
	Messages         []chatMessage `json:"messages"`
	User             string        `json:"user"`
	SafetyIdentifier string        `json:"safety_identifier"`
	Stream           bool          `json:"stream"`
	StreamOptions    struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`

	N              *int              `json:"n"`
	Tools          []json.RawMessage `json:"tools"`
	Functions      []json.RawMessage `json:"functions"`
	ToolChoice     json.RawMessage   `json:"tool_choice"`
	Logprobs       bool              `json:"logprobs"`
	Modalities     []string          `json:"modalities"`
	ResponseFormat struct {
		Type string `json:"type"`
	} `json:"response_format"`
}

type chatMessage struct {
	Role      string            `json:"role"`
	Content   json.RawMessage   `json:"content"`
	ToolCalls []json.RawMessage `json:"tool_calls"`
}

type chatPart struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Refusal string `json:"refusal"`
	Image   struct {
		URL string `json:"url"`
	} `json:"image_url"`
	File struct {
		Name string `json:"filename"`
		Data string `json:"file_data"`
	} `json:"file"`
}

func badChat(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "invalid_request", format, args...)
}

func unsupportedChat(format string, args ...any) error {
	return refuse(http.StatusBadRequest, "unsupported", format, args...)
}

func (r chatRequest) check() error {
	switch {
	case r.Model == "":
		return badChat("model: give the name of a published graph")
	case len(r.Messages) == 0 || r.Messages[len(r.Messages)-1].Role != "user":
		return badChat("messages: the last one must be the user's")
	case r.N != nil && *r.N != 1:
		return unsupportedChat("n: a run has one answer, so n must be 1")
	case len(r.Tools)+len(r.Functions) > 0 && string(r.ToolChoice) != `"none"`:
		return unsupportedChat("tools: a graph calls its own tools, never the client's; send none")
	case r.ResponseFormat.Type != "" && r.ResponseFormat.Type != "text":
		return unsupportedChat("response_format: the graph decides the form of its output; leave it out, and set the agent's output_schema")
	case r.Logprobs:
		return unsupportedChat("logprobs: a graph has none; leave it out")
	case slices.ContainsFunc(r.Modalities, func(m string) bool { return m != "text" }):
		return unsupportedChat("modalities: a graph answers in text only")
	}
	return nil
}

// said is a message as read.
type said struct {
	role, text string
	uploads    []nodes.Upload
}

// size counts all that a journal would hold of it.
func (m said) size() int {
	size := len(m.text)
	for _, upload := range m.uploads {
		size += len(upload.Name) + len(upload.Type)
	}
	return size
}

// transcript reads the messages, and parts the client's instructions from the rest.
func (r chatRequest) transcript() (system string, messages []said, err error) {
	var instructions []string
	size := 0
	for i, m := range r.Messages {
		at := fmt.Sprintf("messages[%d]", i)
		if m.Role == "tool" || m.Role == "function" || len(m.ToolCalls) > 0 {
			return "", nil, unsupportedChat("%s: a graph calls its own tools, so a conversation with it has no tool calls", at)
		}
		message, err := m.read(at)
		if err != nil {
			return "", nil, err
		}
		if size += message.size(); size > largeBody {
			return "", nil, refuse(http.StatusRequestEntityTooLarge, "body_too_large", "messages: they hold more than %d MiB of text", largeBody>>20)
		}
		switch m.Role {
		case "system", "developer":
			instructions = append(instructions, message.text)
		case "user", "assistant":
			messages = append(messages, message)
		default:
			return "", nil, badChat("%s.role: %.40q is not system, developer, user or assistant", at, m.Role)
		}
	}
	return strings.Join(instructions, "\n\n"), messages, nil
}

func (m chatMessage) read(at string) (said, error) {
	message := said{role: m.Role}
	if len(m.Content) == 0 || json.Unmarshal(m.Content, &message.text) == nil {
		return message, nil
	}
	var parts []chatPart
	if json.Unmarshal(m.Content, &parts) != nil {
		return message, badChat("%s.content: it must be text, or a list of content parts", at)
	}
	var texts []string
	for i, part := range parts {
		at := fmt.Sprintf("%s.content[%d]", at, i)
		switch {
		case part.Type == "text" || part.Type == "refusal":
			texts = append(texts, part.Text+part.Refusal)
		case m.Role == "user" && (part.Type == "image_url" || part.Type == "file"):
			upload, err := part.upload(at)
			if err != nil {
				return message, err
			}
			if message.uploads = append(message.uploads, upload); len(message.uploads) > maxParts {
				return message, refuse(http.StatusRequestEntityTooLarge, "body_too_large", "%s: a message has at most %d files", at, maxParts)
			}
		default:
			return message, unsupportedChat("%s: a part of the type %.40q is not taken; send text, or in a user's message image_url or file", at, part.Type)
		}
	}
	message.text = strings.Join(texts, "\n")
	return message, nil
}

// upload decodes a data URL or, for a file, bare base64 too.
func (p chatPart) upload(at string) (upload nodes.Upload, err error) {
	data := p.File.Data
	if upload.Name = p.File.Name; p.Type == "image_url" {
		upload.Name, data = "image", p.Image.URL
	}
	if rest, isURL := strings.CutPrefix(data, "data:"); isURL {
		head, encoded, _ := strings.Cut(rest, ",")
		if !strings.HasSuffix(head, ";base64") {
			return upload, badChat("%s: a data URL must be in base64", at)
		}
		upload.Type, _, _ = strings.Cut(head, ";")
		data = encoded
	} else if p.Type == "image_url" || data == "" {
		return upload, unsupportedChat("%s: no address or file id is fetched; send the bytes, as data:TYPE;base64,…", at)
	}
	if upload.Bytes, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(data, "=\r\n")); err != nil {
		return upload, badChat("%s: its data is not base64", at)
	}
	return upload, nil
}
