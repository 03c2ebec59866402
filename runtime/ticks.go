package runtime

import (
	"context"
	"errors"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// What can come of a schedule's tick.
const (
	TickStarted = "started"
	// TickSkipped: the schedule's last run had not ended.
	TickSkipped = "skipped"
	// TickMissed stands for a tick and all that followed it before a process came to them, but the newest.
	TickMissed  = "missed"
	TickRefused = "refused"
)

// Entry returns the shape of the node that a version's runs start at, even if a graph that it calls is gone.
func (e *Engine) Entry(version store.Version) graph.Shape {
	if plan, ok := e.plans.Get(version.Document); ok {
		return plan.Entry.Shape
	}
	return graph.EntryOf(version.Source, e.types)
}

// sweepTicks takes up the ticks that no job brought in time, as when one was lost with a worker.
// Idle, it makes one step into an index at each poll, however many schedules there are.
func (e *Engine) sweepTicks(ctx context.Context) {
	poll := time.NewTicker(e.poll)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
		}
		overdue, err := e.store.Overdue(ctx, time.Now().Add(-2*e.poll), maxPull)
		for _, name := range overdue {
			err = errors.Join(err, e.tick(ctx, name))
		}
		// keepLeases reports a database that is down.
		if err != nil && ctx.Err() == nil && !passing(err) {
			e.log.Warn("cannot keep a schedule; will try again", "error", err)
		}
	}
}

// tick settles a graph's tick, if one is due. Any number of processes may try at once: the store lets one through.
func (e *Engine) tick(ctx context.Context, name string) error {
	schedule, err := e.store.Schedule(ctx, name)
	if now := time.Now(); err == nil && !schedule.NextAt.After(now) {
		err = e.guard("", func() error { return e.advanceSchedule(ctx, schedule, now) })
	}
	// Another process was first, or the graph was published or deleted meanwhile. If the tick is still due, the sweep finds it.
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}

func (e *Engine) advanceSchedule(ctx context.Context, schedule store.Schedule, now time.Time) error {
	cron, err := nodes.ParseCron(schedule.Cron, schedule.Timezone)
	if err != nil {
		return err
	}
	last, busy, err := e.lastScheduled(ctx, schedule.Graph)
	if err != nil {
		return err
	}
	a := store.Advancement{From: schedule, Next: cron.Next(now)}
	tick := store.Tick{At: cron.Latest(schedule.NextAt, now), Outcome: TickSkipped, RunID: last}
	if tick.At.After(schedule.NextAt) {
		a.Ticks = []store.Tick{{At: schedule.NextAt, Outcome: TickMissed, RunID: last}}
	}
	// The database that a backup has replaced may have had a run for this tick.
	if tick.At.Before(e.store.RestoredAt()) {
		tick.Outcome = TickMissed
	} else if !busy {
		b, err := e.conceiveTick(ctx, schedule, tick.At)
		if refusal, refused := errors.AsType[*nodes.Error](err); refused {
			tick.Outcome, tick.Refusal = TickRefused, graph.JSON(refusal)
		} else if err != nil {
			return err
		} else {
			tick.Outcome, tick.RunID, a.Run, a.Events = TickStarted, b.row.ID, &b.row, toStore(b.events, 0)
		}
	}
	a.Ticks = append(a.Ticks, tick)
	if err := e.store.AdvanceSchedule(ctx, a); err != nil {
		return err
	}
	if tick.Outcome == TickRefused {
		e.log.Warn("a schedule could not start its run", "graph", schedule.Graph, "tick", tick.At, "error", string(tick.Refusal))
	}
	return nil
}

// lastScheduled returns the last run that a graph's schedule started, or "", and whether it has yet to end.
func (e *Engine) lastScheduled(ctx context.Context, name string) (id string, busy bool, err error) {
	ticks, err := e.store.Ticks(ctx, name)
	if err != nil || len(ticks) == 0 || ticks[0].RunID == "" {
		return "", false, err
	}
	run, err := e.store.Run(ctx, ticks[0].RunID)
	if errors.Is(err, store.ErrNotFound) {
		return "", false, nil
	}
	return run.ID, !Status(run.Status).Ended(), err
}

func (e *Engine) conceiveTick(ctx context.Context, schedule store.Schedule, at time.Time) (*birth, error) {
	version, err := e.store.Version(ctx, schedule.Graph, schedule.Version)
	if err != nil {
		return nil, err
	}
	written := e.Entry(version).Schedule
	if written == nil {
		return nil, nodes.Errorf("invalid_graph", "the schedule of version %d cannot be read: publish the graph again", version.Number)
	}
	input, trigger, err := written.Tick(at)
	if err != nil {
		return nil, nodes.Errorf("invalid_input", "%v", err)
	}
	b, _, err := e.conceive(ctx, Start{
		Graph: schedule.Graph, Version: version.Number, Source: version.Source, Input: graph.JSON(input), Trigger: graph.JSON(trigger),
	})
	if err != nil {
		return nil, err
	}
	return b, e.makeRoom(ctx, schedule.Graph)
}
