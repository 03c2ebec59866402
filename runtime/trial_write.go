package runtime

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"tenon/nodes"
)

// previewed is the data of effect.previewed: what would have been sent, and the receipt that was made up for it.
type previewed struct {
	intent
	outcome
}

func (p *performance) previews() bool { return p.writes() && p.x.trial.previews() }

// done is the status of a write of this run that went well. The rules of ownership go by it, so a preview takes a real run's course.
func (x *execution) done() EffectStatus {
	if x.trial.previews() {
		return EffectPreviewed
	}
	return EffectDelivered
}

// preview stands in for write. With nothing sent, no intent need be committed, and a crash leaves no doubt.
func (p *performance) preview(ctx context.Context) (json.RawMessage, error) {
	at := attemptAt(p.id, 1)
	if e, ok := p.x.journal.find(at, EffectPreviewed.event()); ok {
		return dataOf[outcome](e).Receipt, nil
	}
	if err := p.halted(ctx); err != nil {
		return nil, err
	}
	data := previewed{intent: p.intent()}
	attempt := p.attempt(nodes.ActWrite, data.Request, nodes.MadeUp(p.policy.Connection, p.policy.Purpose))
	attempt.World, attempt.Key = nowhere{now: p.x.world.Now(), purpose: p.policy.Purpose}, data.Key
	if data.outcome, _ = p.send(context.WithoutCancel(ctx), attempt); data.Error != nil {
		return nil, data.err()
	}
	p.record(EffectPreviewed.event(), at, data)
	return data.Receipt, nil
}

// nowhere accepts every write, so that an action makes a receipt of the shape that a real one has.
type nowhere struct {
	// World is nil: whatever else an action asked for would fail, and could not reach the outside.
	nodes.World
	now     time.Time
	purpose nodes.Purpose
}

func (w nowhere) Now() time.Time { return w.now }

func (w nowhere) HTTP(_ nodes.Site, req *http.Request) (*http.Response, error) {
	return nodes.MadeUpReply(req, http.StatusOK, nodes.SuccessBody(req, w.purpose, w.now)), nil
}

func (w nowhere) Errand(context.Context, nodes.Site, nodes.Errand) (json.RawMessage, error) {
	return nodes.SuccessAnswer(w.purpose), nil
}
