package runtime

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"tenon/nodes"
)

// Tools journals the list, so that a resumed agent has the tools that it began with.
func (s *step) Tools(ctx context.Context) ([]nodes.Tool, error) {
	if len(s.node.Tools) == 0 {
		return nil, nil
	}
	at := s.at("tools")
	if listed, ok := s.x.journal.find(at, eventToolListed); ok {
		return dataOf[toolList](listed).Tools, nil
	}
	var list toolList
	for _, n := range s.node.Tools {
		child := s.child(at+"/"+n.ID, nodes.Tool{Node: n.ID})
		if err := child.bind(nil); err != nil {
			return nil, err
		}
		tools, err := child.toolNode().Offer(ctx, child)
		if errors.Is(err, nodes.ErrSuspended) || errors.Is(err, context.DeadlineExceeded) {
			return nil, err
		}
		if err != nil {
			cause := nodes.AsError(err)
			return nil, nodes.Errorf(cause.Code, "its tool %s: %s", n.ID, cause.Message)
		}
		list.Tools = append(list.Tools, tools...)
	}
	if err := nodes.NameApart(list.Tools); err != nil {
		return nil, err
	}
	s.record(eventToolListed, at, list)
	return list.Tools, nil
}

// child makes the step of one of this node's tools.
func (s *step) child(address string, tool nodes.Tool) *step {
	return &step{scope: s.scope, node: s.plan.Nodes[tool.Node], address: address, path: s.pathPrefix + tool.Node, startedAt: s.startedAt, caller: s, tool: tool}
}

func (s *step) toolNode() nodes.ToolNode { return s.node.Settings.(nodes.ToolNode) }

func (s *step) Answer(tool nodes.Tool, args json.RawMessage) (string, error) {
	child := s.child(s.address, tool)
	if err := child.bind(args); err != nil {
		return "", err
	}
	return child.toolNode().RenderAnswer(tool, child.Env())
}

func (s *step) Refuse(address string, tool nodes.Tool, why *nodes.Error) {
	s.x.record(eventToolRefused, s.pathPrefix+cmp.Or(tool.Node, s.node.ID), s.at(address), toolCall{Tool: tool.Name, Agent: s.path, Error: why})
}

func (s *step) Call(ctx context.Context, address string, c nodes.ToolCall) (nodes.ToolResult, error) {
	child := s.child(s.at(address), c.Tool)
	end, ok := s.findAny(child.address, eventToolFinished, eventToolRefused)
	if !ok {
		var err error
		if end, err = child.call(ctx, c); err != nil {
			return nodes.ToolResult{}, err
		}
	}
	call := dataOf[toolCall](end)
	if call.Fatal {
		return nodes.ToolResult{}, fatal{nodes.Errorf(call.Error.Code, "its tool %s: %s", c.Tool.Name, call.Error.Message)}
	}
	result := nodes.ToolResult{Ran: end.Type == eventToolFinished, Error: call.Error, Replied: call.Replied, Edited: call.Args, Took: s.x.spent(end, call.Took)}
	if call.Error == nil {
		result.Text = child.toolNode().Observe(call.Result)
	}
	return result, nil
}

// call runs a tool's step, and returns the event that it ended in.
func (s *step) call(ctx context.Context, c nodes.ToolCall) (Event, error) {
	call := toolCall{Tool: s.tool.Name, Agent: s.caller.path, Args: c.Args}
	s.args, s.recheck, s.startedAt = c.Args, c.Recheck, s.record(eventToolStarted, s.address, call).At

	began := s.x.world.Now()
	result, err := json.RawMessage(nil), s.refuseRepeat()
	if err == nil {
		result, _, err = s.run(ctx)
	}
	if errors.Is(err, nodes.ErrSuspended) || errors.Is(err, context.DeadlineExceeded) {
		return Event{}, err
	}
	if call.Args, call.Result, call.Took = nil, result, inMillis(max(s.x.world.Now().Sub(began), s.worked)); s.edited {
		call.Args = s.args
	}
	if err == nil {
		return s.record(eventToolFinished, s.address, call), nil
	}
	call.Error = s.blame(err)
	if refused, ok := errors.AsType[refusal](err); ok {
		call.Replied = refused.replied
		return s.record(eventToolRefused, s.address, call), nil
	}
	if _, call.Fatal = errors.AsType[fatal](err); !call.Fatal {
		// A model that heard of this failure might call again, and repeat the write.
		if s.x.journal.read(func(st *state) { call.Fatal = st.ledger.reached(s.address) }); call.Fatal {
			call.Error.Message = fmt.Sprintf("it failed after a write had gone out, so it is not tried again: %s (%s)", call.Error.Message, call.Error.Code)
			call.Error.Code = "tool_failed"
		}
	}
	return s.record(eventToolFinished, s.address, call), nil
}

// callName is the same for the calls of a graph that one agent makes with the same arguments.
func (s *step) callName() string { return digest(s.caller.identity(), s.node.ID, string(s.args))[:32] }

// refuseRepeat stops a call of a graph that would make its writes again. Each call is its own scope, so no check within it could.
func (s *step) refuseRepeat() error {
	if s.node.Inner == nil || s.tool.Repeatable {
		return nil
	}
	var repeats bool
	name := s.callName()
	s.x.journal.read(func(st *state) {
		repeats = st.ledger.within[s.address] == nil && slices.ContainsFunc(st.ledger.byCall[name], (*entry).reached)
	})
	if repeats {
		return refusal{cause: nodes.Errorf("already_done", "this exact call has already made its writes in this run, so it was not run again")}
	}
	return nil
}

// graphCalls names the calls of graphs that this step is inside.
func (s *step) graphCalls() (names []string) {
	for call := range s.calls {
		if call.node.Inner != nil {
			names = append(names, call.callName())
		}
	}
	return names
}
