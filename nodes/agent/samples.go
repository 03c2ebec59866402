package agent

import (
	"tenon/graph"
	"tenon/nodes"
)

// Sample implements nodes.Sampler: rules and guards are tried on the last answer.
func (s *settings) Sample(_ graph.Env, past nodes.Past) (map[string]any, bool) {
	answer, answered := past.Result.(map[string]any)
	tally, counted := answer["counts"]
	if !counted {
		tally, _ = graph.ParseJSON(graph.JSON(counts{}))
	}
	return map[string]any{
		"candidate": map[string]any{"text": answer["text"], "data": answer["data"]}, "text": answer["text"], "counts": tally,
	}, answered
}
