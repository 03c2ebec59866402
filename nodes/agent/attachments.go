package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
)

// The limits on one agent's attachments, which keep a request within those of OpenAI and Anthropic.
const (
	maxAttachments   = 100
	maxAttachedBytes = 50_000_000
)

// attachments are the files that come with the request. A text is part of the message, and so passes the
// guards. Images and PDFs are only named in it: the runtime loads them for each attempt.
type attachments struct {
	media []model.Attachment
	texts []textFile
}

type textFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readAttachments sorts the files by their bytes, whatever their types claim.
func (l *loop) readAttachments(ctx context.Context, contextTokens int) (a attachments, err error) {
	files, err := nodes.RenderFiles("attachments", l.Attachments, l.step.Env())
	if err != nil {
		return a, err
	}
	if len(files) > maxAttachments {
		return a, nodes.Errorf("too_large", "there are %d attachments, and an agent takes %d: share them out with for_each", len(files), maxAttachments)
	}
	size, textSize := 0, 0
	for _, file := range files {
		data, err := l.step.ReadFile(ctx, file)
		if err != nil {
			return a, err
		}
		if size += len(data); size > maxAttachedBytes {
			return a, nodes.Errorf("too_large", "the attachments are larger than %d MB together: share them out with for_each", maxAttachedBytes/1_000_000)
		}
		if media, ok := model.Attachable(data); ok {
			media.Name, media.Digest = file.Name, file.Digest
			a.media = append(a.media, media)
			continue
		}
		text, err := graph.Text(data)
		if err != nil {
			return a, unsupported(file, data)
		}
		if textSize += len(text); nodes.Tokens(textSize) > contextTokens {
			return a, nodes.Errorf("too_large", "with %.80q the attached text is about %d tokens, and the model's context is %d: attach less, or set context_tokens if it is larger",
				file.Name, nodes.Tokens(textSize), contextTokens)
		}
		a.texts = append(a.texts, textFile{file.Name, lineEnds.Replace(string(text))})
	}
	return a, nil
}

func unsupported(file nodes.File, data []byte) error {
	kind, _, _ := strings.Cut(mimetype.Detect(data).String(), ";")
	if strings.HasPrefix(kind, "text/") || kind == "application/json" {
		return nodes.Errorf("unsupported_file", "the attachment %.80q is text, but not UTF-8: save it as UTF-8", file.Name)
	}
	if kind == "application/octet-stream" {
		kind = "binary data, or text with NUL bytes"
	}
	return nodes.Errorf("unsupported_file", "the attachment %.80q is %s, and a model reads only PNG, JPEG, GIF, WebP, PDF and UTF-8 text: save it as one of those", file.Name, kind)
}

// screened gives all that a guard can read: the names, and the texts.
func (a attachments) screened() (texts []*string) {
	for i := range a.media {
		texts = append(texts, &a.media[i].Name)
	}
	for i := range a.texts {
		texts = append(texts, &a.texts[i].Name, &a.texts[i].Text)
	}
	return texts
}

// message puts the files before the request. A text stands in a fence that nothing in it can close.
func (a attachments) message(request string) model.Message {
	var b strings.Builder
	for _, file := range a.texts {
		fence := "```"
		for strings.Contains(file.Text, fence) {
			fence += fence
		}
		fmt.Fprintf(&b, "%s\n%s\n%s\n%[2]s\n\n", model.Caption(file.Name), fence, strings.TrimSuffix(file.Text, "\n"))
	}
	return model.Message{Role: model.RoleUser, Text: b.String() + request, Attachments: a.media}
}

// note is all that a conversation keeps of the files.
func (a attachments) note() string {
	var names []string
	for _, file := range a.media {
		names = append(names, fmt.Sprintf("%q", file.Name))
	}
	for _, file := range a.texts {
		names = append(names, fmt.Sprintf("%q", file.Name))
	}
	if names == nil {
		return ""
	}
	return "\n\n[Attached to this message, and no longer shown: " + strings.Join(names, ", ") + "]"
}

// within gives the texts, cut so that they have this many bytes together. The first ones are kept whole.
func (a attachments) within(room int) []textFile {
	texts := slices.Clone(a.texts)
	for i, file := range texts {
		texts[i].Text, room = cut(file.Text, max(room, 0)), room-len(file.Text)
	}
	return texts
}
