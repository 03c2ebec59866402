package nodes

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/gabriel-vasile/mimetype"

	"tenon/graph"
)

// MaxFileSize is the most bytes that one file holds.
const MaxFileSize = 25 << 20

// File is a file as a value. Its bytes are stored outside the journal, under its digest.
type File struct {
	Name   string `json:"name"`
	Type   string `json:"type" doc:"Its media type, such as application/pdf."`
	Size   int    `json:"size" doc:"In bytes."`
	Digest string `json:"digest" doc:"The SHA-256 of its bytes, in hex."`
}

// Upload is a file that is not stored yet. An empty Type is taken from its bytes.
type Upload struct {
	Name, Type string
	Bytes      []byte
}

// File gives the value that the upload has once it is stored, or too_large.
func (u Upload) File() (File, error) {
	if len(u.Bytes) > MaxFileSize {
		return File{}, Errorf("too_large", "the file %.80q is larger than %d MiB", u.Name, MaxFileSize>>20)
	}
	if u.Type == "" {
		u.Type = mimetype.Detect(u.Bytes).String()
	}
	return File{Name: cmp.Or(u.Name, "file"), Type: u.Type, Size: len(u.Bytes), Digest: fmt.Sprintf("%x", sha256.Sum256(u.Bytes))}, nil
}

// FileReader is how a Step reaches a file's bytes. They never change, so a replay reads the same.
type FileReader interface {
	// ReadFile fails with unknown_file if they are not stored.
	ReadFile(ctx context.Context, file File) ([]byte, error)
}

// Files holds the bytes of files, for every server of a database. Its refusals are an *Error: too_large or unknown_file.
type Files interface {
	Put(ctx context.Context, upload Upload) (File, error)
	Read(ctx context.Context, file File) ([]byte, error)
}

var fileDigest = regexp.MustCompile(`^[0-9a-f]{64}$`)

// AsFile reports whether a value, in the types of graph.ParseJSON, is a file.
func AsFile(value any) (file File, ok bool) {
	fields, _ := value.(map[string]any)
	if digest, _ := fields["digest"].(string); !fileDigest.MatchString(digest) || fields["name"] == nil || fields["size"] == nil {
		return File{}, false
	}
	// The rest is not read: it may be large, and a decoder would take a key that folds to digest for it.
	own := map[string]any{}
	for _, key := range []string{"name", "type", "size", "digest"} {
		switch own[key] = fields[key]; fields[key].(type) {
		case map[string]any, []any:
			return File{}, false
		}
	}
	return file, json.Unmarshal(graph.JSON(own), &file) == nil
}

// RenderFiles reads a setting that gives a file, or a list of files and of such lists. nil stands for none.
func RenderFiles(field string, setting graph.Value, env graph.Env) ([]File, error) {
	value, err := setting.Render(env)
	if err != nil {
		return nil, err
	}
	return FilesIn(field, value)
}

// FilesIn is RenderFiles for a value that is rendered already.
func FilesIn(field string, value any) (files []File, err error) {
	if file, ok := AsFile(value); ok {
		return []File{file}, nil
	}
	items, isList := value.([]any)
	if !isList && value != nil {
		return nil, &graph.RenderError{Field: field, Reason: fmt.Sprintf("%.80s is not a file, which has name, type, size and digest", graph.JSON(value))}
	}
	for _, item := range items {
		more, err := FilesIn(field, item)
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	return files, nil
}
