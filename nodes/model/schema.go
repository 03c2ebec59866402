package model

import (
	"crypto/sha256"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	orderedmap "github.com/pb33f/ordered-map/v2"
)

// maxInlined bounds the copies that references make, which can double at each level.
const maxInlined = 1000

const maxKeptSchema = 32 << 10

// object is a JSON object that keeps its keys' order, in which models write, and its numbers' digits.
type object = orderedmap.OrderedMap[string, json.RawMessage]

// readObject gives an empty object for anything else, such as the schema true.
func readObject(data json.RawMessage) *object {
	o := orderedmap.New[string, json.RawMessage]()
	if !opensObject(string(data)) || json.Unmarshal(data, o) != nil {
		return orderedmap.New[string, json.RawMessage]()
	}
	return o
}

func readList[T any](data json.RawMessage) (list []T) {
	_ = json.Unmarshal(data, &list)
	return list
}

// raw encodes values that were read from JSON, and so cannot fail.
func raw[T *object | []json.RawMessage | []string](v T) json.RawMessage {
	data, _ := encode(v)
	return data
}

func hasType(schema *object, name string) bool {
	return strings.Contains(string(schema.Value("type")), `"`+name+`"`)
}

// rewrite replaces each schema that is directly inside this one.
func rewrite(schema *object, change func(json.RawMessage) json.RawMessage) {
	for pair := schema.Oldest(); pair != nil; pair = pair.Next() {
		switch pair.Key {
		case "properties", "patternProperties", "dependentSchemas":
			named := readObject(pair.Value)
			for inner := named.Oldest(); inner != nil; inner = inner.Next() {
				inner.Value = change(inner.Value)
			}
			pair.Value = raw(named)
		case "items", "prefixItems", "contains", "additionalProperties", "propertyNames", "anyOf", "oneOf", "allOf", "not", "if", "then", "else":
			if list := readList[json.RawMessage](pair.Value); list != nil {
				for i := range list {
					list[i] = change(list[i])
				}
				pair.Value = raw(list)
			} else if opensObject(string(pair.Value)) {
				pair.Value = change(pair.Value)
			}
		}
	}
}

// inliner writes a schema without references. Where one leads back to itself, or
// nowhere, any value will do: the caller checks what the model writes in any case.
type inliner struct {
	root   json.RawMessage
	copies int
}

func (in *inliner) inline(data json.RawMessage, within []string) *object {
	schema := readObject(data)
	var ref string
	_ = json.Unmarshal(schema.Value("$ref"), &ref)
	for _, key := range []string{"$ref", "$defs", "definitions", "$schema", "$id", "$comment"} {
		schema.Delete(key)
	}
	rewrite(schema, func(inner json.RawMessage) json.RawMessage { return raw(in.inline(inner, within)) })
	if ref != "" && !slices.Contains(within, ref) && in.copies < maxInlined {
		in.copies++
		fill(schema, in.inline(in.resolve(ref), append(slices.Clip(within), ref)))
	}
	updateDraft(schema)
	if hasType(schema, "array") && schema.Value("items") == nil {
		// OpenAI and Gemini refuse an array without items.
		schema.Set("items", json.RawMessage(`{}`))
	}
	return schema
}

// resolve follows a JSON pointer into the root.
func (in *inliner) resolve(ref string) json.RawMessage {
	pointer, err := url.PathUnescape(ref)
	steps, found := strings.Split(pointer, "/"), in.root
	if err != nil || steps[0] != "#" {
		return nil
	}
	for _, step := range steps[1:] {
		list := readList[json.RawMessage](found)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			found = list[i]
		} else {
			found = readObject(found).Value(strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
		}
	}
	return found
}

// fill gives to the keys of from that it lacks.
func fill(to, from *object) {
	for pair := from.Oldest(); pair != nil; pair = pair.Next() {
		if to.Value(pair.Key) == nil {
			to.Set(pair.Key, pair.Value)
		}
	}
}

func inlined(schema json.RawMessage) *object {
	return (&inliner{root: schema}).inline(schema, []string{"#"})
}

// notAtRoot are the keywords that OpenAI or Anthropic refuses at the top of a schema.
var notAtRoot = []string{"allOf", "anyOf", "oneOf", "enum", "const", "not"}

// toolSchemas keeps what flattened gave, since an agent sends the same tools in every round of every run.
var toolSchemas, _ = lru.New[[sha256.Size]byte, json.RawMessage](2048) // It fails only for a size under 1.

// toolSchema gives parameters that every provider takes. The caller must not change them.
func toolSchema(parameters json.RawMessage) json.RawMessage {
	key := sha256.Sum256(parameters)
	schema, ok := toolSchemas.Get(key)
	if !ok {
		if schema = flattened(parameters); len(schema) <= maxKeptSchema {
			toolSchemas.Add(key, schema)
		}
	}
	return schema
}

// flattened gives an object with properties, with no references, and no alternatives at the top. Their properties become its own.
func flattened(parameters json.RawMessage) json.RawMessage {
	schema := inlined(parameters)
	properties, required := readObject(schema.Value("properties")), readList[string](schema.Value("required"))
	for _, key := range notAtRoot {
		for _, data := range readList[json.RawMessage](schema.Value(key)) {
			branch := readObject(data)
			fill(properties, readObject(branch.Value("properties")))
			for _, name := range readList[string](branch.Value("required")) {
				if key == "allOf" && !slices.Contains(required, name) {
					required = append(required, name)
				}
			}
		}
		schema.Delete(key)
	}
	schema.Set("type", json.RawMessage(`"object"`))
	schema.Set("properties", raw(properties))
	if len(required) > 0 {
		schema.Set("required", raw(required))
	}
	return raw(schema)
}

// objectSchema gives an output schema without references, or nil unless it is plainly of an object, as providers demand.
func objectSchema(output json.RawMessage) json.RawMessage {
	if len(output) == 0 {
		return nil
	}
	schema := inlined(output)
	if string(schema.Value("type")) != `"object"` || schema.Value("properties") == nil ||
		slices.ContainsFunc(notAtRoot, func(key string) bool { return schema.Value(key) != nil }) {
		return nil
	}
	return raw(schema)
}
