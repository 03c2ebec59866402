package web

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/gin-gonic/gin"

	"tenon/graph"
	"tenon/nodes"
)

const maxMultipart = 32 << 20

// hookBody is a delivery's bytes, as they were signed.
type hookBody struct {
	raw                 []byte
	mediaType, boundary string
}

func readHookBody(c *gin.Context) (body hookBody, err error) {
	mediaType, params, _ := mime.ParseMediaType(c.GetHeader("Content-Type")) // A body with no type is read as JSON.
	body.mediaType, body.boundary = mediaType, params["boundary"]
	limit := int64(largeBody)
	if mediaType == formData {
		limit = maxMultipart
	}
	body.raw, err = readBody(c, limit)
	return body, err
}

// input gives the body as a run's input, and stores its files.
func (b hookBody) input(ctx context.Context, from hookSender, files nodes.Files) (any, error) {
	if b.mediaType == formData {
		return b.parts(ctx, files)
	}
	isJSON := b.mediaType == "" || strings.HasSuffix(b.mediaType, "json")
	isForm := b.mediaType == "application/x-www-form-urlencoded"
	if !isJSON && !isForm && !strings.HasPrefix(b.mediaType, "text/") && !strings.HasSuffix(b.mediaType, "xml") {
		return nil, refuse(http.StatusUnsupportedMediaType, "unsupported_type", "a delivery is JSON, a form or text, not %.80s; send a file as multipart/form-data", b.mediaType)
	}
	text, err := graph.Text(b.raw)
	if err != nil {
		return nil, badBody("the body is not UTF-8 text")
	}
	trimmed := bytes.TrimSpace(text)
	switch {
	case len(trimmed) == 0:
		return map[string]any{}, nil
	// curl calls every body a form, and some senders call their JSON text.
	case isJSON, isForm && trimmed[0] == '{', bytes.ContainsAny(trimmed[:1], "{[") && json.Valid(trimmed):
		return hookJSON(trimmed)
	case !isForm:
		return string(text), nil
	}
	form, err := parseForm(string(trimmed))
	if err != nil {
		return nil, badBody("the body is not a form: %.200v", err)
	}
	if from.wraps && form.Has("payload") {
		return hookJSON([]byte(form.Get("payload")))
	}
	fields := hookFields{}
	for name, values := range form {
		for _, value := range values {
			if err := fields.addText(name, value); err != nil {
				return nil, err
			}
		}
	}
	return map[string]any(fields), nil
}

// parseForm takes a semicolon as text, as browsers do. Go's parser would leave its field out.
func parseForm(text string) (url.Values, error) {
	return url.ParseQuery(strings.ReplaceAll(text, ";", "%3B"))
}

func hookJSON(text []byte) (any, error) {
	if err := checkBounds(text); err != nil {
		return nil, badBody("%v", err)
	}
	value, err := graph.ParseJSON(text)
	if err != nil {
		return nil, badBody("the body is not JSON: %v", err)
	}
	return value, nil
}

func (b hookBody) parts(ctx context.Context, files nodes.Files) (any, error) {
	fields, reader, textSize := hookFields{}, multipart.NewReader(bytes.NewReader(b.raw), b.boundary), 0
	for count := 1; ; count++ {
		part, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // A body that ends too soon gives a wrapped one.
			return map[string]any(fields), nil
		}
		var data []byte
		if err == nil {
			data, err = io.ReadAll(part)
		}
		if err != nil {
			return nil, badBody("the body is not multipart/form-data: %.200v", err)
		}
		isText := part.FileName() == "" && utf8.Valid(data)
		if isText {
			textSize += len(part.FormName()) + len(data)
		}
		switch {
		case count > maxParts || textSize > largeBody || len(data) > nodes.MaxFileSize:
			return nil, refuse(http.StatusRequestEntityTooLarge, "body_too_large", "a body has at most %d parts, %d MiB of text, and %d MiB in one file", maxParts, largeBody>>20, nodes.MaxFileSize>>20)
		case isText:
			fields.add(part.FormName(), string(data))
		default:
			upload := nodes.Upload{Name: part.FileName(), Type: part.Header.Get("Content-Type"), Bytes: data}
			if upload.Type == anyBytes { // The sender did not know, and the bytes may tell.
				upload.Type = ""
			}
			file, err := files.Put(ctx, upload)
			if err != nil {
				return nil, err
			}
			value, _ := graph.ParseJSON(graph.JSON(file))
			fields.add(part.FormName(), value)
		}
	}
}

// hookFields is a form's values by name. A name that comes more than once has a list.
type hookFields map[string]any

func (f hookFields) add(name string, value any) {
	switch earlier := f[name].(type) {
	case nil:
		f[name] = value
	case []any:
		f[name] = append(earlier, value)
	default:
		f[name] = []any{earlier, value}
	}
}

func (f hookFields) addText(name, value string) error {
	if !utf8.ValidString(name) || !utf8.ValidString(value) {
		return badBody("the field %.80q is not UTF-8 text", name)
	}
	f.add(name, value)
	return nil
}
