package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// cancelKey is a cancel's key in the inbox. A decision's is its question's id.
const cancelKey = "cancel"

// An execution is one spell of holding a run: from its claim until it ends, waits or is handed back.
type execution struct {
	engine  *Engine
	row     store.Run
	plan    *graph.Plan
	world   nodes.World
	journal *journal
	// id is the run's, as its nodes know it.
	id string

	// ctx ends when nothing new may start: on a stop, a shutdown, or the loss of the run.
	ctx       context.Context
	interrupt context.CancelFunc
	// poked says that the inbox may hold something new, or that something has come due.
	poked     chan struct{}
	inboxRead int

	// alarm pokes when a wait or an approval may have come due.
	alarm *time.Timer
	// naps holds the addresses of a rehearsal's short waits.
	naps []string

	trigger func() (any, error)
	kept    kept

	// trial is nil in a real run. trialState is held through each use of a trial's state.
	trial      *TrialRequest
	trialState sync.Mutex

	// stopping is held through a stop, which any of the run's goroutines may make.
	stopping sync.Mutex

	turnsMu sync.Mutex
	turns   map[nodes.Site]int
}

func (e *Engine) newExecution(ctx context.Context, row store.Run, s *state, world nodes.World) *execution {
	x := &execution{engine: e, row: row, id: row.ID, world: world, trial: s.started.Trial, poked: make(chan struct{}, 1)}
	x.ctx, x.interrupt = context.WithCancel(ctx)
	x.journal = &journal{
		store: e.store, runID: row.ID, epoch: row.Epoch, stored: s.applied, state: s,
		changed: func() { e.viewers.changed(row.ID) }, onLoss: x.interrupt, persist: e.persist, committed: x.committed,
	}
	if rehearsal, ok := world.(Rehearsal); ok {
		x.id, x.journal.rehearsal = rehearsal.Alias(), rehearsal
	}
	x.turns, x.trigger = maps.Clone(s.turns), parsedOnce(s.started.Trigger)
	x.alarm = time.AfterFunc(time.Hour, x.poke)
	x.alarm.Stop()
	return x
}

// run advances the run until it has come to rest in the store. An error means that it was lost instead.
func (x *execution) run(plan *graph.Plan) error {
	defer x.alarm.Stop()
	x.plan = plan
	var top *scope
	x.journal.read(func(s *state) {
		if s.stop == nil {
			top = newScope(x, plan, parsedOnce(s.started.Input))
			top.crew.leads, top.onFailure = true, func(e *nodes.Error) { x.stop(runEnd{Status: Failed, Error: e}) }
		}
	})
	for unread := x.row.InboxLen > 0; ; unread = true {
		if unread {
			x.readInbox()
		}
		if top != nil { // A run that was already stopping has only to be closed.
			for top.advance(x.ctx); x.nap(); {
				top.advance(x.ctx)
			}
		}
		if err := x.rest(top); !errors.Is(err, store.ErrInboxUnread) {
			return err
		}
	}
}

// rest commits where the run stands, now that no node is running.
// It is store.ErrInboxUnread if a message must be read first.
func (x *execution) rest(top *scope) error {
	var stop *runEnd
	x.journal.read(func(s *state) { stop = s.stop })
	switch {
	case stop != nil:
		return x.finish(*stop)
	case top.crew.unfinished() == 0:
		return x.finish(runEnd{Status: Succeeded, Output: top.output})
	case x.ctx.Err() != nil:
		return x.leave(store.Commit{Status: string(Queued)})
	}
	return x.wait()
}

func (x *execution) finish(end runEnd) error {
	x.doubtAbandoned("")
	x.markInterrupted(end)
	last := newEvent(eventRunFinished, "", "", x.world.Now(), end)
	return x.leave(store.Commit{Status: string(end.Status), At: last.At}, last)
}

