package graph

import "maps"

// frameHelp describes the keys around the settings, which describe themselves.
var frameHelp = map[string]string{
	"version":     "The format's version.",
	"name":        "The graph's address in URLs: letters, digits, - and _.",
	"description": "What the graph is for.",
	"nodes":       "The nodes, by id. An id is letters, digits and _.",
	"edges":       "What runs after what, and which tools each agent has.",
	"layout":      "The canvas's positions. It never affects a run.",
	"type":        "The node's type, which decides its settings.",
	"label":       "What the canvas calls the node.",
	"settings":    "The settings of the node's type.",
	"from":        "A node's id, or id.port.",
	"to":          "A node's id, or id.tools to offer a tool to that agent.",
}

// frameForm gives the form of a document, a node or an edge, with its help, and the kinds of its trees.
func frameForm(v any) *Form {
	form := *FormOf(v)
	form.Properties = maps.Clone(form.Properties)
	for name, shared := range form.Properties {
		property := *shared
		property.Description, property.Kind = frameHelp[name], map[string]string{"nodes": "node", "edges": "edge"}[name]
		form.Properties[name] = &property
	}
	return &form
}

// DocumentSchema gives the JSON Schema of a graph that may use these types. help says what each type does.
func DocumentSchema(types Types, help map[string]string) *EditorSchema {
	d := Definitions{"node": nil, "edge": nil, "body": nil}
	whole := frameForm(&document{})
	d["edge"] = d.Of(frameForm(&writtenEdge{}))
	d["body"] = d.Of(&Form{Type: "object", Properties: map[string]*Form{"nodes": whole.Properties["nodes"], "edges": whole.Properties["edges"]}})
	node := d.Of(frameForm(&writtenNode{}))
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
