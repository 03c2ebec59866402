package graph

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Schema is a setting that holds a JSON Schema, in which a type may also be file. Unset, it passes everything.
type Schema struct {
	tree     *Tree
	json     json.RawMessage
	compiled *jsonschema.Schema
}

// maxViolations keeps a message about a long list readable.
const maxViolations = 5

var english = message.NewPrinter(language.English)

// ParseSchema compiles a JSON Schema. It may refer to nothing outside itself.
func ParseSchema(data []byte) (Schema, error) {
	tree, problems := Parse(data)
	if problems != nil {
		return Schema{}, errors.New(problems[0].Message)
	}
	return compileSchema(tree)
}

// MustSchema compiles a schema that is part of the program.
func MustSchema(text string) Schema {
	schema, err := ParseSchema([]byte(text))
	if err != nil {
		panic(err)
	}
	return schema
}

func compileSchema(t *Tree) (Schema, error) {
	const address = "tenon:///schema"
	t = expandFiles(t)
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default one reads files.
	if err := compiler.AddResource(address, t.Value()); err != nil {
		return Schema{}, err
	}
	compiled, err := compiler.Compile(address)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return Schema{}, explain(invalid.Err, nil)
	}
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return Schema{}, fmt.Errorf("it refers to %s, which is outside it", strings.TrimPrefix(outside.URL, "tenon:///"))
	}
	if err != nil {
		return Schema{}, err
	}
	return Schema{tree: t, json: t.JSON(), compiled: compiled}, nil
}

func (*Schema) form() Form { return Form{Type: "object", Kind: "schema"} }

func (s *Schema) decode(d *decoder, t *Tree) {
	if t.Kind != Object {
		d.wrongType(t, "a JSON Schema")
		return
	}
	var err error
	if *s, err = compileSchema(t); err != nil {
		d.fail(t, "invalid_schema", "%s is not a valid JSON Schema: %v", d.field, err)
	}
}

// IsSet reports whether a schema was written.
func (s Schema) IsSet() bool { return s.compiled != nil }

// IsObject reports whether the schema has type: object.
func (s Schema) IsObject() bool { return s.tree.Get("type").Value() == "object" }

// HasList reports whether the schema says that a property is a list.
func (s Schema) HasList(property string) bool {
	types := s.tree.Get("properties").Get(property).Get("type").Value()
	several, _ := types.([]any)
	return types == "array" || slices.Contains(several, "array")
}

// JSON returns the schema with its keys in the author's order, or nil if it is unset.
func (s Schema) JSON() json.RawMessage { return s.json }

// Bars returns the schema as a node's bar, if it is set.
func (s Schema) Bars(name string) []Bar {
	if !s.IsSet() {
		return nil
	}
	return []Bar{{Name: name, Terms: digest(s.tree.Value())}}
}

// MarshalJSON lets a schema be journalled.
func (s Schema) MarshalJSON() ([]byte, error) { return JSON(s.json), nil }

// UnmarshalJSON compiles a journalled schema.
func (s *Schema) UnmarshalJSON(data []byte) (err error) {
	if string(data) != "null" {
		*s, err = ParseSchema(data)
	}
	return err
}

// Check says where data, in the types of ParseJSON, breaks the schema.
func (s Schema) Check(data any) error {
	if s.compiled == nil {
		return nil
	}
	return explain(s.compiled.Validate(data), s.tree)
}

// explain flattens the library's tree of causes into one line, in a stable order. schema is the one that was broken, or nil.
func explain(err error, schema *Tree) error {
	root, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	var lines []string
	var walk func(*jsonschema.ValidationError)
	walk = func(e *jsonschema.ValidationError) {
		for _, cause := range e.Causes {
			walk(cause)
		}
		if len(e.Causes) == 0 {
			line := e.ErrorKind.LocalizedString(english)
			if schema.isFileAt(e.SchemaURL) {
				line = "must be a file, which has name, type, size and digest: upload it first"
			}
			if len(e.InstanceLocation) > 0 {
				line = strings.Join(e.InstanceLocation, ".") + ": " + line
			}
			lines = append(lines, line)
		}
	}
	walk(root)
	slices.Sort(lines)
	if lines = slices.Compact(lines); len(lines) > maxViolations {
		lines = append(lines[:maxViolations], fmt.Sprintf("and %d more", len(lines)-maxViolations))
	}
	return errors.New(strings.Join(lines, "; "))
}

// declared returns an object schema's properties, and whether it names them all itself.
func (s Schema) declared() (names []string, all bool) {
	if properties := s.tree.Get("properties"); properties != nil {
		names = properties.Keys
	}
	for _, keyword := range []string{"$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties", "additionalProperties"} {
		if more := s.tree.Get(keyword); more != nil && more.Scalar != false {
			return names, false
		}
	}
	return names, true
}
