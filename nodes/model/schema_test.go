package model_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"tenon/nodes/model"
	"tenon/nodes/model/modeltest"
)

func TestEachClientMakesToolSchemasAcceptable(t *testing.T) {
	each(t, func(t *testing.T, p provider) {
		for given, sent := range map[string]string{
			``:                  `{"type":"object","properties":{}}`,
			`{"type":"object"}`: `{"type":"object","properties":{}}`,
			`{"type":"object","properties":{"z":{"const":9007199254740993},"in":{"properties":{"a\"$ref":{"type":"array"}}},"definitions":true}}`:                             `{"type":"object","properties":{"z":{"const":9007199254740993},"in":{"properties":{"a\"$ref":{"type":"array","items":{}}}},"definitions":{}}}`,
			`{"$schema":"x","$ref":"#/$defs/a~1b","$defs":{"a/b":{"properties":{"n":{"description":"mine","$ref":"#/$defs/n"}}},"n":{"type":"integer","description":"its"}}}`: `{"properties":{"n":{"description":"mine","type":"integer"}},"type":"object"}`,
			`{"type":"object","properties":{"child":{"$ref":"#"},"far":{"$ref":"other.json"}}}`:                                                                               `{"type":"object","properties":{"child":{},"far":{}}}`,
			`{"oneOf":[{"properties":{"a":{}},"required":["a"]},{"properties":{"b":{}}}],"allOf":[{"required":["b"]}]}`:                                                       `{"type":"object","properties":{"a":{},"b":{}},"required":["b"]}`,
		} {
			k := p.talk(t)
			k.Tools[0].Parameters = json.RawMessage(given)
			if k.say(modeltest.Reply{Text: "ok"}); !strings.Contains(k.sent("tools"), ":"+sent) {
				t.Errorf("%s\nwent as %s\nwant %s", given, k.sent("tools"), sent)
			}
		}
	})
}

func TestOlderDraftsAreSentAsTheCurrentOne(t *testing.T) {
	each(t, func(t *testing.T, p provider) {
		k := p.talk(t)
		k.Tools[0].Parameters = json.RawMessage(`{"$schema":"http://json-schema.org/draft-04/schema#","properties":{"at":{"type":"array",` +
			`"items":[{"minimum":0,"exclusiveMinimum":true},{"maximum":9,"exclusiveMaximum":false}],"additionalItems":false,"maxItems":2}}}`)
		const sent = `"at":{"type":"array","items":{"anyOf":[{"exclusiveMinimum":0},{"maximum":9}]},"maxItems":2}`
		if k.say(modeltest.Reply{Text: "ok"}); !strings.Contains(k.sent("tools"), sent) {
			t.Errorf("it went as %s", k.sent("tools"))
		}
	})
}

func TestReferencesThatDoubleAreNotAllCopied(t *testing.T) {
	defs := `"d40":{"type":"string"}`
	for i := range 40 {
		defs += fmt.Sprintf(`,"d%d":{"properties":{"a":{"$ref":"#/$defs/d%d"},"b":{"$ref":"#/$defs/d%[2]d"}}}`, i, i+1)
	}
	k := gemini.talk(t)
	k.Tools[0].Parameters = json.RawMessage(`{"$ref":"#/$defs/d0","$defs":{` + defs + `}}`)
	if k.say(modeltest.Reply{Text: "ok"}); len(k.sent()) > 1<<16 {
		t.Errorf("the request has %d bytes", len(k.sent()))
	}
}

func TestAnOutputSchemaIsSentOnlyAsTheProviderTakesIt(t *testing.T) {
	const (
		whole    = `{"type":"object","properties":{"why":{"type":"string"},"score":{"type":"number","minimum":0}},"required":["why","score"]}`
		closed   = `{"type":"object","properties":{"why":{"type":"string"},"score":{"type":"number"}},"required":["why","score"],"additionalProperties":false}`
		optional = `{"type":"object","properties":{"a":{"type":"string"}}}`
		open     = `{"type":"object","properties":{"a":{"type":"object"}},"required":["a"]}`
		either   = `{"type":"object","properties":{"a":{"oneOf":[{"type":"string"},{"type":"null"}]}},"required":["a"]}`
	)
	paths := map[string][]string{
		gemini.model: {"response_format", "json_schema", "schema"}, openAI.model: {"text", "format", "schema"}, claude.model: {"output_config", "format", "schema"},
	}
	for given, sent := range map[string][3]string{
		whole:              {whole, closed, closed},
		optional:           {optional, optional, `{"type":"object","properties":{"a":{"type":"string"}},"additionalProperties":false}`},
		open:               {open, open, ""},
		either:             {either, either, ""},
		`{"type":"array"}`: {},
		`true`:             {},
	} {
		for i, p := range providers {
			k := p.talk(t)
			k.Tools, k.OutputSchema = nil, json.RawMessage(given)
			k.say(modeltest.Reply{Text: "{}"})
			want(t, p.model+" with "+given, k.sent(paths[p.model]...), sent[i])
			if p.model == openAI.model && sent[i] != "" {
				want(t, "strict", k.sent("text", "format", "strict"), fmt.Sprint(given == whole))
			}
		}
	}

	k := gemini.talk(t)
	k.OutputSchema = json.RawMessage(whole)
	k.say(modeltest.Reply{Text: "{}"})
	want(t, "a format beside tools", k.sent("response_format"), "")

	for _, old := range []string{"claude-3-5-haiku-latest", "claude-sonnet-4-20250514", "claude-opus-4-1", "another-maker"} {
		k = provider{old, claude.client}.talk(t)
		k.OutputSchema, k.Deferred = json.RawMessage(whole), []model.Tool{{Name: "later"}}
		k.say(modeltest.Reply{Text: "{}"})
		want(t, old, k.sent("output_config")+fmt.Sprint(strings.Contains(k.sent(), "defer_loading")), "false")
	}
}
