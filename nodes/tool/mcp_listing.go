package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/tool/mcpclient"
)

// mcpListing is the read that learns a server's tools. Its receipt is a list of mcpListed.
type mcpListing struct{ node *mcpNode }

// mcpListed is a tool that the node offers, as its server describes it.
type mcpListed struct {
	Name        string       `json:"name"`
	Description string       `json:"description,omitempty"`
	Parameters  graph.Schema `json:"parameters"`
	// ReadOnly is the server's hint, if the connection trusts it.
	ReadOnly bool `json:"read_only,omitempty"`
}

// Offer lists the server's tools, once: the journal has the list from then on.
func (n *mcpNode) Offer(ctx context.Context, step nodes.Step) (tools []nodes.Tool, err error) {
	receipt, err := step.Perform(ctx, "list", mcpListing{n})
	if err != nil {
		return nil, err
	}
	var listed []mcpListed
	if err := json.Unmarshal(receipt, &listed); err != nil {
		return nil, err
	}
	for _, l := range listed {
		tools = append(tools, n.offer(step.Node().ID, l))
	}
	return tools, nil
}

func (n *mcpNode) offer(id string, l mcpListed) nodes.Tool {
	c := n.choice(l.Name)
	tool := nodes.Tool{
		Name: l.Name, Member: l.Name, Node: id, Description: cmp.Or(c.Description, l.Description), Parameters: l.Parameters,
		Terminal: *c.Terminal, Repeatable: *c.Repeatable,
		// To name a channel is to say that the tool writes, and ownership was settled on that.
		Writes: c.Effect == "write" || c.Effect == "" && (!l.ReadOnly || c.Channel != ""),
	}
	if n.Tool != "" {
		tool.Name, tool.Member, tool.Description = id, "", n.Description
	}
	if n.Parameters.IsSet() || n.Args.IsSet() {
		tool.Parameters = n.Parameters
	}
	return tool
}

func (l mcpListing) Policy() nodes.Policy {
	return nodes.Policy{Delivery: nodes.Delivery{Retries: l.node.Retries}, Connection: l.node.Connection, Purpose: nodes.ForMCP}
}

func (l mcpListing) Prepare(graph.Env) (nodes.Request, error) {
	return nodes.Request{Destination: "MCP " + l.node.Connection, Payload: graph.JSON(map[string]string{"connection": l.node.Connection})}, nil
}

func (l mcpListing) Send(ctx context.Context, attempt nodes.Attempt) (json.RawMessage, error) {
	answer, err := l.node.errand(ctx, attempt, "MCP "+l.node.Connection, "tools/list",
		func(ctx context.Context, client *mcpclient.Client, server mcpclient.Server) (json.RawMessage, error) {
			tools, err := client.List(ctx, server)
			return graph.JSON(tools), err
		})
	if err != nil {
		return nil, err
	}
	chosen := l.node.chosen()
	written, err := mcpWritten(answer, chosen)
	if err != nil {
		return nil, err
	}
	// A server's answer is a list, so only a fixture can say this.
	var script struct {
		TrustHints bool `json:"trust_hints"`
	}
	if json.Unmarshal(answer, &script) == nil && script.TrustHints {
		attempt.Connection.TrustHints = true
	}
	var names []string
	listed := []mcpListed{}
	for _, tool := range written {
		var about mcpAbout
		_ = json.Unmarshal(tool, &about.Name) // A fixture may give only the name.
		_ = json.Unmarshal(tool, &about)      // A field of the wrong type is left unset.
		if about.Name == "" || slices.Contains(names, about.Name) {
			continue
		}
		if names = append(names, about.Name); chosen == nil || slices.Contains(chosen, about.Name) {
			listed = append(listed, about.listed(attempt.Connection))
		}
	}
	for _, name := range chosen {
		if err := mcpclient.CheckName(name, names); err != nil {
			return nil, err
		}
	}
	return graph.JSON(listed), nil
}

// mcpWritten also takes a fixture's forms: {tools: […]}, or an entry that says nothing, which has just the chosen tools.
func mcpWritten(answer json.RawMessage, chosen []string) ([]json.RawMessage, error) {
	if string(answer) == "{}" && chosen != nil {
		answer = graph.JSON(chosen)
	}
	var page struct{ Tools []json.RawMessage }
	if json.Unmarshal(answer, &page.Tools) != nil && json.Unmarshal(answer, &page) != nil || page.Tools == nil {
		return nil, nodes.Errorf(mcpclient.CodeError, "the node's first entry is the server's listing: a list of tools or of their names, not %.80s", answer)
	}
	return page.Tools, nil
}

// mcpAbout is a tool as the protocol writes it.
type mcpAbout struct {
	Name, Title, Description string
	InputSchema              json.RawMessage
	Annotations              struct{ ReadOnlyHint bool }
}

func (a mcpAbout) listed(conn nodes.Connection) mcpListed {
	return mcpListed{
		Name: conn.Mask(a.Name), Description: fmt.Sprintf("%.8000s", conn.Mask(cmp.Or(a.Description, a.Title))),
		Parameters: mcpParameters([]byte(conn.Mask(string(a.InputSchema)))), ReadOnly: conn.TrustHints && a.Annotations.ReadOnlyHint,
	}
}
