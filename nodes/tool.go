package nodes

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"tenon/graph"
)

// ToolNode is a node that can be offered to an agent. For a call, its Run reads the arguments as args.
type ToolNode interface {
	Node
	// Offer lists the node's tools.
	Offer(ctx context.Context, step Step) ([]Tool, error)
	// RenderAnswer gives the agent's text for a terminal call.
	RenderAnswer(tool Tool, env graph.Env) (string, error)
	// Observe gives a result as the model reads it.
	Observe(result json.RawMessage) string
}

// Tool is one thing that a model can call.
type Tool struct {
	Name string `json:"name"`
	// Member is its name within a node that offers several.
	Member string `json:"member,omitempty"`
	// Node is the id of the node that offers it.
	Node        string       `json:"node"`
	Description string       `json:"description"`
	Parameters  graph.Schema `json:"parameters"`
	Terminal    bool         `json:"terminal,omitempty"`
	Writes      bool         `json:"writes,omitempty"`
	Repeatable  bool         `json:"repeatable,omitempty"`
}

// Check says what is wrong with a call's arguments, which are in the types of graph.ParseJSON.
func (t Tool) Check(args any) error {
	if _, ok := args.(map[string]any); !ok {
		return errors.New("they must be a JSON object")
	}
	return t.Parameters.Check(args)
}

// NameApart gives one agent's tools distinct names. A member whose name another tool has too gets its node's id before it.
func NameApart(tools []Tool) error {
	count := map[string]int{}
	for _, tool := range tools {
		count[tool.Name]++
	}
	offeredBy := map[string]string{}
	for i := range tools {
		tool := &tools[i]
		if tool.Member != "" && count[tool.Name] > 1 {
			tool.Name = tool.Node + "_" + tool.Member
		}
		if other, taken := offeredBy[tool.Name]; taken {
			return Errorf("duplicate_tool", "%s and %s both offer a tool named %.80q; give one of the nodes another id, or leave the tool out of its tools", other, tool.Node, tool.Name)
		}
		offeredBy[tool.Name] = tool.Node
	}
	return nil
}

// ToolCall is a call that is ready to run.
type ToolCall struct {
	Tool Tool
	Args json.RawMessage
	// Recheck is given a person's edit of the arguments, and returns those to use. Its error ends the caller.
	Recheck func(args json.RawMessage) (json.RawMessage, error)
}

// ToolResult is how a call went.
type ToolResult struct {
	// Ran is false if the call was stopped first, as by a person.
	Ran bool
	// Replied says that Error is a person's own reply.
	Replied bool
	// Text is the result for the model, unless there is an Error.
	Text  string
	Error *Error
	// Edited holds the arguments that were used, if a person changed them.
	Edited json.RawMessage
	// Took leaves out the wait for a person, and is the same on a replay.
	Took time.Duration
}

// AsTool holds the settings of a node that offers itself as one tool. Embed it.
type AsTool struct {
	Description string         `json:"description" use:"tool" unset:"none" help:"Tells the model what the tool does and when to call it. A tool must have one."`
	Parameters  graph.Schema   `json:"parameters" use:"tool" unset:"none" help:"The arguments that the model gives, which templates read as args."`
	Terminal    bool           `json:"terminal" use:"tool" default:"false" help:"A successful call is the agent's answer, and ends it."`
	Answer      graph.Template `json:"answer" use:"tool" if:"terminal" unset:"the arguments as JSON" help:"The agent's text after a terminal call."`
	Repeatable  bool           `json:"repeatable" use:"rare_tool" default:"false" help:"Lets an agent make the same call again: a write that was delivered, or a call that failed, as when polling."`
}

// ToolShape is for the node's Shape.
func (t *AsTool) ToolShape() *graph.Tool {
	return &graph.Tool{Description: t.Description, Parameters: t.Parameters, Terminal: t.Terminal}
}

// Offer implements ToolNode: one tool, under the node's id.
func (t *AsTool) Offer(_ context.Context, step Step) ([]Tool, error) {
	node := step.Node()
	return []Tool{{
		Name: node.ID, Node: node.ID, Description: t.Description, Parameters: t.Parameters,
		Terminal: t.Terminal, Writes: node.Writes, Repeatable: t.Repeatable,
	}}, nil
}

// RenderAnswer implements ToolNode.
func (t *AsTool) RenderAnswer(_ Tool, env graph.Env) (string, error) {
	if !t.Answer.IsSet() {
		return string(graph.JSON(env.Names["args"])), nil
	}
	return t.Answer.Render(env)
}
