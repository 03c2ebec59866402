package flow

import "tenon/nodes"

// Keeps reports whether it changes the state.
func (n *state) Keeps() bool { return n.Op != nodes.StateGet }
