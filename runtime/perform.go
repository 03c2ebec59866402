package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"tenon/nodes"
)

// A performance is one action on its way from Prepare to Send.
type performance struct {
	*step
	// id is the action's full address.
	id      string
	action  nodes.Action
	policy  nodes.Policy
	request nodes.Request
	// connection is looked up once, so the revision that was approved is the one
	// that sends. It is not looked up at all if the journal has the answer.
	connection func() (nodes.Connection, error)
	// unauthorized says that an attempt has had a 401 for a token that can be renewed.
	unauthorized bool
}

func (s *step) Perform(ctx context.Context, address string, action nodes.Action) (json.RawMessage, error) {
	p := &performance{step: s, id: s.at(address), action: action, policy: action.Policy()}
	p.connection = sync.OnceValues(func() (nodes.Connection, error) {
		if p.policy.Connection == "" {
			return nodes.Connection{}, nil
		}
		if p.previews() {
			return nodes.MadeUp(p.policy.Connection, p.policy.Purpose), nil
		}
		conn, err := s.x.world.Connection(context.WithoutCancel(ctx), p.policy.Connection, p.policy.Purpose)
		if err != nil {
			return conn, fatal{nodes.AsError(err)}
		}
		return conn, nil
	})
	if receipt, superseded := p.supersede(); superseded {
		return receipt, nil
	}
	var err error
	if p.request, err = action.Prepare(s.Env()); err != nil {
		return nil, err
	}
	if p.chosenOnce() {
		// Parallel branches can call one agent. Its writes take turns, so that each sees what became of the last.
		turn, _ := s.writing.LoadOrStore(s.caller.node, new(sync.Mutex))
		turn.(*sync.Mutex).Lock()
		defer turn.(*sync.Mutex).Unlock()
	}
	if err := p.clear(); err != nil {
		return nil, err
	}
	if p.previews() {
		return p.preview(ctx)
	}
	if p.writes() {
		return p.write(ctx)
	}
	return p.read(ctx)
}

func (p *performance) writes() bool { return p.policy.Write != nil }

// chosenOnce reports whether this is a write that a model chose, and may not send twice.
func (p *performance) chosenOnce() bool { return p.writes() && p.caller != nil && !p.policy.Repeatable }

// read tries until there is a reply or a lasting failure. An attempt that a crash cut short is simply made again.
func (p *performance) read(ctx context.Context) (json.RawMessage, error) {
	var resumeAt time.Time
	for attempt := 1; ; attempt++ {
		at := attemptAt(p.id, attempt)
		end, ok := p.findAny(at, eventReadFinished, eventReadRetried)
		if !ok {
			if err := p.sleepUntil(ctx, resumeAt); err != nil {
				return nil, err
			}
			conn, err := p.connection()
			if err != nil {
				return nil, err
			}
			result, failure := p.send(ctx, p.attempt(nodes.ActRead, p.request.Payload, conn))
			if failure.Cause == errUnanswered {
				return nil, nodes.ErrSuspended
			}
			if halted := p.halted(ctx); result.Error != nil && halted != nil {
				return nil, p.abandon(at, halted, result)
			}
			eventType := eventReadFinished
			if failure.Transient && p.retry(&result, attempt, failure.RetryAfter) {
				eventType = eventReadRetried
			}
			end = p.record(eventType, at, result)
		}
		result := dataOf[outcome](end)
		if result.Wait == nil {
			return result.Receipt, result.err()
		}
		resumeAt = end.At.Add(result.Wait.duration())
	}
}

func (p *performance) attempt(act nodes.Act, payload json.RawMessage, conn nodes.Connection) nodes.Attempt {
	return nodes.Attempt{World: p.x.world, Site: p.x.site(p.path, act), Payload: payload, Connection: conn, Files: runFiles{p.x}, Keep: p.x.kept.get}
}

// errUnanswered is the cause of a read's failure if its World has suspended it. It is never journalled.
var errUnanswered = nodes.AsError(nodes.ErrSuspended)

// send makes one attempt. The failure is zero after a success.
func (p *performance) send(ctx context.Context, attempt nodes.Attempt) (outcome, nodes.Failure) {
	began := p.x.world.Now()
	ctx, reached := trackPhase(ctx)
	receipt, err := p.action.Send(ctx, attempt)
	result := outcome{Receipt: receipt, Took: inMillis(p.x.world.Now().Sub(began))}
	if err == nil {
		return result, nodes.Failure{}
	}
	if errors.Is(err, nodes.ErrSuspended) && !p.writes() {
		return result, nodes.Failure{Cause: errUnanswered}
	}
	failure, ok := errors.AsType[*nodes.Failure](err)
	if !ok {
		failure = &nodes.Failure{Cause: nodes.AsError(err), Refused: true}
	}
	if failure.Status == http.StatusUnauthorized && failure.Refused && attempt.Connection.Tokens != nil && !p.unauthorized {
		p.unauthorized, failure.Transient = true, true // The next attempt has a fresh token. A second 401 is not the token's fault.
	}
	result.Error, result.Fatal = failure.Cause, !ok
	result.Status, result.Phase, result.Transient = failure.Status, reached(), failure.Transient
	return result, *failure
}

// retry gives an outcome its wait, if the action has a retry left and the wait is bearable.
func (p *performance) retry(result *outcome, attempt int, asked time.Duration) bool {
	if attempt > p.policy.Retries || asked > maxRetryAfter {
		return false
	}
	result.Wait = new(inMillis(backoff(actionBackoff, attempt, asked)))
	return true
}

func (o outcome) err() error {
	switch {
	case o.Error == nil:
		return nil
	case o.Fatal:
		return fatal{o.Error}
	}
	return o.Error
}
