package tool

import (
	"encoding/json"
	"slices"

	"tenon/graph"
)

// mcpParameters takes a server's schema as it is if it can, and else keeps what it can of each property.
// A looser schema does no harm, since the server checks the arguments too.
func mcpParameters(written json.RawMessage) graph.Schema {
	if schema, err := graph.ParseSchema(written); err == nil && schema.IsObject() {
		return schema
	}
	var odd struct {
		Properties map[string]json.RawMessage
		Required   []string
	}
	_ = json.Unmarshal(written, &odd)
	properties := map[string]json.RawMessage{}
	for name, property := range odd.Properties {
		properties[name] = mcpProperty(property)
	}
	required := slices.DeleteFunc(append([]string{}, odd.Required...), func(name string) bool { return properties[name] == nil })
	slices.Sort(required)
	schema, _ := graph.ParseSchema(graph.JSON(map[string]any{"type": "object", "properties": properties, "required": slices.Compact(required)}))
	return schema // Unset, it passes any object.
}

// mcpProperty keeps each keyword that is valid by itself.
func mcpProperty(written json.RawMessage) json.RawMessage {
	var keywords map[string]json.RawMessage
	_ = json.Unmarshal(written, &keywords)
	kept := map[string]json.RawMessage{}
	for _, keyword := range []string{"type", "description", "enum", "default", "items", "properties", "required", "anyOf"} {
		if value := keywords[keyword]; value != nil {
			if _, err := graph.ParseSchema(graph.JSON(map[string]json.RawMessage{keyword: value})); err == nil {
				kept[keyword] = value
			}
		}
	}
	return graph.JSON(kept)
}
