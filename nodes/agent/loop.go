package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
)

// loop is one execution of an agent. A resumed run builds it again, by replay.
type loop struct {
	*settings
	step  nodes.Step
	tools *catalogue

	// instructions and request are the author's, rendered. system adds what Tenon tells the model.
	instructions, request, system string
	messages                      []model.Message
	evidence                      []observation

	// round is the address of the current round.
	round string
	// candidate and verdict belong to the latest response, and never outlive it.
	candidate *candidate
	verdict   *verdict
	// rejected holds the judge's verdicts against candidates, by their JSON.
	rejected map[string]*verdict

	counts counts
	usage  *model.Usage
	worked time.Duration
}

// A stop is an end of the loop that is not an answer.
type stop struct {
	reason, message string
}

func (s *stop) Error() string { return s.message }

func stopf(reason, format string, args ...any) error {
	return &stop{reason, fmt.Sprintf(format, args...)}
}

func newLoop(ctx context.Context, s *settings, step nodes.Step) (*loop, error) {
	l := &loop{settings: s, step: step, rejected: map[string]*verdict{}, usage: &model.Usage{}}
	tools, err := step.Tools(ctx)
	if err != nil {
		return nil, err
	}
	if l.tools, err = newCatalogue(tools, s.DiscoveryFirst); err != nil {
		return nil, err
	}
	if l.instructions, err = s.System.Render(step.Env()); err != nil {
		return nil, err
	}
	if l.request, err = s.Prompt.Render(step.Env()); err != nil {
		return nil, err
	}
	l.system = l.systemPrompt()
	l.messages = []model.Message{{Role: model.RoleUser, Text: l.request}}
	return l, nil
}

func (l *loop) run(ctx context.Context) (nodes.Result, error) {
	for {
		reason, err := l.turn(ctx)
		if stopped, ok := errors.AsType[*stop](err); ok {
			return nodes.Result{}, &nodes.Error{
				Code: stopped.reason, Message: stopped.message, Details: graph.JSON(details{l.candidate, l.standing(stopped.reason)}),
			}
		}
		if err != nil {
			return nodes.Result{}, err
		}
		if reason != "" {
			return nodes.Result{Value: result{*l.candidate, l.standing(reason)}}, nil
		}
	}
}

func (l *loop) standing(reason string) standing {
	return standing{StopReason: reason, Verdict: l.verdict, Counts: l.counts, Usage: l.usage}
}

// turn plays one round. It returns a stop reason if the round gave the answer.
func (l *loop) turn(ctx context.Context) (reason string, err error) {
	if l.lastRound() {
		return "", l.spent()
	}
	l.round = fmt.Sprint("round/", l.counts.Iterations+1)
	request := model.Request{
		System: l.system, Messages: l.messages, Tools: l.tools.definitions(),
		Temperature: l.Temperature, MaxOutputTokens: l.MaxOutputTokens,
	}
	if len(request.Tools) == 0 { // A server that is held to a schema can no longer call a tool.
		request.OutputSchema = l.OutputSchema.JSON()
	}
	response, err := l.generate(ctx, l.round+"/model", nodes.ActModel, l.Model, request)
	if err != nil {
		return "", err
	}
	l.counts.Iterations++
	l.candidate, l.verdict = nil, nil
	l.messages = append(l.messages, model.Message{Role: model.RoleAssistant, Text: response.Text, Calls: response.Calls, Replay: response.Replay})

	calls := l.readCalls(response.Calls)
	terminal := firstTerminal(calls)
	switch decide(facts{finish: response.Finish, calls: len(calls) > 0, terminal: terminal != nil, last: l.lastRound()}) {
	case stopTruncated:
		return "", l.refuseAll(calls, stopf(truncated, "the response was cut off at a token limit; raise max_output_tokens, or ask for less"))
	case stopRefused:
		return "", l.refuseAll(calls, stopf(refused, "the model refused the request"))
	case stopSpent:
		return "", l.refuseAll(calls, l.spent())
	case judgeText:
		return l.considerText(ctx, response.Text)
	case runTerminal:
		if err = l.runCalls(ctx, calls); err == nil {
			reason, err = l.considerTerminal(ctx, terminal, calls)
		}
	case runCalls:
		err = l.runCalls(ctx, calls)
	}
	for _, c := range calls {
		l.messages = append(l.messages, model.Message{Role: model.RoleTool, CallID: c.ID, Text: c.reply})
	}
	return reason, err
}

func (l *loop) lastRound() bool { return l.counts.Iterations >= l.MaxIterations }

func (l *loop) spent() error {
	return stopf(maxIterations, "the model gave no accepted answer in %d responses (max_iterations)", l.MaxIterations)
}

// generate makes one call for the agent or its judge, and charges its cost to the loop.
func (l *loop) generate(ctx context.Context, address string, act nodes.Act, name modelName, request model.Request) (model.Response, error) {
	if err := l.checkTime(nil); err != nil {
		return model.Response{}, err
	}
	ctx, cancel := l.withinTime(ctx)
	defer cancel()
	call := nodes.ModelCall{Act: act, Request: request, Retries: l.ProviderRetries}
	call.Connection, call.Request.Model = name.split()
	generated, err := l.step.Generate(ctx, address, call)
	l.counts.ProviderRetries += generated.Retries
	l.worked += generated.Took

	if failure, ok := errors.AsType[*model.Error](err); ok {
		message := fmt.Sprintf("%s: %s", name, failure.Message)
		if generated.Retries > 0 {
			message += fmt.Sprintf(" (after %d attempts)", generated.Retries+1)
		}
		if act == nodes.ActJudge {
			return model.Response{}, stopf(judgeError, "the judge could not be asked: %s", message)
		}
		return model.Response{}, stopf(providerError, "%s", message)
	}
	if err != nil {
		return model.Response{}, l.checkTime(err)
	}
	l.usage = l.usage.Plus(generated.Usage)
	return generated.Response, nil
}

func (l *loop) withinTime(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(l.Timeout)-l.worked)
}

// checkTime turns a passed deadline into a stop. Given no error, it asks whether any time is left.
func (l *loop) checkTime(err error) error {
	if errors.Is(err, context.DeadlineExceeded) || err == nil && l.worked >= time.Duration(l.Timeout) {
		return stopf(timeout, "the agent had no answer after %s of work (timeout)", l.Timeout)
	}
	return err
}
