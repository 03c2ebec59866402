package tool

import "tenon/nodes"

// Email is not built yet.
var Email nodes.Type
