package tool

import "tenon/nodes"

// SQL is not built yet.
var SQL nodes.Type
