// Package builtin lists the node types that Tenon ships with. It knows nothing of them but their Type.
package builtin

import (
	"tenon/nodes"
	"tenon/nodes/agent"
	"tenon/nodes/flow"
	"tenon/nodes/output"
	"tenon/nodes/tool"
)

// Registry returns every built-in type, in the order that the canvas offers them.
func Registry() nodes.Registry {
	return nodes.NewRegistry(
		flow.Input,
		agent.Type,
		flow.Transform,
		flow.Switch,
		flow.Classify,
		flow.ForEach,
		flow.Loop,
		flow.Graph,
		flow.Approval,
		flow.Wait,
		flow.State,
		tool.HTTP,
		tool.Code,
		tool.SQL,
		tool.MCP,
		tool.Email,
		tool.Slack,
		output.Response,
		output.Webhook,
		output.Email,
		output.Slack,
	)
}
