package model_test

import (
	"bytes"
	"compress/zlib"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"

	"tenon/nodes/model"
	"tenon/nodes/model/modeltest"
)

func attach(t *testing.T, name string, data []byte) model.Attachment {
	a, ok := model.Attachable(data)
	if !ok {
		t.Fatalf("%s cannot be attached", name)
	}
	a.Name, a.Data = name, data
	return a
}

func pngOfWidth(width int) []byte {
	var b bytes.Buffer
	_ = png.Encode(&b, image.NewGray(image.Rect(0, 0, width, 1)))
	return b.Bytes()
}

func TestEachClientSendsImagesAndPDFs(t *testing.T) {
	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 2, 2)), nil)
	files := []modeltest.File{
		{Type: "image/png", Data: pngOfWidth(2)}, {Type: "image/jpeg", Data: photo.Bytes()},
		{Type: "image/webp", Data: []byte("RIFF\x1a\x00\x00\x00WEBPVP8L")}, {Type: "application/pdf", Data: []byte("%PDF-1.7\n\xff\x00")},
	}
	for _, p := range append([]provider{{"qwen3", gemini.client}}, providers...) {
		t.Run(p.model, func(t *testing.T) {
			k := p.talk(t)
			asked := user("What is owed?")
			for _, file := range files {
				asked.Attachments = append(asked.Attachments, attach(t, "청구서", file.Data))
			}
			// An interrupted turn leaves a user's message just before.
			k.Messages = append(k.Messages, asked)
			k.say(looks("Look first."))
			k.say(modeltest.Reply{Text: "Nothing."})
			want(t, "the files of the second round", k.last().Files, files)
			want(t, "captions", strings.Count(string(k.last().Body), `Attached file \"청구서\":`), len(files))
			want(t, "the question", strings.Contains(string(k.last().Body), "What is owed?"), true)
			if p.model != "qwen3" {
				want(t, "thinking", k.last().Thoughts, []string{"Look first."})
			}

			_, err := k.try(modeltest.Reply{Status: http.StatusBadRequest, Text: "invalid message format"})
			want(t, "a refusal points at the files", err != nil && strings.Contains(err.Error(), "has images or PDFs"), true)
		})
	}
}

func TestAnthropicsLimitsAreCheckedBeforeTheCall(t *testing.T) {
	pdf := func(pages int) []model.Attachment {
		return []model.Attachment{{Name: "a.pdf", Type: "application/pdf", Pages: pages, Data: []byte("%PDF-")}}
	}
	wide := []model.Attachment{attach(t, "wide.png", pngOfWidth(2001))}
	for name, test := range map[string]struct {
		model string
		files []model.Attachment
		says  string
	}{
		"bytes":            {files: []model.Attachment{attach(t, "big.png", append(pngOfWidth(1), make([]byte, 15<<19)...))}, says: `"big.png" is larger than the 7.5 MiB`},
		"widest":           {files: []model.Attachment{attach(t, "a.png", pngOfWidth(8000))}},
		"too wide":         {files: []model.Attachment{attach(t, "a.png", pngOfWidth(8001))}, says: "8001 pixels"},
		"twenty":           {files: slices.Repeat(wide, 20)},
		"too many so wide": {files: slices.Repeat(wide, 21), says: "2001 pixels"},
		"most pages":       {files: pdf(600)},
		"too many pages":   {files: slices.Concat(pdf(600), pdf(1)), says: "601 pages"},
		"a short context":  {model: "claude-haiku-4-5", files: pdf(101), says: "takes 100"},
	} {
		t.Run(name, func(t *testing.T) {
			k := claude.talk(t)
			if k.Messages[0].Attachments = test.files; test.model != "" {
				k.model = test.model
			}
			_, err := k.try(modeltest.Reply{Text: "Seen."})
			if refused := test.says != ""; (err != nil) != refused || refused && (!strings.Contains(err.Error(), test.says) || len(k.server.Requests()) > 0) {
				t.Errorf("got %v after %d requests, want %q", err, len(k.server.Requests()), test.says)
			}
		})
	}
}

func TestAPDFsPagesAreCounted(t *testing.T) {
	const tree, page = "<</Type/Pages/Count 2>>", "<< /Type /Page >>"
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write([]byte(tree + strings.Repeat(page, 2) + strings.Repeat(" ", 200)))
	_ = w.Close()
	for name, body := range map[string]string{
		"plain":               tree + page + page,
		"with an edited page": tree + page + page + page,
		"with an outline":     tree + page + page + "<</Type/Outlines/Count 40>>",
		"in an object stream": "<</Type/ObjStm/Filter/FlateDecode>>stream\r\n" + packed.String() + "\nendstream",
	} {
		want(t, name, attach(t, name, []byte("%PDF-1.7\n"+body)).Pages, 2)
	}
}
