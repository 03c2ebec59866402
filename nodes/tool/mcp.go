package tool

import "tenon/nodes"

// MCP is not built yet.
var MCP nodes.Type
