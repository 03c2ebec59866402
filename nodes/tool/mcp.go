package tool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
)

// MCP calls the tools of an MCP server.
var MCP = nodes.Type{
	Name: "mcp", Title: "MCP", Group: "tool",
	Help:   "Offers an agent the tools of an MCP server, all or a chosen few. As a step, it calls one.",
	Yields: "`text`; `data` (the structured content, or else the text parsed if it is JSON, or nil); `files`; and `links` to resources.",
	Fields: []string{"text", "data", "files", "links"},
	New:    func() nodes.Node { return &mcpNode{} },
}

type mcpNode struct {
	Connection string      `json:"connection" required:"true" kind:"connection" connection:"mcp" help:"The MCP server's connection."`
	Tool       string      `json:"tool" unset:"an agent gets several" help:"The one tool to call, by the server's name for it. A step must have one."`
	Args       graph.Value `json:"args" suggest:"fields" title:"Arguments" if:"tool" unset:"a model's, or else {}" help:"That tool's arguments: an object, with templates in its texts."`
	Tools      []mcpChoice `json:"tools" use:"tool" unset:"all of the server's" help:"The tools to offer an agent, each a name or an object."`
	Effect     string      `json:"effect" enum:"read,write" kind:"effect" unset:"a write, unless an agent's tool is marked read-only and the connection has trust_hints" help:"Whether a call changes anything."`
	nodes.AsTool
	nodes.Delivery
}

// mcpChoice is one of the server's tools, as the author would have it.
type mcpChoice struct {
	Name        string         `json:"name" required:"true" short:"true" help:"The server's name for the tool."`
	Description string         `json:"description" use:"rare" unset:"the server's" help:"Replaces the server's description."`
	Effect      string         `json:"effect" enum:"read,write" title:"Reads or writes" titles:"Reads|Writes" unset:"the node's" help:"Replaces the node's effect."`
	Approval    string         `json:"approval" enum:"auto,always,never" use:"rare" titles:"Ask if a model chose it|Always ask|Never ask" unset:"the node's" help:"Replaces the node's approval."`
	Channel     string         `json:"channel" use:"rare" unset:"the node's" help:"Replaces the node's channel."`
	Terminal    *bool          `json:"terminal" kind:"auto" use:"rare" unset:"the node's" help:"Replaces the node's terminal."`
	Answer      graph.Template `json:"answer" use:"rare" unset:"the node's" help:"Replaces the node's answer."`
	Repeatable  *bool          `json:"repeatable" kind:"auto" use:"rare" unset:"the node's" help:"Replaces the node's repeatable."`
}

// mcpAnyArguments stands for parameters that only the server knows.
var mcpAnyArguments = graph.MustSchema(`{"type":"object","additionalProperties":true}`)

// choice gives a tool's settings, with the node's in place of those that it lacks.
func (n *mcpNode) choice(name string) mcpChoice {
	c := mcpChoice{Name: name}
	if at := slices.IndexFunc(n.Tools, func(c mcpChoice) bool { return c.Name == name }); at >= 0 {
		c = n.Tools[at]
	}
	c.Effect, c.Approval, c.Channel = cmp.Or(c.Effect, n.Effect), cmp.Or(c.Approval, n.Approval), cmp.Or(c.Channel, n.Channel)
	c.Terminal, c.Repeatable = cmp.Or(c.Terminal, &n.Terminal), cmp.Or(c.Repeatable, &n.Repeatable)
	if !c.Answer.IsSet() {
		c.Answer = n.Answer
	}
	return c
}

// chosen names the tools that the author named, or none for all.
func (n *mcpNode) chosen() (names []string) {
	if n.Tool != "" {
		return []string{n.Tool}
	}
	for _, c := range n.Tools {
		names = append(names, c.Name)
	}
	return names
}

func (n *mcpNode) write(c mcpChoice) graph.Write {
	return graph.Write{
		Name: c.Channel, Destination: mcpDestination(n.Connection, c.Name), Terminal: *c.Terminal,
		Request: graph.Fields{"connection": graph.Literal(n.Connection), "tool": graph.Literal(c.Name), "args": n.Args},
	}
}

func mcpDestination(connection, tool string) string { return "MCP " + connection + "/" + tool }

func (n *mcpNode) Shape() graph.Shape {
	names := n.chosen()
	shape := graph.Shape{
		Summary: n.Connection + ": " + cmp.Or(strings.Join(names, ", "), "all tools"),
		Tool:    &graph.Tool{Description: n.Description, Parameters: n.Parameters, Terminal: n.Terminal && n.Tool != "", Several: n.Tool == ""},
	}
	if !n.Parameters.IsSet() && !n.Args.IsSet() {
		shape.Tool.Parameters = mcpAnyArguments
	}
	nodes.ForMCP.AddTo(&shape, n.Connection)
	if names == nil {
		names = []string{"*"}
	}
	for _, name := range names {
		c := n.choice(name)
		if c.Effect != "read" {
			shape.Writes = append(shape.Writes, n.write(c))
		}
		for _, bar := range (nodes.Delivery{Approval: c.Approval}).Bars(c.Effect != "read" && (n.Tool == "" || n.Description != "")) {
			shape.Bars = append(shape.Bars, graph.Bar{Name: fmt.Sprintf("%s (%s)", bar.Name, name)})
		}
	}
	n.check(&shape)
	return shape
}

func (n *mcpNode) check(shape *graph.Shape) {
	if strings.Contains(n.Tool, "{{") {
		shape.Invalid("tool", "tool is a name, and takes no template")
	}
	if n.Tool != "" && n.Tools != nil {
		shape.Invalid("tools", "set tool to call one tool, or tools to offer several, and not both")
	}
	if n.Tools != nil && len(n.Tools) == 0 {
		shape.Invalid("tools", "tools is empty; name some, or leave it out to offer all")
	}
	if n.Args.LeadingText() != "" {
		shape.Invalid("args", "args must be an object, and this is text; write it without the outer quotes")
	}
	for i, c := range n.Tools {
		if c.Name == "" || slices.Index(n.chosen(), c.Name) < i {
			shape.Invalid(fmt.Sprintf("tools[%d]", i), "each of tools needs a name of its own, and %.80q is not one", c.Name)
		}
	}
	terminal := map[string]bool{}
	for _, write := range shape.Writes {
		if other, shared := terminal[write.Channel()]; shared && other != write.Terminal {
			shape.Invalid("tools", "a terminal tool and one that is not share the channel %.80q; give the terminal one a channel of its own", write.Channel())
			break
		}
		terminal[write.Channel()] = write.Terminal
	}
	if n.Tool != "" {
		return
	}
	if n.Args.IsSet() || n.Parameters.IsSet() {
		shape.Invalid("tool", "args and parameters are those of one tool; name it in tool")
	}
	shape.Unused = graph.Problems{{Field: "description", Message: "each tool has the server's description, or its own under tools"}}
}

func (n *mcpNode) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	call := mcpCall{node: n, mcpChoice: n.choice(cmp.Or(n.Tool, step.Tool().Member))}
	if call.writes = call.Effect != "read"; step.Node().IsTool() {
		call.writes = step.Tool().Writes
	}
	receipt, err := step.Perform(ctx, "call", call)
	return nodes.Result{Value: receipt}, err
}

func (n *mcpNode) RenderAnswer(tool nodes.Tool, env graph.Env) (string, error) {
	return (&nodes.AsTool{Answer: n.choice(tool.Member).Answer}).RenderAnswer(tool, env)
}
