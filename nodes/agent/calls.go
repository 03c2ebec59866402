package agent

import (
	"cmp"
	"context"
	"encoding/json"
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

	// settled is set once the call has been run or refused.
	settled, succeeded bool
	reply              string
	promotes           []string
}

func (c *call) answer(reply string) { c.settled, c.succeeded, c.reply = true, true, reply }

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
func (l *loop) runCalls(ctx context.Context, calls []*call) (err error) {
	for _, c := range calls { // All are guarded first, so that a block lets none run.
		if c.fault == nil {
			if c.args, c.fault, err = l.guardCall(c, c.address, c.args); err != nil {
				return err
			}
		}
	}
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
			l.runOwn(c)
		case !c.tool.Writes:
			reads = append(reads, c)
		default:
			if err := l.runTogether(ctx, l.admitted(reads...)); err != nil {
				return err
			}
			if err := l.runTogether(ctx, l.admitted(c)); err != nil {
				return err
			}
			reads = nil
		}
	}
	return l.runTogether(ctx, l.admitted(reads...))
}

// runOwn answers a call of one of the agent's own tools.
func (l *loop) runOwn(c *call) {
	switch c.tool.Name {
	case searchTool.Name:
		l.search(c)
	case recallTool.Name:
		l.recallResult(c)
	case rememberTool.Name:
		l.remember(c)
	}
}

// admitted refuses the calls that the retry gate stops, and returns the rest.
func (l *loop) admitted(calls ...*call) (admitted []*call) {
	for _, c := range calls {
		if stale := l.gate.admit(target(c.tool.Name, c.args)); stale != nil {
			l.refuse(c, stale)
		} else {
			admitted = append(admitted, c)
		}
	}
	return admitted
}

func (l *loop) runTogether(ctx context.Context, calls []*call) error {
	if len(calls) == 0 {
		return nil
	}
	if err := l.checkTime(nil); err != nil {
		return err
	}
	ctx, cancel := l.withinTime(ctx)
	defer cancel()
	results, errs, tasks := make([]nodes.ToolResult, len(calls)), make([]error, len(calls)), make([]func(), len(calls))
	for i, c := range calls {
		c.settled = true
		tasks[i] = func() {
			results[i], errs[i] = l.step.Call(ctx, c.address, nodes.ToolCall{Tool: c.tool, Args: c.args, Recheck: l.recheck(c)})
		}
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
	l.gate.learnFrom(calls, results)
	l.worked += longest
	return nil
}

// recheck guards a person's edit. It may run beside other calls, so it changes nothing of the loop's.
func (l *loop) recheck(c *call) func(json.RawMessage) (json.RawMessage, error) {
	return func(edited json.RawMessage) (json.RawMessage, error) {
		aside := *l
		args, fault, err := aside.guardCall(c, c.address+"/edit", edited)
		if fault != nil {
			err = aside.blocked(beforeTool, c.address+"/edit", "once redacted, "+fault.Message)
		}
		return args, err
	}
}

func (l *loop) observe(c *call, r nodes.ToolResult) {
	c.reply, c.succeeded = r.Text, r.Error == nil
	if r.Error != nil {
		c.reply = errorReply(r.Error)
	}
	if c.reply = l.transcript.cut(c.reply); r.Edited != nil {
		c.args = r.Edited
		c.reply = fmt.Sprintf("A person changed the arguments to %s.\n%s", c.args, c.reply)
	}
	if r.Ran {
		l.counts.ToolCalls++
	}
	c.promotes = l.tools.promote(c.tool.Name)
	l.evidence = append(l.evidence, c)
	l.say(c.address, nodes.Speech{
		Role: string(model.RoleTool), Tool: c.tool.Name, Args: c.args, Text: l.early(c.reply), Failed: !c.succeeded,
	})
}

func (l *loop) refuse(c *call, why *nodes.Error) {
	l.step.Refuse(c.address, c.tool, why)
	c.settled, c.reply = true, l.transcript.cut(errorReply(why))
}

// refuseRest puts on record the calls that a stop kept from running, and returns err.
func (l *loop) refuseRest(calls []*call, err error) error {
	if stop := asStop(err); stop != nil {
		for _, c := range calls {
			if !c.settled {
				l.refuse(c, &nodes.Error{Code: stop.Code, Message: "not run: " + stop.Message})
			}
		}
	}
	return err
}

func errorReply(e *nodes.Error) string { return fmt.Sprintf("Error (%s): %s", e.Code, e.Message) }
