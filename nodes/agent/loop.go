package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	gate  *gate
	// model and recovery are the settings', until the fallback takes over.
	model    nodes.ModelName
	recovery nodes.Recovery

	// instructions and request are the author's, rendered and screened. system adds what Tenon tells the model.
	instructions, request, system string
	attached                      attachments
	transcript                    transcript
	// evidence holds the calls that reached a tool or a person, for the judge.
	evidence []*call

	// round is the address of the current round.
	round string
	// candidate and verdict belong to the latest response, and never outlive it.
	candidate *candidate
	verdict   *verdict
	// rejected holds the judge's verdicts against candidates, by their JSON.
	rejected map[string]*verdict

	counts counts
	worked time.Duration
}

// open readies the first request.
func (l *loop) open(ctx context.Context) error {
	if l.Budget != nil {
		l.step.Limit(*l.Budget)
	}
	start := emit(l.step, l.round, eventStarted, started{
		ContextTokens: l.contextOf(ctx, l.Model),
		Limits:        limits{ProviderRetries: l.ProviderRetries, MaxIterations: l.MaxIterations, MaxRetries: l.MaxRetries},
	})
	l.transcript.room = start.room(l.MaxOutputTokens)
	tools, err := l.step.Tools(ctx)
	if err != nil {
		return err
	}
	if l.tools, err = newCatalogue(tools, l.DiscoveryFirst, l.Memory != nil && l.Memory.Notes); err != nil {
		return err
	}
	if l.instructions, err = l.System.Render(l.step.Env()); err != nil {
		return err
	}
	if l.request, err = l.Prompt.Render(l.step.Env()); err != nil {
		return err
	}
	if l.attached, err = l.readAttachments(ctx, start.ContextTokens); err != nil {
		return err
	}
	if err := l.guard(beforeModel, l.round, nil, append([]*string{&l.instructions, &l.request}, l.attached.screened()...)...); err != nil {
		return err
	}
	recalled, err := l.recall(ctx)
	if err != nil {
		return err
	}
	l.system = l.systemPrompt(recalled)
	l.transcript.add(l.attached.message(l.request))
	l.say("request", nodes.Speech{Role: string(model.RoleUser), Text: l.request + l.attached.note()})
	return nil
}

// close makes the node's result, or gives a stop the details that an error branch needs.
func (l *loop) close(reason string, err error) (nodes.Result, error) {
	stands := standing{StopReason: reason, Verdict: l.verdict, Counts: l.counts, Usage: l.step.Usage()}
	if err == nil {
		l.say("answer", nodes.Speech{Role: string(model.RoleAssistant), Text: l.candidate.Text})
		return nodes.Result{Value: result{*l.candidate, stands}, Worked: l.worked}, nil
	}
	if stop := asStop(err); stop != nil {
		stands.StopReason = stop.Code
		err = &nodes.Error{Code: stop.Code, Message: stop.Message, Details: graph.JSON(details{l.maskCandidate(), stands})}
	}
	return nodes.Result{Worked: l.worked}, err
}

// turn plays one round. It returns a stop reason if the round gave the answer.
func (l *loop) turn(ctx context.Context) (reason string, err error) {
	if l.lastRound() {
		return "", l.spent()
	}
	l.round = fmt.Sprint("round/", l.counts.Iterations+1)
	if l.counts.Iterations > 0 {
		if err := l.guard(beforeModel, l.round, nil, l.transcript.unsent()...); err != nil {
			return "", err
		}
	}
	response, err := l.respond(ctx)
	if err != nil {
		return "", err
	}
	l.counts.Iterations++
	l.candidate, l.verdict = nil, nil
	if response.Finish == withheld {
		return "", l.blocked(afterModel, l.round, response.Text)
	}
	l.transcript.add(model.Message{Role: model.RoleAssistant, Text: response.Text, Calls: response.Calls, Replay: response.Replay})

	calls := l.readCalls(response.Calls)
	if reason, err = l.act(ctx, response, calls); err != nil {
		return "", l.refuseRest(calls, err)
	}
	if reason == terminalTool { // Nothing fails an agent after its terminal delivery.
		return reason, nil
	}
	if err := l.endRound(calls, reason == answered); err != nil {
		return "", err
	}
	for _, c := range calls {
		l.transcript.add(model.Message{Role: model.RoleTool, CallID: c.ID, Text: c.reply, IsError: !c.succeeded, Promotes: c.promotes})
	}
	return reason, nil
}

