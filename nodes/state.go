package nodes

import "encoding/json"

// StateOp is what is done to a value of state.
type StateOp string

// The operations. StateAdd stores the value only if the key has none.
const (
	StateGet    StateOp = "get"
	StateSet    StateOp = "set"
	StateAdd    StateOp = "add_if_new"
	StateDelete StateOp = "delete"
)

// StateAccess is one use of a key.
type StateAccess struct {
	Op    StateOp
	Scope Scope
	Key   string
	Value json.RawMessage
}

// StateValue is what came of it.
type StateValue struct {
	// Value is what the key holds afterwards or, after a delete, what it held.
	Value json.RawMessage `json:"value"`
	// New says that the key had no value before.
	New bool `json:"new"`
}
