package modeltest

import (
	"strings"
	"testing"
)

// Each API takes an image and a PDF that are written out here, and refuses each single change to them.
func TestTheServerRefusesFilesThatProvidersRefuse(t *testing.T) {
	const gif, document = "R0lGODlh", "JVBERi0x"
	type change struct{ old, new, says string }
	for _, f := range []struct {
		format  api
		good    string
		changes []change
	}{{
		chat{}, `{"model":"m","messages":[{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/gif;base64,` + gif + `"}},` +
			`{"type":"file","file":{"filename":"a.pdf","file_data":"data:application/pdf;base64,` + document + `"}}]}]}`,
		[]change{{`"m"`, `"gemini-x"`, "part type: file"}, {"data:application/pdf;base64,", "", "data URL"}, {"image/gif;base64," + gif, pdf + ";base64," + document, "not supported"}},
	}, {
		responses{}, `{"model":"m","store":false,"input":[{"role":"user","content":[{"type":"input_image","detail":"auto","image_url":"data:image/gif;base64,` + gif + `"},` +
			`{"type":"input_file","filename":"a.pdf","file_data":"data:application/pdf;base64,` + document + `"}]}]}`,
		[]change{{`"filename":"a.pdf",`, "", "filename"}, {`"detail":"auto",`, "", "detail"}, {"input_image", "image_url", "part type"}},
	}, {
		messages{}, `{"model":"m","max_tokens":9,"messages":[{"role":"user","content":[{"type":"image","source":{"type":"base64","media_type":"image/gif","data":"` + gif + `"}},` +
			`{"type":"document","source":{"type":"base64","media_type":"application/pdf","data":"` + document + `"}}]}]}`,
		[]change{{`"document"`, `"image"`, "not supported"}, {`"base64"`, `"text"`, "source.type"}},
	}} {
		if req, err := f.format.read([]byte(f.good)); err != nil || len(req.Files) != 2 {
			t.Errorf("%T found %d files in the good request: %v", f.format, len(req.Files), err)
		}
		for _, c := range append(f.changes, change{"image/gif", "image/png", "does not match"}, change{gif, gif + "!", "base64"}, change{`"user"`, `"assistant"`, "only a user"}) {
			if _, err := f.format.read([]byte(strings.Replace(f.good, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.says) {
				t.Errorf("%T, with %s for %s: %v, want %q", f.format, c.new, c.old, err, c.says)
			}
		}
	}
}