func (l *loop) act(ctx context.Context, response model.Response, calls []*call) (reason string, err error) {
	terminal := firstTerminal(calls)
	switch decide(facts{finish: response.Finish, calls: len(calls) > 0, terminal: terminal != nil, last: l.lastRound()}) {
	case stopTruncated:
		return "", nodes.Errorf(truncated, "the response was cut off by max_output_tokens or by the model's own limits; allow more, or ask for less")
	case stopRefused:
		return "", nodes.Errorf(refused, "the model refused the request")
	case stopSpent:
		return "", l.spent()
	case judgeText:
		return l.considerText(ctx, response.Text)
	case runTerminal:
		if err := l.runCalls(ctx, calls); err != nil {
			return "", err
		}
		return l.considerTerminal(ctx, terminal, calls)
	}
	return "", l.runCalls(ctx, calls)
}

func (l *loop) lastRound() bool { return l.counts.Iterations >= l.MaxIterations }

func (l *loop) spent() error {
	return nodes.Errorf(maxIterations, "the model gave no accepted answer in %d responses (max_iterations)", l.MaxIterations)
}

// respond gets this round's response. If the provider says that the request is too long, it makes more room and asks again.
func (l *loop) respond(ctx context.Context) (model.Response, error) {
	address := l.round + "/model"
	l.fit(address)
	for squeeze := 1; ; squeeze++ {
		call := nodes.ModelCall{Act: nodes.ActModel, Request: l.compose(), Screen: l.responseScreen(), Public: l.Stream}
		response, err := l.generate(ctx, address, call)
		if failure, ok := errors.AsType[*model.Error](err); !ok || failure.Kind != model.TooLong {
			return response, err
		}
		address, l.transcript.room = fmt.Sprint(l.round, "/shorter/", squeeze), nodes.RequestSize(call.Request)*3/4
		if !l.fit(address) {
			return response, err
		}
	}
}

func (l *loop) compose() model.Request {
	request := model.Request{
		System: l.system, Messages: slices.Concat(slices.Concat(l.transcript.earlier...), l.transcript.messages),
		Tools: l.tools.definitions(), Deferred: l.tools.deferred,
		Temperature: l.Temperature, MaxOutputTokens: l.MaxOutputTokens,
	}
	if len(request.Tools) == 0 { // A server that is held to a schema can no longer call a tool.
		request.OutputSchema = l.OutputSchema.JSON()
	}
	return request
}

// generate makes one call for the agent or its judge, and charges its cost to the loop. A call with no Model goes to the agent's.
func (l *loop) generate(ctx context.Context, address string, call nodes.ModelCall) (model.Response, error) {
	if err := l.checkTime(nil); err != nil {
		return model.Response{}, err
	}
	ctx, cancel := l.withinTime(ctx)
	defer cancel()
	if call.ProviderRetries = l.ProviderRetries; call.Model == "" {
		call.Model, call.Recovery = l.model, l.recovery
	}
	generated, err := l.step.Generate(ctx, address, call)
	l.counts.ProviderRetries += generated.Retries
	l.worked += generated.Took
	if generated.FellBack { // It keeps the rest of the run, which spares each round the same wait.
		l.model, l.recovery.Fallback = l.Fallback, ""
	}
	if err != nil {
		return model.Response{}, l.checkTime(err)
	}
	return generated.Response, nil
}

func (l *loop) withinTime(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(l.Timeout)-l.worked)
}

// checkTime turns a passed deadline into a stop. Given no error, it asks whether any time is left.
func (l *loop) checkTime(err error) error {
	if errors.Is(err, context.DeadlineExceeded) || err == nil && l.worked >= time.Duration(l.Timeout) {
		return nodes.Errorf(timeout, "the agent had no answer within its time (timeout is %s)", l.Timeout)
	}
	return err
}
