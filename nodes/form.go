package nodes

import (
	"encoding/json"
	"time"

	"tenon/graph"
)

// Form is a question that a node puts to a person, who approves or rejects.
type Form struct {
	Message string
	// Fields is what an approval's values must pass, and Values are those that it starts from. Both are unset if there are none.
	Fields  graph.Schema
	Values  json.RawMessage
	Timeout time.Duration
}

// Verdict is the answer to a Form.
type Verdict struct {
	// Approved and Expired are both false for a rejection.
	Approved, Expired bool
	Values            json.RawMessage
	Reason, By        string
}
