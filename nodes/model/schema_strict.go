package model

import (
	"encoding/json"
	"slices"
	"strings"
)

// grammar is how much of JSON Schema a provider can enforce while the model writes. Past that, it answers 400.
type grammar struct {
	// optional and unions count such properties in the whole schema.
	optional, unions int
}

var (
	openAIGrammar    = grammar{optional: 0, unions: maxProperties}
	anthropicGrammar = grammar{optional: 24, unions: 16}
)

const (
	maxProperties = 100
	maxDepth      = 5
	maxEnum       = 250
)

var (
	enforced = strings.Fields("type properties required additionalProperties items enum const anyOf title description")
	// checkedLater only narrow the values of a type. They are left to the caller's own check of the reply.
	checkedLater = strings.Fields("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength " +
		"pattern format minItems maxItems uniqueItems default examples")
)

// strict gives an objectSchema as the grammar wants it, with every object closed, or nil if it cannot.
func (g grammar) strict(schema json.RawMessage) json.RawMessage {
	fit := fitting{left: g, properties: maxProperties, values: maxEnum}
	closed := fit.close(schema, 0)
	if fit.failed || min(fit.left.optional, fit.left.unions, fit.properties, fit.values) < 0 {
		return nil
	}
	return closed
}

// fitting counts down what a schema may still use.
type fitting struct {
	left               grammar
	properties, values int
	failed             bool
}

func (f *fitting) close(data json.RawMessage, depth int) json.RawMessage {
	schema := readObject(data)
	for _, key := range checkedLater {
		schema.Delete(key)
	}
	for pair := schema.Oldest(); pair != nil; pair = pair.Next() {
		f.need(slices.Contains(enforced, pair.Key))
	}
	union := schema.Value("anyOf") != nil
	f.need(depth <= maxDepth && union != (schema.Value("type") != nil))
	if union || readList[string](schema.Value("type")) != nil {
		f.left.unions--
		f.need(schema.Value("enum") == nil)
	}
	if hasType(schema, "object") || hasType(schema, "array") {
		f.need(schema.Value("enum") == nil && schema.Value("const") == nil)
	}
	f.values -= len(readList[json.RawMessage](schema.Value("enum")))
	if hasType(schema, "object") {
		properties, required := readObject(schema.Value("properties")), readList[string](schema.Value("required"))
		others := string(schema.Value("additionalProperties"))
		f.need(properties.Len() > 0 && (others == "" || others == "false"))
		for _, name := range required {
			f.need(properties.Value(name) != nil)
		}
		f.properties -= properties.Len()
		f.left.optional -= properties.Len() - len(required)
		schema.Set("additionalProperties", json.RawMessage("false"))
	}
	rewrite(schema, func(inner json.RawMessage) json.RawMessage { return f.close(inner, depth+1) })
	return raw(schema)
}

func (f *fitting) need(ok bool) { f.failed = f.failed || !ok }
