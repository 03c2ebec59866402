package modeltest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// maxTools is OpenAI's limit, which Tenon keeps to everywhere. Deferred tools do not count.
const maxTools = 128

var wireName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// rules collects what a provider would say of a request.
type rules struct {
	faults []error
	// called has every call id so far, and open those that have no result yet.
	called, open []string
	files        []File
}

func (r *rules) need(ok bool, format string, args ...any) {
	if !ok {
		r.faults = append(r.faults, fmt.Errorf(format, args...))
	}
}

func (r *rules) call(id, name string) {
	r.need(id != "" && !slices.Contains(r.called, id), "the call id %q is empty or repeated", id)
	r.need(wireName.MatchString(name), "the tool name %q does not match %s", name, wireName)
	r.called, r.open = append(r.called, id), append(r.open, id)
}

func (r *rules) result(id string) {
	r.need(slices.Contains(r.open, id), "no tool call found for the result %q", id)
	r.open = slices.DeleteFunc(r.open, func(open string) bool { return open == id })
}

// answered is the point by which every call must have its result.
func (r *rules) answered() {
	r.need(len(r.open) == 0, "no result found for the tool calls %q", r.open)
	r.open = nil
}

func (r *rules) tool(name string, parameters json.RawMessage) {
	r.need(wireName.MatchString(name), "the tool name %q does not match %s", name, wireName)
	r.objectSchema(parameters)
}

func (r *rules) objectSchema(data json.RawMessage) {
	var schema object
	_ = json.Unmarshal(data, &schema)
	r.need(schema["type"] == "object" && schema["properties"] != nil, "the schema must be of an object with properties")
	r.need(schema["oneOf"] == nil && schema["anyOf"] == nil && schema["allOf"] == nil, "oneOf, anyOf and allOf are not supported at the top level")
	walk(schema, func(s object) {
		r.need(s["$ref"] == nil, "$ref is not supported")
		r.need(s["type"] != "array" || s["items"] != nil, "an array schema is missing items")
	})
}

// strictSchema checks a schema that is to be enforced.
func (r *rules) strictSchema(data json.RawMessage, allRequired bool, unsupported ...string) {
	r.objectSchema(data)
	var schema object
	_ = json.Unmarshal(data, &schema)
	walk(schema, func(s object) {
		properties, _ := s["properties"].(object)
		required, _ := s["required"].([]any)
		r.need(s["type"] != nil || s["anyOf"] != nil, "a schema must have a type")
		r.need(s["type"] != "object" || s["additionalProperties"] == false, "additionalProperties must be false")
		r.need(!allRequired || len(required) == len(properties), "every property must be required")
		for _, key := range unsupported {
			r.need(s[key] == nil, "%s is not supported", key)
		}
	})
}

func walk(schema any, visit func(object)) {
	s, ok := schema.(object)
	if !ok {
		return
	}
	visit(s)
	properties, _ := s["properties"].(object)
	alternatives, _ := s["anyOf"].([]any)
	for _, inner := range slices.Concat(slices.Collect(maps.Values(properties)), alternatives, []any{s["items"]}) {
		walk(inner, visit)
	}
}

func (r *rules) end(req Request) (Request, error) {
	r.answered()
	r.need(len(req.Tools) <= maxTools, "too many tools: %d, and the most is %d", len(req.Tools), maxTools)
	req.Files = r.files
	return req, errors.Join(r.faults...)
}

// seal stands in for encrypting a thought, and binding it to something.
func seal(thought, boundTo string) string {
	return base64.StdEncoding.EncodeToString([]byte(thought)) + "." + sum(thought, boundTo)
}

func unseal(sealed, boundTo string) (thought string, intact bool) {
	encoded, _, _ := strings.Cut(sealed, ".")
	plain, _ := base64.StdEncoding.DecodeString(encoded)
	return string(plain), seal(string(plain), boundTo) == sealed
}

func sum(values ...any) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(encode(values)))) }
