package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
)

// A call is one tool call of this round, from the model's request to its reply.
type call struct {
	model.Call
	address string
	tool    nodes.Tool
	// args has passed the tool's schema, unless there is a fault.
	args  json.RawMessage
	fault *nodes.Error

	reply     string
	succeeded bool
}

// An observation is a call and what came of it: the judge's evidence.
type observation struct {
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args"`
	Result string          `json:"result"`
}

func (l *loop) readCalls(requested []model.Call) []*call {
	calls := make([]*call, len(requested))
	for i, r := range requested {
		c := &call{Call: r, address: fmt.Sprint(l.round, "/call/", i)}
		if c.tool, c.fault = l.tools.find(r.Name); c.fault == nil {
			c.args, c.fault = checkArgs(c.tool, r.Args)
		}
		calls[i] = c
	}
	return calls
}

func checkArgs(tool nodes.Tool, text string) (json.RawMessage, *nodes.Error) {
	args, err := graph.ParseJSON([]byte(cmp.Or(text, "{}")))
	if err != nil {
		return nil, nodes.Errorf("invalid_arguments", "the arguments are not valid JSON: %v", err)
	}
	if err := tool.Check(args); err != nil {
		return nil, nodes.Errorf("invalid_arguments", "the arguments do not fit the tool's parameters, %s: %v", parameters(tool), err)
	}
	return graph.JSON(args), nil
}

func firstTerminal(calls []*call) *call {
	for _, c := range calls {
		if c.tool.Terminal {
			return c
		}
	}
	return nil
}

// runCalls answers every call but the first terminal one. Reads that stand together
// run at once. A write runs alone and in its place, so that a later read sees it.
func (l *loop) runCalls(ctx context.Context, calls []*call) error {
	terminal := firstTerminal(calls)
	var reads []*call
	for _, c := range calls {
		switch {
		case c == terminal:
		case c.tool.Terminal:
			l.refuse(c, nodes.Errorf("extra_terminal", "only the first terminal call of a response runs"))
		case c.fault != nil:
			l.refuse(c, c.fault)
		case c.tool.Node == "":
			l.search(c)
		case !c.tool.Writes:
			reads = append(reads, c)
		default:
			if err := l.runTogether(ctx, reads...); err != nil {
				return err
			}
			if err := l.runTogether(ctx, c); err != nil {
				return err
			}
			reads = nil
		}
	}
	return l.runTogether(ctx, reads...)
}

func (l *loop) runTogether(ctx context.Context, calls ...*call) error {
	if len(calls) == 0 {
		return nil
	}
	if err := l.checkTime(nil); err != nil {
		return err
	}
	if !calls[0].tool.Writes { // A write that has begun is seen through, however late.
		var cancel context.CancelFunc
		ctx, cancel = l.withinTime(ctx)
		defer cancel()
	}
	results, errs, tasks := make([]nodes.ToolResult, len(calls)), make([]error, len(calls)), make([]func(), len(calls))
	for i, c := range calls {
		tasks[i] = func() { results[i], errs[i] = l.step.Call(ctx, c.address, c.tool, c.args) }
	}
	l.step.Parallel(tasks)

	var longest time.Duration
	for i, c := range calls {
		if errs[i] != nil {
			return l.checkTime(errs[i])
		}
		l.observe(c, results[i])
		longest = max(longest, results[i].Took)
	}
	l.worked += longest
	return nil
}

func (l *loop) observe(c *call, r nodes.ToolResult) {
	c.reply, c.succeeded = r.Text, r.Error == nil
	if r.Error != nil {
		c.reply = errorReply(r.Error)
	}
	if c.reply = cut(c.reply); r.Edited != nil {
		c.args = r.Edited
		c.reply = fmt.Sprintf("A person changed the arguments to %s.\n%s", c.args, c.reply)
	}
	if r.Ran {
		l.counts.ToolCalls++
	}
	l.tools.promote(c.tool.Name)
	l.evidence = append(l.evidence, observation{Tool: c.tool.Name, Args: c.args, Result: c.reply})
}

func (l *loop) refuse(c *call, why *nodes.Error) {
	l.step.Refuse(c.address, c.tool, why)
	c.reply = cut(errorReply(why))
}

// refuseAll puts on record that a stop kept these calls from running, and returns the stop.
func (l *loop) refuseAll(calls []*call, err error) error {
	if stopped, ok := errors.AsType[*stop](err); ok {
		for _, c := range calls {
			l.refuse(c, &nodes.Error{Code: stopped.reason, Message: "not run: " + stopped.message})
		}
	}
	return err
}

func errorReply(e *nodes.Error) string { return fmt.Sprintf("Error (%s): %s", e.Code, e.Message) }
