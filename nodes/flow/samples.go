package flow

import (
	"encoding/json"

	"tenon/graph"
	"tenon/nodes"
)

// Sample implements nodes.Sampler. It reads items as the draft has it, so a body has data before it has ever run.
func (n *forEach) Sample(env graph.Env, past nodes.Past) (map[string]any, bool) {
	items, err := n.list(env)
	if err != nil || past.Index >= len(items) {
		return nil, false
	}
	return map[string]any{"item": items[past.Index], "index": past.Index}, true
}

// Sample implements nodes.Sampler.
func (n *loop) Sample(env graph.Env, past nodes.Past) (map[string]any, bool) {
	var before turn
	var previous any
	if json.Unmarshal(past.Before, &before) == nil {
		previous, _ = graph.ParseJSON(before.Result) // The turn after it has read it too.
	} else if past.Index > 0 {
		return nil, false
	}
	names := map[string]any{"previous": previous, "index": past.Index}
	if result, err := n.Result.Render(env.With("previous", previous).With("index", past.Index)); err == nil {
		names["result"] = result
	}
	return names, true
}
