package model

import (
	"encoding/json"
	"regexp"
	"slices"
)

// parameterName is what Anthropic demands of the names of a tool's parameters. One other name fails every request.
var parameterName = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)

// aliases holds, by tool, the name on the wire of each parameter whose own will not do.
type aliases map[string]map[string]string

// withAliases gives a request whose tools and calls have only names that Anthropic takes.
func withAliases(req Request) (Request, aliases) {
	a := aliases{}
	req.Tools, req.Deferred = a.define(req.Tools), a.define(req.Deferred)
	if len(a) == 0 {
		return req, a
	}
	req.Messages = slices.Clone(req.Messages)
	for i, message := range req.Messages {
		req.Messages[i].Calls = slices.Clone(message.Calls)
		for j, call := range message.Calls {
			req.Messages[i].Calls[j] = a.toWire(call)
		}
	}
	return req, a
}

// define keeps each replaced name as its parameter's title, so that the model still reads it.
func (a aliases) define(tools []Tool) []Tool {
	tools = slices.Clone(tools)
	for i, tool := range tools {
		schema := readObject(toolSchema(tool.Parameters))
		properties, names := readObject(schema.Value("properties")), map[string]string{}
		for pair := properties.Oldest(); pair != nil; pair = pair.Next() {
			if !parameterName.MatchString(pair.Key) {
				property := readObject(pair.Value)
				title, _ := encode(pair.Key)
				property.Set("title", title)
				pair.Value, names[pair.Key] = raw(property), madeName(pair.Key, 0)
			}
		}
		if len(names) == 0 {
			continue
		}
		schema.Set("properties", renameKeys(raw(properties), names))
		if required := readList[string](schema.Value("required")); required != nil {
			for j, name := range required {
				required[j] = renamed(name, names)
			}
			schema.Set("required", raw(required))
		}
		tools[i].Parameters, a[tool.Name] = raw(schema), names
	}
	return tools
}

func (a aliases) toWire(call Call) Call { return withKeys(call, a[call.Name]) }

func (a aliases) fromWire(call Call) Call {
	own := map[string]string{}
	for name, alias := range a[call.Name] {
		own[alias] = name
	}
	return withKeys(call, own)
}

// withKeys leaves arguments that are not a JSON object for the caller to refuse.
func withKeys(call Call, names map[string]string) Call {
	if len(names) > 0 && opensObject(call.Args) && json.Valid([]byte(call.Args)) {
		call.Args = string(renameKeys(json.RawMessage(call.Args), names))
	}
	return call
}

func renameKeys(data json.RawMessage, names map[string]string) json.RawMessage {
	after := readObject(nil)
	for pair := readObject(data).Oldest(); pair != nil; pair = pair.Next() {
		after.Set(renamed(pair.Key, names), pair.Value)
	}
	return raw(after)
}

func renamed(name string, names map[string]string) string {
	if other, ok := names[name]; ok {
		return other
	}
	return name
}
