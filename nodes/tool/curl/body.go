package curl

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"tenon/graph"
	"tenon/nodes"
)

const (
	formType = "application/x-www-form-urlencoded"
	jsonType = "application/json"
)

func (r *request) setBody() error {
	data := strings.Join(r.data, "&")
	if r.json {
		data = strings.Join(r.data, "")
		for _, name := range []string{"Content-Type", "Accept"} {
			r.headers.Set(name, cmp.Or(r.headers.Get(name), jsonType))
		}
	}
	switch {
	case len(r.form) > 0 && (r.data != nil || r.file != ""), r.file != "" && (r.data != nil || r.files > 1 || r.get):
		return errors.New("a node sends one body: a form, data or a file, and this command joins several")
	case len(r.form) > 0:
		r.body("multipart", r.form, r.headers.Get("Content-Type"))
	case r.file != "":
		r.body("file", r.file, "")
	case data != "":
		r.setData(data)
	case r.data != nil:
		r.implied = cmp.Or(r.implied, "POST")
	}
	return nil
}

// body sets the body, and drops a Content-Type that the node would send anyway.
func (r *request) body(bodyType string, body any, sentAs string) {
	if r.settings["body"] = body; bodyType != "json" {
		r.settings["body_type"] = bodyType
	}
	if r.headers.Get("Content-Type") == sentAs {
		r.headers.Del("Content-Type")
	}
	r.warnOfSecrets(body)
}

// setData gives data its structure if it has one that can be sent again without loss, and otherwise keeps it as text.
func (r *request) setData(data string) {
	written := r.headers.Get("Content-Type")
	mediaType, parameters, _ := mime.ParseMediaType(cmp.Or(written, formType))
	if parsed, ok := jsonData(data); ok && (written == "" || strings.Contains(mediaType, "json")) {
		if written == "" {
			r.note("The data is JSON, so it is sent as %s. curl would have called it a form.", jsonType)
		}
		r.body("json", parsed, jsonType)
	} else if fields, ok := formData(data); ok && mediaType == formType {
		r.body("form", fields, formType)
	} else if fields, ok := r.multipartData(data, mediaType, parameters["boundary"]); ok {
		r.body("multipart", fields, written)
	} else {
		if strings.Contains(mediaType, "json") {
			r.note("The data is not one JSON object or list, so it is kept as text.")
		}
		r.headers.Set("Content-Type", cmp.Or(written, formType))
		r.body("text", strings.ReplaceAll(data, "{{", `{{ raw("{{") }}`), "") // A text body would escape a plain value.
	}
}

func jsonData(data string) (any, bool) {
	parsed, err := graph.ParseJSON([]byte(data))
	return literalData(parsed), err == nil && strings.IndexAny(strings.TrimSpace(data), "{[") == 0
}

// literalData leaves keys as they are, since they are not templates.
func literalData(value any) any {
	switch value := value.(type) {
	case string:
		return literal(value)
	case []any:
		for i, item := range value {
			value[i] = literalData(item)
		}
	case map[string]any:
		for key, field := range value {
			value[key] = literalData(field)
		}
	}
	return value
}

func formData(data string) (map[string]any, bool) {
	fields := map[string]any{}
	for pair := range strings.SplitSeq(data, "&") {
		name, value, hasValue := strings.Cut(pair, "=")
		name, badName := url.QueryUnescape(name)
		value, badValue := url.QueryUnescape(value)
		// Fields that end in [][x] are paired by their order, which an object does not keep.
		if !hasValue || badName != nil || badValue != nil || !utf8.ValidString(name+value) || strings.Contains(name, "[][") {
			return nil, false
		}
		addField(fields, name, literal(value))
	}
	return fields, true
}

// multipartData reads a form as a browser copies it, which is without the bytes of its files.
func (r *request) multipartData(data, mediaType, boundary string) (map[string]any, bool) {
	fields, parts := map[string]any{}, multipart.NewReader(strings.NewReader(data), boundary)
	for mediaType == "multipart/form-data" {
		part, err := parts.NextPart()
		if err != nil {
			return fields, err == io.EOF //nolint:errorlint // A wrapped EOF means that the form is cut short.
		}
		if content, _ := io.ReadAll(part); part.FileName() == "" {
			addField(fields, part.FormName(), literal(string(content)))
		} else {
			addField(fields, part.FormName(), r.localFile(part.FileName()))
		}
	}
	return nil, false
}

// warnOfSecrets only warns, since a connection cannot put a credential into a body.
func (r *request) warnOfSecrets(body any) {
	fields, _ := body.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if r.warnOfSecrets(fields[name]); nodes.NamesCredential(name, nodes.InQuery) {
			r.note("The body's %.40s may be a credential, which anyone who can read the graph or its runs would see. If so, remove it and use a connection.", name)
		}
	}
}
