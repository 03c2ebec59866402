package agent

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
)

// considerText completes the agent with this text, or asks for a rewrite.
func (l *loop) considerText(ctx context.Context, text string) (reason string, err error) {
	l.candidate = &candidate{Text: text}
	var feedback string
	if fault := l.parseAnswer(); fault != nil {
		why := l.remark(fault.Error())
		feedback = fmt.Sprintf("Your answer was rejected, because it does not match the JSON Schema: %s\nAnswer again, with JSON alone.", why)
		err = l.spendRewrite("output_schema", why, feedback)
	} else {
		feedback, err = l.review(ctx)
	}
	if err != nil {
		return "", err
	}
	if feedback == "" {
		return answered, nil
	}
	l.transcript.add(model.Message{Role: model.RoleUser, Text: feedback})
	return "", nil
}

// parseAnswer gives the candidate its data, if the agent has an output schema.
func (l *loop) parseAnswer() error {
	if !l.OutputSchema.IsSet() {
		return nil
	}
	data, err := nodes.ParseReply(l.candidate.Text)
	if err != nil {
		return err
	}
	l.candidate.Data = graph.JSON(data)
	return l.OutputSchema.Check(data)
}

// considerTerminal judges the terminal call and then runs it, once the round's other calls have their replies.
func (l *loop) considerTerminal(ctx context.Context, terminal *call, calls []*call) (reason string, err error) {
	if terminal.fault != nil {
		l.refuse(terminal, terminal.fault)
		return "", nil
	}
	answer, err := l.step.Answer(terminal.tool, terminal.args)
	if err != nil {
		l.refuse(terminal, nodes.AsError(err))
		return "", nil
	}
	l.candidate = &candidate{Text: answer, Data: terminal.args}
	for _, other := range calls {
		if !other.tool.Terminal && !other.succeeded {
			l.refuse(terminal, nodes.Errorf("held_back", "this call was not run, because %s in the same response did not succeed; read its result first", other.Name))
			return "", nil
		}
	}

	if len(l.admitted(terminal)) == 0 {
		return "", nil
	}
	feedback, err := l.review(ctx)
	if err != nil {
		return "", err
	}
	if feedback != "" {
		l.refuse(terminal, nodes.Errorf("judge_rejected", "this call was not run. %s", feedback))
		return "", nil
	}
	if err := l.runTogether(ctx, []*call{terminal}); err != nil || !terminal.succeeded {
		return "", err
	}
	if !bytes.Equal(terminal.args, l.candidate.Data) {
		// The judge saw other words than a person's edit. The edit's answer rendered before it was sent.
		answer, err = l.step.Answer(terminal.tool, terminal.args)
		l.candidate, l.verdict = &candidate{Text: answer, Data: terminal.args}, nil
	}
	return terminalTool, err
}

// review judges the candidate. If the judge rejects it, review spends a rewrite and returns the feedback.
func (l *loop) review(ctx context.Context) (feedback string, err error) {
	if l.Judge == nil {
		return "", nil
	}
	key, cause := string(graph.JSON(l.candidate)), "repeated"
	if l.verdict = l.rejected[key]; l.verdict == nil {
		if l.verdict, err = l.score(ctx); err != nil || l.verdict.Passed {
			return "", err
		}
		l.rejected[key], cause = l.verdict, "judge"
		l.learn()
	}
	unmet := l.verdict.unmet()
	feedback = "Your answer was rejected. It does not meet these criteria:\n- " + strings.Join(unmet, "\n- ") +
		"\nPut that right and answer again. Your tools are still available, if you need more facts."
	if cause == "repeated" {
		feedback = "You gave the same answer as before. " + feedback
	}
	return feedback, l.spendRewrite(cause, strings.Join(unmet, "; "), feedback)
}

// spendRewrite returns the stop if the limits allow no further candidate.
func (l *loop) spendRewrite(cause, why, feedback string) error {
	if l.counts.Rewrites >= l.MaxRetries {
		return nodes.Errorf(retriesExhausted, "no candidate was accepted, and max_retries (%d) allows no more rewrites. The last one: %s", l.MaxRetries, why)
	}
	if l.lastRound() {
		return l.spent()
	}
	l.counts.Rewrites++
	l.step.Emit(l.round, eventRewriting, rewriting{Rewrite: l.counts.Rewrites, Cause: cause, Feedback: feedback})
	return nil
}
