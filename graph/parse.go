package graph

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on a file.
const (
	MaxFileSize = 2 << 20
	maxDepth    = 100
	// maxValues counts an alias as all that it stands for.
	maxValues = 500_000
)

// Text returns a user's file as UTF-8 with no byte order mark.
func Text(src []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), src)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("the file is not UTF-8 text; save it as UTF-8")
	}
	return text, nil
}

// Parse reads a YAML or JSON file. It returns a tree, or the one problem that stopped it.
// It refuses valid YAML that cannot be what its author meant, such as {text: Hello, world}.
func Parse(src []byte) (*Tree, Problems) { return parse(src, false) }

// ParseStored is Parse for a document that was accepted once, and must always open: it takes YAML at its word.
func ParseStored(src []byte) (*Tree, Problems) { return parse(src, true) }

func parse(src []byte, stored bool) (*Tree, Problems) {
	if len(src) > MaxFileSize {
		return nil, Problems{{Code: "too_large", Line: 1, Message: fmt.Sprintf("the file is larger than %d MiB", MaxFileSize>>20)}}
	}
	text, err := Text(src)
	if err != nil {
		return nil, Problems{*syntax(1, "%v", err)}
	}
	read := func(text []byte) (*Tree, *Problem) { return readYAML(text, stored) }
	if json.Valid(text) { // YAML is only nearly a superset of JSON: its escapes differ.
		read = readJSON
	}
	tree, problem := read(text)
	if problem != nil {
		return nil, Problems{*problem}
	}
	return tree, nil
}

func syntax(line int, format string, args ...any) *Problem {
	return &Problem{Code: "syntax", Line: line, Message: fmt.Sprintf(format, args...)}
}

func tooDeep(line int) *Problem {
	return &Problem{Code: "too_large", Line: line, Message: fmt.Sprintf("values are nested more than %d deep", maxDepth)}
}

func duplicate(line int, key string) *Problem {
	return &Problem{Code: "duplicate_key", Line: line, Message: fmt.Sprintf("%q is written twice", key)}
}

// jsonReader walks text that is known to be valid JSON.
type jsonReader struct {
	decoder      *json.Decoder
	text         []byte
	offset, line int
}

func readJSON(text []byte) (*Tree, *Problem) {
	r := jsonReader{decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	r.decoder.UseNumber()
	return r.value(0)
}

func (r *jsonReader) next() json.Token {
	token, _ := r.decoder.Token()
	offset := int(r.decoder.InputOffset())
	r.line += bytes.Count(r.text[r.offset:offset], []byte("\n"))
	r.offset = offset
	return token
}

func (r *jsonReader) value(depth int) (*Tree, *Problem) {
	if depth > maxDepth {
		return nil, tooDeep(r.line)
	}
	switch token := r.next(); token {
	case json.Delim('['):
		list := &Tree{Line: r.line, Kind: List}
		for r.decoder.More() {
			item, problem := r.value(depth + 1)
			if problem != nil {
				return nil, problem
			}
			list.Items = append(list.Items, item)
		}
		r.next()
		return list, nil
	case json.Delim('{'):
		object := newObject(r.line)
		for r.decoder.More() {
			key, _ := r.next().(string)
			line := r.line
			field, problem := r.value(depth + 1)
			if problem != nil {
				return nil, problem
			}
			if field.Line = line; !object.add(key, field) {
				return nil, duplicate(line, key)
			}
		}
		r.next()
		return object, nil
	default:
		scalar, err := plain(token)
		if err != nil {
			return nil, syntax(r.line, "%v", err)
		}
		return &Tree{Line: r.line, Scalar: scalar}, nil
	}
}
