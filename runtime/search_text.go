package runtime

import (
	"bytes"
	"encoding/json"
	"iter"
	"strings"
)

// scalar is a text or a number in an event's data: under which of its fields, and under which key there.
type scalar struct{ field, key, text string }

// scalars yields those of a JSON object, which may be cut short anywhere. A number is as it was written.
func scalars(data []byte) iter.Seq[scalar] {
	return func(yield func(scalar) bool) {
		var at scalar
		depth := 0
		for i := 0; i < len(data); i++ {
			switch c := data[i]; {
			case c == '{' || c == '[':
				depth++
			case c == '}' || c == ']':
				depth--
			case c == '"':
				text, size := unquote(data[i:])
				rest := bytes.TrimLeft(data[i+size:], " \t\r\n")
				i += size - 1
				if isKey := len(rest) > 0 && rest[0] == ':'; !isKey {
					if at.text = text; !yield(at) {
						return
					}
				} else if at.key = text; depth == 1 {
					at.field = text
				}
			case c == '-' || '0' <= c && c <= '9':
				size := len(data[i:]) - len(bytes.TrimLeft(data[i:], "+-.0123456789eE"))
				at.text, i = string(data[i:i+size]), i+size-1
				if !yield(at) {
					return
				}
			}
		}
	}
}

// unquote reads the JSON string that data starts with, or as much of it as there is.
func unquote(data []byte) (text string, size int) {
	// whole is where the last escape begins if the data ends within it, and else the string's end.
	whole, escaped := 1, false
	for whole < len(data) && data[whole] != '"' {
		step := 1
		if data[whole] == '\\' {
			if escaped, step = true, 2; bytes.HasPrefix(data[whole:], []byte(`\u`)) {
				step = 6
			}
		}
		if whole+step > len(data) {
			break
		}
		whole += step
	}
	if size = len(data); whole < len(data) && data[whole] == '"' {
		size = whole + 1
	}
	if !escaped || json.Unmarshal(append(bytes.Clone(data[:whole]), '"'), &text) != nil {
		text = strings.ToValidUTF8(string(data[1:whole]), "")
	}
	return text, size
}

// gist is one short line of a text, which has the character at an index near its start.
func gist(text string, index int) string {
	const lead, length = 24, 160
	from, line := max(index-lead, 0), []rune{}
	if from > 0 {
		line = append(line, '…')
	}
	n := 0
	for _, r := range text {
		if n++; n > from+length {
			line = append(line, '…')
			break
		}
		if n > from {
			line = append(line, r)
		}
	}
	return strings.Join(strings.Fields(string(line)), " ")
}

// gistOf is one short line of the first values. Each is named by its key, unless that says nothing.
func gistOf(values []scalar) string {
	var parts []string
	for i, v := range values[:min(len(values), 20)] {
		if v.key != v.field && (i == 0 || values[i-1].key != v.key) {
			v.text = v.key + ": " + v.text
		}
		parts = append(parts, v.text)
	}
	return gist(strings.Join(parts, " · "), 0)
}
