package output

import "tenon/graph"

// Response returns the value as written.
func (n *response) Response() graph.Value { return n.Value }
