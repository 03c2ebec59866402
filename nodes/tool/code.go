package tool

import "tenon/nodes"

// Code is not built yet.
var Code nodes.Type
