package model

import "encoding/json"

// updateDraft respells what older drafts of JSON Schema allow and 2020-12 does not. Many MCP servers
// write draft 7, and one such keyword in one tool makes a provider refuse the whole request.
func updateDraft(schema *object) {
	// Not every provider knows prefixItems, so a tuple becomes a list of any of its members.
	if members := readList[json.RawMessage](schema.Value("items")); members != nil {
		items := readObject(nil)
		if len(members) > 0 {
			items.Set("anyOf", raw(members))
		}
		schema.Set("items", raw(items))
	}
	schema.Delete("additionalItems")
	for flag, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		switch written := string(schema.Value(flag)); {
		case written == "true" && schema.Value(bound) != nil:
			schema.Set(flag, schema.Value(bound))
			schema.Delete(bound)
		case written == "true" || written == "false":
			schema.Delete(flag)
		}
	}
}
