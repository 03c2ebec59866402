package graph

import (
	"encoding/json"
	"slices"
)

// EditorSchema is a JSON Schema for an editor, in draft 7, which they all read.
// It cannot refuse all that compiling does: it knows nothing of expressions, edges or rules between settings.
type EditorSchema struct {
	Draft       string          `json:"$schema,omitempty"`
	Ref         string          `json:"$ref,omitempty"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description,omitempty"`
	Type        []string        `json:"type,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	Enum        []any           `json:"enum,omitempty"`
	Const       any             `json:"const,omitempty"`
	Minimum     *float64        `json:"minimum,omitempty"`
	Maximum     *float64        `json:"maximum,omitempty"`
	MinLength   int             `json:"minLength,omitempty"`
	Pattern     string          `json:"pattern,omitempty"`
	// Mismatch is what an editor says of text that Pattern refuses.
	Mismatch string `json:"patternErrorMessage,omitempty"`

	Items      *EditorSchema            `json:"items,omitempty"`
	Required   []string                 `json:"required,omitempty"`
	Properties map[string]*EditorSchema `json:"properties,omitempty"`
	// Others is false, or the schema of each key that Properties lacks.
	Others any `json:"additionalProperties,omitempty"`

	AllOf []*EditorSchema `json:"allOf,omitempty"`
	AnyOf []*EditorSchema `json:"anyOf,omitempty"`
	If    *EditorSchema   `json:"if,omitempty"`
	Then  *EditorSchema   `json:"then,omitempty"`

	Definitions Definitions `json:"definitions,omitempty"`
}

// Definitions are the named parts of a schema. A form whose Kind is one of the names stands for
// that part or, if it is a list or a map of trees, each of those does.
type Definitions map[string]*EditorSchema

// Document gives the whole schema of a file that has a form.
func (d Definitions) Document(title string, form *Form) *EditorSchema {
	s := d.Of(form)
	s.Draft, s.Title, s.Definitions = "http://json-schema.org/draft-07/schema#", title, d
	return s
}

// Of gives the schema of a value that is set.
func (d Definitions) Of(form *Form) *EditorSchema {
	s := d.shape(form, form.Kind)
	if s.Ref != "" { // Draft 7 ignores what stands beside a $ref.
		s = &EditorSchema{AnyOf: []*EditorSchema{s}}
	}
	s.Description, s.Default = form.Description, form.Default
	if form.Unset != "" {
		s.Description += " Default: " + form.Unset + "."
	}
	return s
}

// Optional gives the schema of a value for which null and "" stand for leaving it out.
func (d Definitions) Optional(form *Form) *EditorSchema {
	s := d.Of(form)
	s.orUnset()
	return s
}

func (d Definitions) shape(form *Form, kind string) *EditorSchema {
	if _, named := d[kind]; named && form.Items == nil && form.Values == nil {
		return &EditorSchema{Ref: "#/definitions/" + kind}
	}
	s := &EditorSchema{Minimum: form.Minimum, Maximum: form.Maximum}
	if form.Type != "" {
		s.Type = []string{form.Type}
	}
	for _, choice := range form.Enum {
		s.Enum = append(s.Enum, choice)
	}
	switch {
	case form.Kind == "expression":
		s.Type = append(s.Type, "boolean", "number")
	case form.Kind == "duration":
		s.Pattern = `^(\d{1,4}d|\+)?([\d.]+(ns|us|µs|μs|ms|s|m|h))*$`
		s.Mismatch = "Expected a time with its unit, such as 30s, 5m or 7d."
	case form.Items != nil:
		if s.Items = d.shape(form.Items, kind); form.Items.Enum != nil {
			return &EditorSchema{AnyOf: []*EditorSchema{s, s.Items}}
		}
	case form.Values != nil:
		s.Others = d.shape(form.Values, kind)
	case form.Properties != nil:
		d.fill(s, form)
		if form.Short != "" {
			return &EditorSchema{AnyOf: []*EditorSchema{s, d.Of(form.Properties[form.Short])}}
		}
	}
	return s
}

func (d Definitions) fill(s *EditorSchema, form *Form) {
	s.Properties, s.Others = map[string]*EditorSchema{}, false
	for name, property := range form.Properties {
		if s.Properties[name] = d.Of(property); !slices.Contains(form.Required, name) || property.Default != nil {
			s.Properties[name].orUnset()
		} else if property.Type == "string" {
			s.Properties[name].MinLength = 1
		}
	}
	s.Required = slices.DeleteFunc(slices.Clone(form.Required), func(name string) bool { return form.Properties[name].Default != nil })
}

func (s *EditorSchema) orUnset() {
	switch {
	case s.AnyOf != nil:
		s.AnyOf = append(s.AnyOf, &EditorSchema{Enum: []any{nil, ""}})
	case slices.Contains(s.Type, "string"):
		s.Type = append(s.Type, "null")
	case s.Type != nil:
		s.Type, s.Pattern, s.Mismatch = append(s.Type, "null", "string"), "^$", "Expected "+s.Type[0]+", not text."
	}
	if s.Enum != nil {
		s.Enum = append(s.Enum, nil, "")
	}
}
