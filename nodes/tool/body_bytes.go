package tool

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/textproto"
	"slices"

	"tenon/graph"
	"tenon/nodes"
)

// maxMultipartSize bounds a body that is built in memory.
const maxMultipartSize = 4 * nodes.MaxFileSize

// encodeBody gives the bytes to send, and their type unless the author names one. One payload always gives the same bytes.
func (p prepared) encodeBody(ctx context.Context, attempt nodes.Attempt) (data []byte, contentType string, err error) {
	switch {
	case p.BodyType == "text":
		return []byte(p.Text), "text/plain; charset=utf-8", nil
	case p.Body == nil:
		return nil, "", nil
	case p.BodyType == "":
		return p.Body, "application/json", nil
	}
	body, err := graph.ParseJSON(p.Body)
	if err != nil {
		return nil, "", err
	}
	switch p.BodyType {
	case "form":
		texts, _, err := formParts(body, false)
		return []byte(texts.Encode()), "application/x-www-form-urlencoded", err
	case "multipart":
		return encodeMultipart(ctx, body, attempt)
	}
	file, err := bodyFile("body", body)
	if err == nil {
		data, err = attempt.Files.Read(ctx, file)
	}
	return data, file.Type, err
}

// encodeMultipart writes the files last, since receivers such as S3 ignore the fields that follow one.
func encodeMultipart(ctx context.Context, body any, attempt nodes.Attempt) ([]byte, string, error) {
	texts, files, err := formParts(body, true)
	if err != nil {
		return nil, "", err
	}
	var b bytes.Buffer // It cannot fail, so neither can the writer.
	w := multipart.NewWriter(&b)
	// The payload has every text and each file's digest, so no part can be made to hold this boundary.
	_ = w.SetBoundary(fmt.Sprintf("%.24x", sha256.Sum256(attempt.Payload)))
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		for _, text := range texts[name] {
			part, _ := w.CreateFormField(name)
			_, _ = io.WriteString(part, text)
		}
	}
	for _, f := range files {
		data, err := attempt.Files.Read(ctx, f.file)
		if err != nil {
			return nil, "", err
		}
		if b.Len()+len(data) > maxMultipartSize {
			return nil, "", nodes.Errorf("too_large", "the body is larger than %d MiB; send its files in several requests", maxMultipartSize>>20)
		}
		part, _ := w.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {multipart.FileContentDisposition(f.field, f.file.Name)}, "Content-Type": {f.file.Type},
		})
		_, _ = part.Write(data)
	}
	_ = w.Close()
	return b.Bytes(), w.FormDataContentType(), nil
}
