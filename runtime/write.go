package runtime

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"tenon/nodes"
	"tenon/store"
)

// write is the one way that a side effect leaves Tenon. It commits an intent before
// each attempt and the outcome after it. On a replay it walks the recorded attempts.
func (p *performance) write(ctx context.Context) (json.RawMessage, error) {
	var resumeAt time.Time
	for attempt, doubt := 1, false; ; attempt++ {
		at := attemptAt(p.id, attempt)
		end, ok := p.findAny(at, EffectDelivered.event(), EffectFailed.event(), EffectInDoubt.event())
		if !ok {
			var err error
			if end, err = p.attemptWrite(ctx, attempt, doubt, resumeAt); err != nil {
				return nil, err
			}
		}
		result := dataOf[outcome](end)
		switch doubt = end.Type == EffectInDoubt.event(); {
		case result.Wait != nil:
			resumeAt = end.At.Add(result.Wait.duration())
		case !doubt:
			return result.Receipt, result.err()
		default:
			if receipt, err := p.settleDoubt(at, result.Error); receipt != nil || err != nil {
				return receipt, err
			}
		}
	}
}

// attemptWrite returns the event that one attempt ended in. doubt says that an earlier one may have arrived.
func (p *performance) attemptWrite(ctx context.Context, attempt int, doubt bool, resumeAt time.Time) (Event, error) {
	at := attemptAt(p.id, attempt)
	if cause := p.restoredDoubt(attempt); cause != nil {
		return p.doubtRestored(at, cause)
	}
	// An intent with no outcome is a crash, and what became of the request is unknown.
	result, failure := outcome{Error: interrupted()}, nodes.Failure{}
	if _, begun := p.x.journal.find(at, EffectIntended.event()); !begun {
		if attempt > 1 { // A node's deadline may keep a write from beginning, but not from being settled.
			ctx = p.x.ctx
		}
		if err := p.sleepUntil(ctx, resumeAt); err != nil {
			return Event{}, err
		}
		send, err := p.intend(at)
		if err != nil {
			return Event{}, err
		}
		// Once begun, a write is seen through, so that the ledger learns what became of it.
		result, failure = p.send(context.WithoutCancel(ctx), send)
	}
	status, again := classify(result.Error == nil, failure, doubt, p.policy.Idempotent)
	if again {
		p.retry(&result, attempt, failure.RetryAfter)
	}
	return p.record(status.event(), at, result), p.flush()
}

// classify gives an attempt its status, and says whether another is safe and might help.
// Only success ends a doubt: a refusal now says nothing of the attempt before.
func classify(accepted bool, failure nodes.Failure, doubt, idempotent bool) (status EffectStatus, again bool) {
	switch {
	case accepted:
		return EffectDelivered, false
	case failure.Refused && !doubt:
		return EffectFailed, failure.Transient
	}
	return EffectInDoubt, idempotent
}

// intend commits the intent. The store refuses it if the run was stopped or lost, and then nothing is sent.
func (p *performance) intend(at string) (nodes.Attempt, error) {
	conn, err := p.connection()
	if err != nil {
		return nodes.Attempt{}, err
	}
	payload, data := p.request.Payload, p.intent()
	if first, ok := p.entry(); ok {
		payload, data.Request = first.request, nil
		data.Destination, data.Key, data.Digest = first.Destination, first.Key, first.digest
	}
	if p.x.journal.commit(store.Commit{Intent: true}, newEvent(EffectIntended.event(), p.path, at, p.x.world.Now(), data)) != nil {
		return nodes.Attempt{}, nodes.ErrSuspended
	}
	attempt := p.attempt(nodes.ActWrite, payload, conn)
	attempt.Key = data.Key
	return attempt, nil
}

func (p *performance) intent() intent {
	data := intent{
		Channel: p.policy.Write.Channel(), Owner: p.path, Calls: p.graphCalls(),
		Destination: p.request.Destination, Key: p.key(), Digest: p.digest(), Request: p.request.Payload,
	}
	if agent := p.chooser(); agent != nil {
		data.Agent = agent.identity()
	}
	return data
}

// key is the write's Idempotency-Key. One that an earlier run of the chain left in doubt keeps its key, so that a receiver can know it again.
func (p *performance) key() string {
	for _, earlier := range p.earlier() {
		if earlier.Status == EffectInDoubt && earlier.Step == p.id && earlier.Digest == p.digest() {
			return earlier.Key
		}
	}
	return p.x.name(p.id)
}

// earlier lists the writes of the run's chain that this one could repeat.
func (p *performance) earlier() (effects []EarlierEffect) {
	p.x.journal.read(func(s *state) {
		if s.started.Handoff != nil && p.writes() {
			effects = s.started.Handoff.Earlier
		}
	})
	return effects
}

// digest names the request by its bytes and by whom it is sent as.
func (p *performance) digest() string { return digest(p.policy.Connection, string(p.request.Payload)) }

// entry returns this write's place in the ledger, once it has begun.
func (p *performance) entry() (write entry, begun bool) {
	p.x.journal.read(func(s *state) {
		if found := s.ledger.byAddress[p.id]; found != nil {
			write, begun = *found, true
		}
	})
	return write, begun
}

// settleDoubt returns a receipt if a person says that it was delivered, and nothing if it is to be sent again.
func (p *performance) settleDoubt(at string, cause *nodes.Error) (json.RawMessage, error) {
	unknown := fmt.Sprintf("it is not known whether this arrived (%s)", cause.Message)
	failure := fatal{&nodes.Error{Code: "in_doubt", Message: unknown, Details: cause.Details}}
	if p.policy.FailsOnDoubt() {
		return nil, failure
	}
	write, _ := p.entry()
	_, given, err := p.ask(at+"/doubt", question{Pending: Pending{
		Kind: PendingInDoubt, Preview: write.request,
		Reason: "Check the receiver: " + unknown + ". It may still arrive late, so resend can deliver it twice.",
	}})
	switch {
	case err != nil:
		return nil, err
	case given.Decision.Decision == Resend:
		return nil, nil
	case given.Decision.Decision == MarkDelivered:
		receipt := json.RawMessage("{}")
		p.record(EffectDelivered.event(), at, outcome{Receipt: receipt, By: given.By})
		return receipt, nil
	}
	return nil, failure
}

func interrupted() *nodes.Error {
	return nodes.Errorf("interrupted", "the worker stopped after it began to send, and before it recorded a reply")
}
