package output

import "tenon/nodes"

// Slack is not built yet.
var Slack nodes.Type