// doubtAbandoned records the writes of a scope that an earlier holder began, and that no node came back to.
func (x *execution) doubtAbandoned(prefix string) {
	var abandoned []entry
	x.journal.read(func(s *state) {
		writes := s.ledger.entries
		if prefix != "" {
			writes = s.ledger.within[strings.TrimSuffix(prefix, "/")]
		}
		for _, write := range writes {
			if write.Status == EffectIntended {
				abandoned = append(abandoned, *write)
			}
		}
	})
	for _, write := range abandoned {
		x.record(EffectInDoubt.event(), write.Node, attemptAt(write.address, write.Attempts), outcome{Error: interrupted()})
	}
}

// leave gives the run up, in the commit's status.
func (x *execution) leave(c store.Commit, events ...Event) error {
	c.InboxRead, c.Jobs = x.inboxRead, x.notifications(events)
	if err := x.journal.commit(c, events...); err != nil {
		return err
	}
	if x.row.Status = c.Status; Status(c.Status).Ended() {
		x.row.FinishedAt = &c.At
	}
	return nil
}

// stop ends the run once its writes in flight are recorded. The first stop is the one that counts.
func (x *execution) stop(end runEnd) {
	x.interrupt()
	x.stopping.Lock()
	defer x.stopping.Unlock()
	if _, stopped := x.journal.find("", eventRunStopping); !stopped {
		// A failure here is the journal's loss, which the run's last commit reports.
		_ = x.journal.commit(store.Commit{Stop: true}, newEvent(eventRunStopping, "", "", x.world.Now(), end))
	}
}

// poke tells the execution to read its inbox.
func (x *execution) poke() { offer(x.poked, struct{}{}) }

// readInbox journals the messages that are new. One that an earlier holder journalled changes nothing.
func (x *execution) readInbox() {
	messages, err := x.engine.store.Inbox(context.Background(), x.row.ID, x.inboxRead)
	// An outage must not cost the run its writes in flight. It cannot wait or end with a message unread.
	if err != nil && !errors.Is(err, store.ErrUnavailable) {
		x.journal.abandon(fmt.Errorf("cannot read the inbox: %w", err))
	}
	for _, m := range messages {
		x.inboxRead = m.Seq
		if m.Key == cancelKey {
			x.stop(runEnd{Status: Cancelled, By: answerIn(m).By})
			continue
		}
		var q *asked
		if x.journal.read(func(s *state) { q = s.question(m.Key) }); q != nil {
			decided := newEvent(eventDecided, q.Node, q.step, x.world.Now(), json.RawMessage(m.Data))
			x.journal.recordIf(func(s *state) bool { return s.question(m.Key) != nil }, decided)
		}
	}
}

func (x *execution) record(eventType, node, step string, data any) Event {
	if earlier, ok := x.journal.find(step, eventType); ok {
		return earlier
	}
	return x.journal.record(newEvent(eventType, node, step, x.world.Now(), data))
}

// spent is how much of a node's time an event used. One that a retry carried over used none, or a time-out could never be retried.
func (x *execution) spent(e Event, took millis) time.Duration {
	x.journal.read(func(s *state) {
		if s.carried(e.Seq) {
			took = 0
		}
	})
	return took.duration()
}

// site gives a node's next attempt its place.
func (x *execution) site(node string, act nodes.Act) nodes.Site {
	x.turnsMu.Lock()
	defer x.turnsMu.Unlock()
	key := counter(node, act)
	x.turns[key]++
	return nodes.Site{Node: node, Act: act, Turn: x.turns[key] - 1}
}

// facts is the name run in expressions.
func (x *execution) facts() map[string]any {
	facts := runFacts(x.id, x.row)
	x.journal.read(func(s *state) { facts["started_at"] = s.startedAt.Format(time.RFC3339Nano) })
	return facts
}

func runFacts(id string, row store.Run) map[string]any {
	facts := map[string]any{"id": id, "user": nil, "conversation": nil, "started_at": nil}
	if row.User != "" {
		facts["user"] = row.User
	}
	if row.Conversation != "" {
		facts["conversation"] = row.Conversation
	}
	return facts
}

// name makes a short name for a step that is the same on every replay, and differs between runs.
func (x *execution) name(address string) string { return digest(x.id, address)[:32] }

func digest(parts ...string) string { return store.Digest(fmt.Appendf(nil, "%q", parts)) }
