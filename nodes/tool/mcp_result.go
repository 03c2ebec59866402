package tool

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/tool/mcpclient"
)

const (
	maxMCPResult = 5 << 20
	maxMCPFiles  = 100
)

// mcpReply is a call's result as the protocol writes it.
type mcpReply struct {
	Content           []mcpContent
	StructuredContent json.RawMessage
	IsError           bool
	ResultType        string
	Meta              json.RawMessage `json:"_meta"`
}

type mcpContent struct {
	Type, Text, Data, MimeType, URI, Name string
	Resource                              struct{ URI, MimeType, Text, Blob string }
}

// mcpResult is a call's receipt.
type mcpResult struct {
	Text  string          `json:"text"`
	Data  json.RawMessage `json:"data"`
	Files []nodes.File    `json:"files"`
	Links []mcpLink       `json:"links"`
}

type mcpLink struct {
	URI  string `json:"uri"`
	Name string `json:"name"`
}

func newMCPResult(text string) mcpResult {
	return mcpResult{Text: text, Files: []nodes.File{}, Links: []mcpLink{}}
}

// readMCPReply also takes a fixture's short forms: text is the content, and other data the structured content.
func readMCPReply(answer json.RawMessage) (reply mcpReply) {
	var text string
	if json.Unmarshal(answer, &text) == nil {
		return mcpReply{Content: []mcpContent{{Type: "text", Text: text}}}
	}
	_ = json.Unmarshal(answer, &reply) // A part of the wrong type is left unset.
	if reflect.ValueOf(reply).IsZero() && string(answer) != "{}" {
		reply.StructuredContent = answer
	}
	return reply
}

func (r mcpReply) declined() (why string, declined bool) {
	if r.ResultType == "input_required" {
		return "the server asks its client for more input, which Tenon cannot give", true
	}
	for _, content := range r.Content {
		if r.IsError && content.Text != "" {
			why += content.Text + "\n"
		}
	}
	return cmp.Or(strings.TrimSpace(why), string(r.StructuredContent), "the tool failed, and did not say why"), r.IsError
}

// result stores the reply's files, and masks all that it keeps.
func (r mcpReply) result(ctx context.Context, attempt nodes.Attempt) (json.RawMessage, error) {
	result, mask := newMCPResult(""), attempt.Connection.Masker().Mask
	var texts []string
	// stored names the file that holds each text of base64, which structured content often repeats.
	stored := map[string]string{}
	for _, content := range r.Content {
		if text := cmp.Or(content.Text, content.Resource.Text); text != "" {
			texts = append(texts, text)
		}
		switch content.Type {
		case "resource_link":
			result.Links = append(result.Links, mcpLink{URI: mask(content.URI), Name: mask(content.Name)})
		case "image", "audio", "resource":
			if len(result.Files) == maxMCPFiles {
				return nil, nodes.Errorf("too_large", "the result has more than %d files", maxMCPFiles)
			}
			file, err := content.store(ctx, attempt, len(result.Files)+1)
			if err != nil {
				return nil, err
			}
			if result.Files = append(result.Files, file); content.Resource.Text == "" && file.Size > 0 {
				stored[cmp.Or(content.Data, content.Resource.Blob)] = "[the file " + file.Name + "]"
			}
		}
	}
	text := strings.Join(texts, "\n")
	result.Text = mask(text)
	data, err := graph.ParseJSON(r.StructuredContent)
	if err != nil || data == nil {
		data = mcpParsed(text)
	}
	result.Data = graph.JSON(graph.MapText(data, func(text string) string { return mask(cmp.Or(stored[text], text)) }))
	receipt := graph.JSON(result)
	if len(receipt) > maxMCPResult {
		return nil, nodes.Errorf("too_large", "the result, without its files, is larger than %d MiB", maxMCPResult>>20)
	}
	return receipt, nil
}

// mcpParsed returns nil unless text is a JSON object or list: plain text such as 007 or true must stay text.
func mcpParsed(text string) any {
	if strings.IndexAny(strings.TrimSpace(text), "{[") != 0 {
		return nil
	}
	data, _ := graph.ParseJSON([]byte(text))
	return data
}

func (c mcpContent) store(ctx context.Context, attempt nodes.Attempt, number int) (nodes.File, error) {
	mask := attempt.Connection.Masker().Mask
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(cmp.Or(c.Data, c.Resource.Blob), "=\r\n"))
	if err != nil {
		return nodes.File{}, nodes.Errorf(mcpclient.CodeError, "the result's %s is not valid base64", c.Type)
	}
	upload := nodes.Upload{Type: mask(cmp.Or(c.MimeType, c.Resource.MimeType)), Bytes: []byte(mask(string(data) + c.Resource.Text))}
	if upload.Name = path.Base(mask(c.Resource.URI)); c.Resource.URI == "" {
		upload.Name = fmt.Sprint(c.Type, "-", number)
		if _, subtype, ok := strings.Cut(upload.Type, "/"); ok {
			upload.Name += "." + subtype[:strings.IndexAny(subtype+";", "+;")]
		}
	}
	return attempt.Files.Put(ctx, upload)
}

// Observe gives the text, the data where it says more than the text, and a line for each file and link.
func (*mcpNode) Observe(receipt json.RawMessage) string {
	var result mcpResult
	if json.Unmarshal(receipt, &result) != nil || result.Files == nil {
		return "Delivered. The reply was not seen."
	}
	lines := []string{result.Text}
	if data, _ := graph.ParseJSON(result.Data); data != nil && !mcpRepeats(data, result.Text) {
		lines = append(lines, string(result.Data))
	}
	for _, file := range result.Files {
		lines = append(lines, fmt.Sprintf("[file %s: %s, %d bytes]", file.Name, file.Type, file.Size))
	}
	for _, link := range result.Links {
		lines = append(lines, fmt.Sprintf("[link %s: %s]", link.Name, link.URI))
	}
	return cmp.Or(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"), "Done. It has no result.")
}

// mcpRepeats reports whether data is what text says, bare or under the one key that servers wrap a plain value in.
func mcpRepeats(data any, text string) bool {
	said := mcpParsed(text)
	if fields, _ := data.(map[string]any); len(fields) == 1 {
		for _, only := range fields {
			if graph.AsText(only) == text || said != nil && reflect.DeepEqual(only, said) {
				return true
			}
		}
	}
	return reflect.DeepEqual(data, said)
}
