package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"
)

// listed are the providers that have a price list, makers before resellers.
var listed = []string{"openai", "anthropic", "gemini", "openrouter"}

// dated matches the end of a snapshot's id, or of an alias for the newest one.
var dated = regexp.MustCompile(`-(\d{8}|\d{4}-\d\d-\d\d|latest|0)$`)

// pricedApart are snapshots that cost more than the model they are named after.
var pricedApart = []string{"gpt-4o-2024-05-13"}

// catalogue holds models by provider and id. It is parsed when it is first needed.
var catalogue = sync.OnceValue(func() map[string]map[string]catwalk.Model {
	lists := map[string]map[string]catwalk.Model{}
	for _, provider := range embedded.GetAll() {
		if !slices.Contains(listed, string(provider.ID)) {
			continue
		}
		list := map[string]catwalk.Model{}
		for _, m := range provider.Models {
			list[dated.ReplaceAllString(m.ID, "")] = m
		}
		for _, m := range provider.Models {
			list[m.ID] = m
		}
		lists[string(provider.ID)] = list
	}
	return lists
})

// Lookup finds a model in the catalogue, which is built in. provider is a connection's type
// or preset; with "" it tries each provider's own list. A model that is not there has no facts.
func Lookup(provider, name string) Facts {
	m, ok := find(provider, name)
	if !ok {
		return Facts{}
	}
	return Facts{ContextTokens: int(m.ContextWindow), Price: priceOf(m)}
}

func find(provider, name string) (catwalk.Model, bool) {
	// Gemini lists its models under this prefix, and takes them with or without it.
	name = strings.TrimPrefix(name, "models/")
	for _, list := range listed {
		if provider != "" && provider != list {
			continue
		}
		if m, ok := catalogue()[list][name]; ok {
			return m, true
		}
		if m, ok := catalogue()[list][dated.ReplaceAllString(name, "")]; ok && !slices.Contains(pricedApart, name) {
			return m, true
		}
	}
	return catwalk.Model{}, false
}

// priceOf reads the catalogue's two cached prices. "In" is meant to be a write and "out" a read,
// but many entries have the read under "in". So size decides: a read costs less than plain
// input, and a write more. Where there is no such price, the tokens cost what input does.
func priceOf(m catwalk.Model) *Price {
	if m.CostPer1MIn <= 0 && m.CostPer1MOut <= 0 && !strings.HasSuffix(m.ID, ":free") {
		return nil
	}
	discount := func(price float64) float64 {
		if price < m.CostPer1MIn {
			return max(price, 0)
		}
		return 0
	}
	return &Price{
		Input: roundUSD(m.CostPer1MIn), Output: roundUSD(m.CostPer1MOut),
		CacheRead:  roundUSD(cmp.Or(discount(m.CostPer1MOutCached), discount(m.CostPer1MInCached), m.CostPer1MIn)),
		CacheWrite: roundUSD(max(m.CostPer1MInCached, m.CostPer1MIn)),
	}
}
