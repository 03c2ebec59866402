package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/graph"
	"tenon/nodes"
	"tenon/runtime"
	"tenon/store"
)

// notInToolName finds what MCP, or the providers that its hosts pass tools on to, would refuse.
var notInToolName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// mcpName is a graph's name, if a tool can have it. A made name starts with _, as no graph's does.
func mcpName(name string) string {
	plain := notInToolName.ReplaceAllString(name, "")
	if plain == name {
		return name
	}
	return fmt.Sprintf("_%.50s_%.12s", plain, store.Digest([]byte(name)))
}

func mcpToolOf(name string, plan *graph.Plan) *mcp.Tool {
	schema, _ := mcpSchema(plan)
	readOnly := !changesAnything(plan)
	return &mcp.Tool{
		Name: mcpName(name), Title: name, Description: cmp.Or(plan.Description, "Runs the graph "+name+"."), InputSchema: schema,
		// The hints that are left out claim nothing: a tool may destroy, and may reach the outside.
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly, IdempotentHint: readOnly},
	}
}

func changesAnything(plan *graph.Plan) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(plan.Nodes)), func(n *graph.Node) bool {
		// A node with several tools learns only as it runs which of them write.
		return n.Writes || n.Shape.Tool != nil && n.Shape.Tool.Several || n.Shape.Keeps || n.Shape.Remembers || n.Inner != nil && changesAnything(n.Inner)
	})
}

// ownReference matches the start of a $ref that points into its own schema.
var ownReference = regexp.MustCompile(`("\$ref":"#)([/"])`)

// mcpSchema describes a tool's arguments, which must be an object. Any other input is wrapped in one, as its property input.
func mcpSchema(plan *graph.Plan) (_ json.RawMessage, wrapped bool) {
	schema := graph.JSON(plan.Entry.Shape.Input.JSON())
	switch o := readOutline(schema); {
	case o.is("object"):
		return schema, false
	case !plan.Entry.Shape.Input.IsSet() || string(schema) == "{}":
		return json.RawMessage(`{"type":"object"}`), false
	case o.Type == nil && (o.Properties != nil || o.Required != nil):
		return append([]byte(`{"type":"object",`), bytes.TrimPrefix(schema, []byte("{"))...), false
	case o.ID == "":
		schema = ownReference.ReplaceAll(schema, []byte("${1}/properties/input${2}"))
	}
	return fmt.Appendf(nil, `{"type":"object","required":["input"],"properties":{"input":%s}}`, schema), true
}

// mcpInput is a run's input for a call's arguments. They stay JSON, so no number is rounded.
func mcpInput(plan *graph.Plan, arguments json.RawMessage) (json.RawMessage, error) {
	if _, wrapped := mcpSchema(plan); !wrapped {
		if string(arguments) == "null" {
			return nil, nil
		}
		return arguments, nil
	}
	var wrapper map[string]json.RawMessage
	if json.Unmarshal(arguments, &wrapper) != nil || wrapper["input"] == nil {
		return nil, nodes.Errorf("invalid_input", "the arguments must be an object with the property input")
	}
	return wrapper["input"], nil
}

func mcpText(text string, isError bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: isError}
}

// mcpResult words a run for a model. One that is waiting is no error, which a model would answer with another call.
func mcpResult(run *runtime.Run) (result *mcp.CallToolResult) {
	switch {
	case run.Status == runtime.Succeeded:
		result = mcpText(cmp.Or(outputText(run), "The run succeeded, with no output."), false)
		if bytes.HasPrefix(run.Output, []byte("{")) {
			result.StructuredContent = run.Output
		}
	case !run.Status.Ended():
		result = mcpText(unfinished(run)+" There is no result yet. Do not call this tool again for the same request: that would start a second run.", false)
	default:
		text := fmt.Sprintf("Run %s was cancelled.", run.ID)
		if e := run.Error; e != nil && run.Status == runtime.Failed {
			text = fmt.Sprintf("Run %s failed (%s): %s", run.ID, e.Code, e.Message)
		}
		if slices.ContainsFunc(run.Effects, func(e runtime.Effect) bool {
			return e.Status == runtime.EffectDelivered || e.Status == runtime.EffectInDoubt
		}) {
			text += "\nSome of its writes have gone out, or may have. Another call would make them again."
		}
		result = mcpText(text, true)
	}
	result.Meta = mcp.Meta{"tenon/run": run.ID, "tenon/status": run.Status}
	return result
}
