package runtime

import (
	"context"
	"errors"
	"fmt"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// Decide answers one of a run's pending questions. The first decision wins.
// A waiting run becomes queued; a caller that does not Serve must then Advance it.
func (e *Engine) Decide(ctx context.Context, runID string, d Decision, by string) error {
	s, err := e.replay(ctx, runID, false)
	if err != nil {
		return err
	}
	decided := nodes.Errorf("already_decided", "this has already been decided")
	q := s.state.question(d.ID)
	switch {
	case d.ID != cancelKey && s.answerTo(d.ID) >= 0:
		return decided
	case s.row.Stopped || Status(s.row.Status).Ended():
		return runEnded()
	case q == nil && s.state.askers[d.ID] != "":
		return nodes.Errorf("already_decided", "this is no longer asked: the part of the run that it was in has failed")
	case q == nil:
		return nodes.Errorf("invalid_decision", "the run has nothing pending with the id %.80q", d.ID)
	}
	if err := q.check(&d); err != nil {
		return err
	}
	world, err := e.worldOf(s.row.Script, s.given())
	if err != nil {
		return err
	}
	if q.ExpiresAt != nil && !world.Now().Before(*q.ExpiresAt) {
		return nodes.Errorf("already_decided", "this approval has expired, which counts as a rejection")
	}
	ctx = e.store.AuditedAs(ctx, store.AuditEntry{Actor: by, Action: "run.decided", Subject: runID, Detail: fmt.Sprintf("%s %s in %s", d.Decision, q.Node, s.row.Graph)})
	err = e.post(ctx, runID, d.ID, answer{Decision: d, By: by})
	if errors.Is(err, store.ErrConflict) {
		return decided
	}
	return err
}

// Cancel stops a run. No write begins after it returns, and the run ends once those
// in flight are recorded. Cancelling twice is the same as once.
func (e *Engine) Cancel(ctx context.Context, runID, by string) error {
	ctx = e.store.AuditedAs(ctx, store.AuditEntry{Actor: by, Action: "run.cancelled", Subject: runID})
	if err := e.post(ctx, runID, cancelKey, answer{By: by}); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}

func (e *Engine) post(ctx context.Context, runID, key string, message answer) error {
	err := e.store.Post(ctx, runID, key, graph.JSON(message), key == cancelKey)
	if errors.Is(err, store.ErrStopped) {
		return runEnded()
	}
	if err != nil {
		return orNotFound(err, runID)
	}
	e.posted(runID)
	e.tell(noticePosted, runID)
	return nil
}

// posted tells a run's holder and viewers in this process of a new message.
func (e *Engine) posted(runID string) {
	if x := e.holder(runID); x != nil {
		x.poke()
	}
	e.viewers.changed(runID)
}

func runEnded() error { return nodes.Errorf("run_ended", "the run has ended, or is stopping") }
