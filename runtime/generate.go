package runtime

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tenon/nodes"
	"tenon/nodes/model"
)

// Generate journals each attempt's end, so a replay counts the same retries and makes no call twice.
func (s *step) Generate(ctx context.Context, address string, call nodes.ModelCall) (generated nodes.Generated, err error) {
	var resumeAt time.Time
	act := string(call.Act)
	// attempt counts all of them, and tries those on the current model.
	for attempt, tries := 1, 1; ; attempt, tries = attempt+1, tries+1 {
		at := attemptAt(s.at(address), attempt)
		end, ok := s.findAny(at, act+callResponded, act+callRetried, act+callFailed)
		if !ok {
			if err := s.sleepUntil(ctx, resumeAt); err != nil {
				return generated, err
			}
			if end, err = s.attemptModel(ctx, at, tries, call); err != nil {
				return generated, err
			}
		}
		if end.Type == act+callResponded {
			response := dataOf[modelResponse](end)
			generated.Response, generated.Took = response.Response, generated.Took+s.x.spent(end, response.Took)
			return generated, nil
		}
		failure := dataOf[modelFailure](end)
		generated.Took += s.x.spent(end, failure.Took+failure.Wait)
		cause := &model.Error{Kind: failure.Kind, Status: failure.Status, Message: fmt.Sprintf("%s: %s", call.Model, failure.Message)}
		switch {
		case end.Type == act+callRetried:
			generated.Retries++
			resumeAt = end.At.Add(failure.Wait.duration())
		case call.Fallback != "" && (cause.Recoverable() || cause.Kind == model.NoQuota):
			s.record(act+callFallback, at, fallback{From: call.Model, To: call.Fallback})
			call.Model, call.Fallback, generated.FellBack, tries = call.Fallback, "", true, 0
		default:
			if tries > 1 {
				cause.Message += fmt.Sprintf(" (after %d attempts)", tries)
			}
			return generated, cause
		}
	}
}

func (s *step) findAny(step string, eventTypes ...string) (Event, bool) {
	for _, eventType := range eventTypes {
		if e, ok := s.x.journal.find(step, eventType); ok {
			return e, true
		}
	}
	return Event{}, false
}

func (s *step) Facts(ctx context.Context, name nodes.ModelName) model.Facts {
	return factsIn(context.WithoutCancel(ctx), s.x.world, name)
}

func factsIn(ctx context.Context, world nodes.World, name nodes.ModelName) model.Facts {
	connection, modelName := name.Split()
	conn, err := world.Connection(ctx, connection, nodes.ForModel)
	if err != nil { // The first call to it will say why.
		return model.Facts{}
	}
	return world.Facts(conn, modelName)
}

// attemptModel makes one attempt, and returns the event that it ended in.
func (s *step) attemptModel(ctx context.Context, at string, tries int, call nodes.ModelCall) (Event, error) {
	world, request := s.x.world, call.Request
	connection, name := call.Model.Split()
	conn, err := world.Connection(context.WithoutCancel(ctx), connection, nodes.ForModel)
	if err != nil {
		return Event{}, err
	}
	price := world.Facts(conn, name).Price
	if err := s.checkBudgets(call.Model, price); err != nil {
		return Event{}, err
	}

	request.Model = name
	if request, err = s.attach(ctx, request); err != nil {
		return Event{}, err
	}
	public, held := s.audience(call)
	streamed := &passage{viewers: &s.x.engine.viewers, runID: s.x.row.ID, node: s.path, step: at, epoch: s.x.row.Epoch, public: public && !held, now: world.Now}
	began := world.Now()
	tracked, reached := trackPhase(ctx)
	response, err := world.Model(tracked, s.x.site(s.path, call.Act), conn, request, func(text string) {
		if call.Act == nodes.ActModel && call.Screen == nil {
			streamed.add(text)
		}
	})
	took := inMillis(world.Now().Sub(began))
	response.Usage = priced(response.Usage, price)
	if err == nil && response.Finish == model.Complete && len(response.Calls) == 0 && strings.TrimSpace(response.Text) == "" {
		err = &model.Error{Kind: model.Empty, Message: "the response was empty"}
	}
	if streamed.end(err == nil); err == nil {
		done := modelResponse{Response: response, Model: call.Model, Took: took, Public: public, Held: held}
		if response.Usage == nil {
			done.Estimate = priced(estimate(request, response), price)
		}
		if call.Screen != nil {
			done.Response = call.Screen(response)
		}
		return s.record(string(call.Act)+callResponded, at, done), s.flush()
	}

	if halted := s.halted(ctx); halted != nil {
		return Event{}, s.abandon(at, halted, outcome{Phase: reached(), Took: took})
	}
	cause, ok := errors.AsType[*model.Error](err)
	if !ok {
		return Event{}, err
	}
	failure := modelFailure{
		Model: call.Model, Kind: cause.Kind, Status: cause.Status, Phase: reached(), Message: cause.Message,
		Attempt: tries, Took: took, Usage: response.Usage,
	}
	ending := callFailed
	switch deadline, limited := ctx.Deadline(); {
	case !cause.Recoverable() || tries > call.ProviderRetries:
	case limited && cause.RetryAfter > time.Until(deadline):
		failure.Message += fmt.Sprintf("; it asked for a wait of %s, which is past the node's timeout", cause.RetryAfter)
	default:
		ending, failure.Wait = callRetried, inMillis(backoff(modelBackoff[cause.Kind], tries, cause.RetryAfter))
	}
	return s.record(string(call.Act)+ending, at, failure), nil
}

// audience says whether the node's answer is for the run's end user, and whether they must wait for it, as a guard has yet to pass it.
// What a tool says is for the model that called it.
func (s *step) audience(call nodes.ModelCall) (public, held bool) {
	if !call.Public || s.chooser() != nil {
		return false, false
	}
	return true, call.Screen != nil || s.node.Shape.Screens
}
