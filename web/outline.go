package web

import (
	"encoding/json"
	"slices"

	"tenon/graph"
)

// An outline is the top level of a JSON Schema.
type outline struct {
	Type       json.RawMessage            `json:"type"`
	Required   []string                   `json:"required"`
	Properties map[string]json.RawMessage `json:"properties"`
	ID         string                     `json:"$id"`
}

func outlineOf(schema graph.Schema) outline { return readOutline(schema.JSON()) }

// readOutline gives the empty outline for a schema that is absent, true or false.
func readOutline(schema json.RawMessage) (o outline) {
	_ = json.Unmarshal(schema, &o)
	return o
}

func (o outline) property(name string) outline { return readOutline(o.Properties[name]) }

// is reports whether the schema names this type and no other.
func (o outline) is(name string) bool { return string(o.Type) == `"`+name+`"` }

// allows reports whether the schema's type leaves room for this one.
func (o outline) allows(name string) bool {
	var names []string
	return o.Type == nil || o.is(name) || json.Unmarshal(o.Type, &names) == nil && slices.Contains(names, name)
}
