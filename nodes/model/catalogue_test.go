package model_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"tenon/nodes/model"
)

func TestLookup(t *testing.T) {
	facts := func(context int, input, output, read, write float64) model.Facts {
		return model.Facts{ContextTokens: context, Price: &model.Price{Input: input, Output: output, CacheRead: read, CacheWrite: write}}
	}
	for _, test := range []struct {
		why, provider, name string
		want                model.Facts
	}{
		{"a write and a read", "anthropic", "claude-sonnet-4-5-20250929", facts(200000, 3, 15, 0.3, 3.75)},
		{"an alias of a dated id", "anthropic", "claude-sonnet-4-5", facts(200000, 3, 15, 0.3, 3.75)},
		{"an alias with a zero", "anthropic", "claude-opus-4-0", facts(200000, 15, 75, 1.5, 18.75)},
		{"a snapshot", "openai", "gpt-4.1-mini-2025-04-14", facts(1047576, 0.4, 1.6, 0.1, 0.4)},
		{"a read listed as a write", "openai", "gpt-5.4", facts(1050000, 2.5, 15, 0.25, 2.5)},
		{"the output price listed as a read", "gemini", "models/gemini-3.5-flash-lite", facts(1048576, 0.3, 2.5, 0.03, 0.3)},
		{"no cached price is not free", "openai", "gpt-5.5-pro", facts(1050000, 30, 180, 30, 30)},
		{"a free model", "openrouter", "openai/gpt-oss-20b:free", facts(131072, 0, 0, 0, 0)},
		{"any provider", "", "claude-haiku-4-5", facts(200000, 1, 5, 0.1, 1.25)},
		{"a snapshot with its own price", "openai", "gpt-4o-2024-05-13", model.Facts{}},
		{"a longer name is another model", "openai", "gpt-5-ultra", model.Facts{}},
		{"another provider's model", "anthropic", "gpt-5", model.Facts{}},
		{"a server with no list", "openai_compatible", "gpt-5", model.Facts{}},
		{"a local model", "ollama", "qwen3", model.Facts{}},
	} {
		if diff := cmp.Diff(test.want, model.Lookup(test.provider, test.name)); diff != "" {
			t.Errorf("%s (%s): %s", test.why, test.name, diff)
		}
	}
}

func TestCostPricesEachKindOfToken(t *testing.T) {
	usage := model.Usage{InputTokens: 1000, CacheReadTokens: 600, CacheWriteTokens: 300, OutputTokens: 200}
	if got := model.Lookup("anthropic", "claude-sonnet-4-5").Price.Cost(usage); got != 0.004605 {
		t.Errorf("cost = %v, want 100×3 + 600×0.3 + 300×3.75 + 200×15 millionths", got)
	}
}
