package graph

// DocumentSchema gives the JSON Schema of a graph that may use these types. help says what each type does.
func DocumentSchema(types Types, help map[string]string) *EditorSchema {
	d := Definitions{"node": nil, "edge": nil, "body": nil}
	whole := FormOf(&document{})
	d["edge"] = d.Of(FormOf(&writtenEdge{}))
	d["body"] = d.Of(&Form{Type: "object", Properties: map[string]*Form{"nodes": whole.Properties["nodes"], "edges": whole.Properties["edges"]}})
	node := d.Of(FormOf(&writtenNode{}))
	for _, name := range types.Names() {
		settings := d.Of(FormOf(types.New(name)))
		rule := &EditorSchema{Properties: map[string]*EditorSchema{"settings": settings}}
		if settings.Description = help[name]; len(settings.Required) > 0 {
			rule.Required = []string{"settings"}
		} else {
			settings.orUnset()
		}
		isType := &EditorSchema{Required: []string{"type"}, Properties: map[string]*EditorSchema{"type": {Const: name}}}
		node.AllOf = append(node.AllOf, &EditorSchema{If: isType, Then: rule})
		node.Properties["type"].Enum = append(node.Properties["type"].Enum, name)
	}
	d["node"] = node
	s := d.Document("Tenon graph", whole)
	s.Properties["version"].Const = formatVersion
	return s
}
