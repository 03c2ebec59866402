package graph

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// fileSchema is what type: file stands for, beside type: object. Its format marks it as a file.
var fileSchema, _ = Parse([]byte(`{"format": "file", "required": ["name", "type", "size", "digest"], "properties": {
	"name": {"type": "string"}, "type": {"type": "string"}, "size": {"type": "integer", "minimum": 0},
	"digest": {"type": "string", "pattern": "^[0-9a-f]{64}$"}}}`))

// The keywords that hold a schema or a list of them, and those that hold schemas by name.
var (
	schemaKeywords = []string{
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties",
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else",
	}
	namedSchemaKeywords = []string{"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
)

// expandFiles returns a schema, or a list of them, with each type: file written out as JSON Schema.
func expandFiles(t *Tree) *Tree {
	if t.Kind == List {
		return t.Mapped(expandFiles)
	}
	isFile := false
	fileAsObject := func(name *Tree) *Tree {
		if name.Scalar != "file" {
			return name
		}
		isFile = true
		return &Tree{Line: name.Line, Scalar: "object"}
	}
	expanded := t.Mapped(func(field *Tree) *Tree { return field })
	for key, field := range t.Fields {
		switch {
		case key == "type":
			expanded.Fields[key] = fileAsObject(field.Mapped(fileAsObject))
		case slices.Contains(schemaKeywords, key):
			expanded.Fields[key] = expandFiles(field)
		case slices.Contains(namedSchemaKeywords, key):
			expanded.Fields[key] = field.Mapped(expandFiles)
		}
	}
	if isFile {
		expanded.fill(fileSchema)
		if t.Get("properties") != nil && t.Get("properties").Kind == Object {
			expanded.Get("properties").fill(fileSchema.Get("properties"))
		}
	}
	return expanded
}

// fill adds the fields that an object lacks.
func (t *Tree) fill(from *Tree) {
	for _, key := range from.Keys {
		t.add(key, from.Fields[key])
	}
}

// isFileAt reports whether the part of a schema that a validator's address points to is a file.
func (t *Tree) isFileAt(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || t == nil {
		return false
	}
	for _, token := range strings.Split(parsed.Fragment, "/")[1:] {
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(t.Items) {
			t = t.Items[i]
		} else if t = t.Get(strings.NewReplacer("~1", "/", "~0", "~").Replace(token)); t == nil {
			return false
		}
	}
	return t.Get("format").Value() == "file" && t.Get("properties").Get("digest") != nil
}
