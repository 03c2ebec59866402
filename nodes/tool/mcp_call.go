package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/tool/mcpclient"
)

// mcpCall is a call of one tool as a nodes.Action.
type mcpCall struct {
	mcpChoice
	node   *mcpNode
	writes bool
}

// mcpRequest is an mcpCall's payload.
type mcpRequest struct {
	Connection string          `json:"connection"`
	Tool       string          `json:"tool"`
	Args       json.RawMessage `json:"args"`
}

func (c mcpCall) Policy() nodes.Policy {
	policy := nodes.Policy{Delivery: c.node.Delivery, Connection: c.node.Connection, Purpose: nodes.ForMCP, Repeatable: *c.Repeatable}
	if policy.Approval, policy.Channel = c.Approval, c.Channel; c.writes {
		policy.Write = new(c.node.write(c.mcpChoice))
	}
	return policy
}

func (c mcpCall) Prepare(env graph.Env) (_ nodes.Request, err error) {
	args, isTool := env.Names["args"]
	if c.node.Args.IsSet() {
		if args, err = c.node.Args.Render(env); err != nil {
			return nodes.Request{}, err
		}
	} else if !isTool {
		args = map[string]any{}
	}
	if _, ok := args.(map[string]any); !ok {
		return nodes.Request{}, &graph.RenderError{Field: "args", Reason: fmt.Sprintf("a tool's arguments are an object, not %.80s", graph.JSON(args))}
	}
	request := mcpRequest{Connection: c.node.Connection, Tool: c.Name, Args: graph.JSON(args)}
	return nodes.Request{Destination: mcpDestination(request.Connection, request.Tool), Payload: graph.JSON(request)}, nil
}

func (c mcpCall) Send(ctx context.Context, attempt nodes.Attempt) (json.RawMessage, error) {
	var request mcpRequest
	if err := json.Unmarshal(attempt.Payload, &request); err != nil {
		return nil, err
	}
	what := mcpDestination(request.Connection, request.Tool)
	answer, err := c.node.errand(ctx, attempt, what, fmt.Sprintf("tools/call %s %s", request.Tool, request.Args),
		func(ctx context.Context, client *mcpclient.Client, server mcpclient.Server) (json.RawMessage, error) {
			return client.Call(ctx, server, mcpclient.Call{Tool: request.Tool, Args: request.Args, Key: attempt.Key})
		})
	if err != nil {
		return nil, err
	}
	reply := readMCPReply(answer)
	if why, declined := reply.declined(); declined {
		return nil, &nodes.Failure{Refused: true, Cause: nodes.Errorf(mcpclient.CodeError, "%s: %.4000s", what, attempt.Connection.Mask(why))}
	}
	result, err := reply.result(ctx, attempt)
	switch {
	case err == nil:
		return result, nil
	case c.writes: // The server has settled a write, whatever becomes of its result.
		return graph.JSON(newMCPResult("Done, but the result was not kept: " + err.Error())), nil
	}
	return nil, &nodes.Failure{Cause: nodes.Errorf(nodes.AsError(err).Code, "%s: %v", what, err)}
}

// errand makes one attempt, in the session that the run has with the connection.
func (n *mcpNode) errand(ctx context.Context, attempt nodes.Attempt, what, request string,
	do func(context.Context, *mcpclient.Client, mcpclient.Server) (json.RawMessage, error),
) (json.RawMessage, error) {
	errand := nodes.Errand{Request: request, Do: func(ctx context.Context, dial nodes.Dial) (json.RawMessage, error) {
		kept, err := attempt.Keep("mcp/"+n.Connection+"/"+attempt.Connection.Revision, func() (io.Closer, error) { return mcpclient.New(), nil })
		if err != nil {
			return nil, err
		}
		return do(ctx, kept.(*mcpclient.Client), mcpclient.Server{Connection: attempt.Connection, Dial: dial})
	}}
	return attempt.Run(ctx, errand, time.Duration(n.Timeout), what, mcpclient.CodeError)
}
