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
	for attempt := 1; ; attempt++ {
		at := attemptAt(s.at(address), attempt)
		end, ok := s.findAny(at, string(call.Act)+callResponded, string(call.Act)+callRetried, string(call.Act)+callFailed)
		if !ok {
			if err := s.sleepUntil(ctx, resumeAt); err != nil {
				return generated, err
			}
			if end, err = s.attemptModel(ctx, at, attempt, call); err != nil {
				return generated, err
			}
		}
		if strings.HasSuffix(end.Type, callResponded) {
			response := dataOf[modelResponse](end)
			generated.Response, generated.Took = response.Response, generated.Took+response.Took.duration()
			return generated, nil
		}
		failure := dataOf[modelFailure](end)
		generated.Took += (failure.Took + failure.Wait).duration()
		if strings.HasSuffix(end.Type, callFailed) {
			return generated, &model.Error{Kind: failure.Kind, Status: failure.Status, Message: failure.Message}
		}
		generated.Retries++
		resumeAt = end.At.Add(failure.Wait.duration())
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

// attemptModel makes one attempt, and returns the event that it ended in.
func (s *step) attemptModel(ctx context.Context, at string, attempt int, call nodes.ModelCall) (Event, error) {
	world := s.x.world
	conn, err := world.Connection(context.WithoutCancel(ctx), call.Connection, nodes.ForModel)
	if err != nil {
		return Event{}, err
	}
	began, streamed := world.Now(), false
	response, err := world.Model(ctx, s.x.site(s.node.ID, call.Act), conn, call.Request, func(text string) {
		if call.Act == nodes.ActModel {
			streamed = true
			s.show(eventTextDelta, at, text)
		}
	})
	took := inMillis(world.Now().Sub(began))
	if err == nil && response.Finish == model.Complete && len(response.Calls) == 0 && strings.TrimSpace(response.Text) == "" {
		err = &model.Error{Kind: model.Empty, Message: "the response was empty"}
	}
	if err == nil {
		name := call.Connection + "/" + call.Request.Model
		return s.record(string(call.Act)+callResponded, at, modelResponse{Response: response, Model: name, Took: took}), s.flush()
	}

	if streamed {
		s.show(eventTextWithdrawn, at, "")
	}
	if halted := s.halted(ctx); halted != nil {
		return Event{}, halted
	}
	cause, ok := errors.AsType[*model.Error](err)
	if !ok {
		return Event{}, err
	}
	failure := modelFailure{Kind: cause.Kind, Status: cause.Status, Message: cause.Message, Attempt: attempt, Took: took, Usage: response.Usage}
	if !cause.Recoverable() || attempt > call.Retries {
		return s.record(string(call.Act)+callFailed, at, failure), nil
	}
	wait := backoff(modelBackoff[cause.Kind], attempt, cause.RetryAfter)
	if deadline, ok := ctx.Deadline(); ok && cause.RetryAfter > time.Until(deadline) {
		failure.Message += fmt.Sprintf("; it asked for a wait of %s, which is past the agent's timeout", wait)
		return s.record(string(call.Act)+callFailed, at, failure), nil
	}
	failure.Wait = inMillis(wait)
	return s.record(string(call.Act)+callRetried, at, failure), nil
}

// show sends viewers a provisional event.
func (s *step) show(eventType, at, text string) {
	s.x.engine.viewers.show(s.x.row.ID, func() Event { return newEvent(eventType, s.node.ID, at, s.x.world.Now(), textDelta{text}) })
}
