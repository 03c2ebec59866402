package tool

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"tenon/nodes"
)

// mcpAnswering is a World whose server gives one answer, and a store of files that only counts their bytes.
type mcpAnswering struct {
	nodes.World
	nodes.Files
	answer string
}

func (w mcpAnswering) Errand(context.Context, nodes.Site, nodes.Errand) (json.RawMessage, error) {
	return json.RawMessage(w.answer), nil
}

func (mcpAnswering) Put(_ context.Context, upload nodes.Upload) (nodes.File, error) {
	return nodes.File{Name: upload.Name, Type: upload.Type, Size: len(upload.Bytes)}, nil
}

func mcpSend(answer string, writes bool) (json.RawMessage, error) {
	world := mcpAnswering{answer: answer}
	return mcpCall{node: new(mcpNode), writes: writes}.Send(context.Background(), nodes.Attempt{
		World: world, Files: world, Payload: json.RawMessage("{}"), Connection: nodes.Connection{APIKey: "a-key-to-hide"},
	})
}

func TestMCPResultsAsAModelReadsThem(t *testing.T) {
	t.Parallel()
	for answer, want := range map[string]string{
		`{"content":[{"type":"text","text":"{\"id\": 9007199254740993}"}],"structuredContent":{"id":9007199254740993}}`:         `{"id": 9007199254740993}`,
		`{"content":[],"structuredContent":{"id":9007199254740993,"key":"a-key-to-\u0068ide"}}`:                                 `{"id":9007199254740993,"key":"[secret]"}`,
		`{"content":[{"type":"text","text":"7"}],"structuredContent":{"result":7}}`:                                             `7`,
		`{"content":[{"type":"audio","mimeType":"audio/wav","data":"AAAAAA=="}],"structuredContent":{"data":"AAAAAA=="}}`:       `{"data":"[the file audio-1.wav]"}` + "\n[file audio-1.wav: audio/wav, 4 bytes]",
		`{"content":[{"type":"resource","resource":{"uri":"file:///a/b.txt","mimeType":"text/plain","text":"a-key-to-hide"}}]}`: "[secret]\n[file b.txt: text/plain, 8 bytes]",
		`{"content":[{"type":"hologram"},{"type":"resource_link","uri":"wiki://7","name":"Lamps"}]}`:                            "[link Lamps: wiki://7]",
	} {
		if receipt, err := mcpSend(answer, false); err != nil || new(mcpNode).Observe(receipt) != want {
			t.Errorf("%s\n gave %q, %v\n want %q", answer, new(mcpNode).Observe(receipt), err, want)
		}
	}
}

func TestMCPResultsThatCannotBeKeptFailOnlyARead(t *testing.T) {
	t.Parallel()
	for why, answer := range map[string]string{
		"larger than 5 MiB":   `"` + strings.Repeat("x", maxMCPResult) + `"`,
		"more than 100 files": `{"content":[` + strings.Repeat(`{"type":"image"},`, maxMCPFiles) + `{"type":"image"}]}`,
		"not valid base64":    `{"content":[{"type":"image","data":"?"}]}`,
	} {
		if _, err := mcpSend(answer, false); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("a read gave %v, want %s", err, why)
		}
		if receipt, err := mcpSend(answer, true); err != nil || !strings.Contains(string(receipt), why) {
			t.Errorf("a write gave %.100s, %v; want %s", receipt, err, why)
		}
	}
}
