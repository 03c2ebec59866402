package nodes

import (
	"encoding/json"

	"tenon/graph"
)

// A Sampler is a node that gives its body, or some of its settings, names of its own to read, such as item.
type Sampler interface {
	// Sample gives those names, for an editor's previews. If it reports false, they show only the fields to expect.
	Sample(env graph.Env, past Past) (names map[string]any, actual bool)
}

// Past is what a node did in the run that an editor shows.
type Past struct {
	// Result is nil if it has none, and otherwise in the types of graph.ParseJSON.
	Result any
	// Index is the item or turn to look at, and Before is what the node kept of the one before it, if anything.
	Index  int
	Before json.RawMessage
}
