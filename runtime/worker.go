package runtime

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// Serve takes unfinished runs back, and works the queue and the schedules until ctx ends.
// It then lets writes in flight finish, hands its runs back, and returns.
// It calls ready once runs can start here.
func (e *Engine) Serve(ctx context.Context, ready func()) error {
	if err := e.store.TakeBack(ctx); err != nil && ctx.Err() == nil {
		return fmt.Errorf("cannot take unfinished runs back: %w", err)
	}
	// Only now may a run start here: TakeBack would have taken it away.
	ctx, stop := context.WithCancel(ctx)
	if e.slots.open(ctx); ctx.Err() == nil {
		ready()
	}

	// Leases and notices are needed until the last run has left.
	holding, idle := context.WithCancel(context.WithoutCancel(ctx))
	var loops sync.WaitGroup
	loops.Go(func() { e.keepLeases(holding) })
	loops.Go(func() { e.hearPeers(holding) })
	loops.Go(func() { e.dispatch(ctx) })
	loops.Go(func() { e.sweepTicks(ctx) })
	err := e.store.Work(ctx, e.work, e.notifier.queues()...)

	stop()
	e.slots.close()
	idle()
	loops.Wait()
	return err
}

// work claims a job's run and leaves it executing. From there the lease guards it, not the queue.
// With no slot for it the job is dropped, and dispatch finds the run, here or in another process.
func (e *Engine) work(ctx context.Context, job store.Job) error {
	if job.Notification != nil {
		return e.notifier.send(ctx, *job.Notification)
	}
	if job.Tick != "" {
		_ = e.tick(ctx, job.Tick) // sweepTicks tries again, and reports a fault that lasts.
		return nil
	}
	need := newcomer
	if job.Stopped {
		need = closing
	}
	serving, ok := e.slots.take(need)
	if !ok {
		e.tell(noticeNoRoom, "")
		return ctx.Err()
	}
	if err := e.takeUp(serving, job); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}

// takeUp claims a run and leaves it executing in the caller's slot, or frees the slot.
func (e *Engine) takeUp(serving context.Context, job store.Job) error {
	x, plan, err := e.take(serving, job)
	if err != nil {
		e.slots.free()
		return err
	}
	e.spawn(x, plan)
	return nil
}

// spawn executes a held run in the caller's slot, and frees the slot.
func (e *Engine) spawn(x *execution, plan *graph.Plan) <-chan error {
	done := make(chan error, 1)
	go func() {
		defer e.slots.free()
		err := e.execute(x, plan)
		switch {
		case passing(err):
			e.log.Warn("lost a run; it resumes from its journal", "run", x.row.ID, "error", err)
		case err != nil:
			e.log.Error("failed a run that cannot go on", "run", x.row.ID, "error", err)
		}
		done <- err
	}()
	return done
}

// Advance executes a run in the caller's goroutine until it ends or waits. It takes a
// waiting run only if its time has come. If ctx ends, it hands the run back unfinished.
func (e *Engine) Advance(ctx context.Context, id string) (*Run, error) {
	row, err := e.store.Run(ctx, id)
	if err != nil {
		return nil, orNotFound(err, id)
	}
	job := store.Job{RunID: id}
	if row.WakeAt != nil {
		world, err := e.worldOf(row.Script, nil)
		if err != nil {
			return nil, err
		}
		if !world.Now().Before(*row.WakeAt) {
			job.Wake = row.WakeAt
		}
	}
	x, plan, err := e.take(ctx, job)
	if errors.Is(err, store.ErrConflict) {
		run, err := e.Get(ctx, id, 0)
		if err == nil && run.Status == Queued && row.Conversation != "" {
			return nil, nodes.Errorf("conversation_busy", "run %s stays queued behind an unfinished run of its conversation; a server on this data finishes both", id)
		}
		return run, err
	}
	if err == nil {
		err = e.execute(x, plan)
	}
	if err != nil {
		return nil, err
	}
	return x.journal.state.view(x.row, nil), nil
}

// take claims a run and loads it. It is store.ErrConflict if the run is not to be had.
// The plan is nil if the run cannot go on, and has been stopped.
func (e *Engine) take(ctx context.Context, job store.Job) (x *execution, plan *graph.Plan, err error) {
	row, err := e.store.Claim(ctx, job.RunID, job.Wake, e.lease)
	if err != nil {
		return nil, nil, err
	}
	err = e.guard(row.ID, func() (err error) {
		x, plan, err = e.resume(ctx, row)
		return err
	})
	if err != nil {
		return nil, nil, e.condemn(row, err)
	}
	return x, plan, nil
}

func (e *Engine) resume(ctx context.Context, row store.Run) (*execution, *graph.Plan, error) {
	loading := context.WithoutCancel(ctx)
	s, err := e.replay(loading, row.ID, true)
	if err != nil {
		return nil, nil, err
	}
	world, err := e.worldOf(row.Script, s.given())
	if err != nil {
		return nil, nil, err
	}
	plan, err := e.storedPlan(loading, row.Document, e.begunWith(loading, s.state.started))
	broken, isBroken := errors.AsType[*nodes.Error](err)
	if err != nil && !isBroken {
		return nil, nil, err
	}
	x := e.hold(e.newExecution(ctx, row, s.state, world))
	x.poke() // A message may have come since the load.
	if isBroken {
		x.stop(runEnd{Status: Failed, Error: broken})
	}
	return x, plan, nil
}

func (e *Engine) execute(x *execution, plan *graph.Plan) error {
	defer e.release(x)
	err := e.guard(x.row.ID, func() error { return x.run(plan) })
	if err == nil {
		return nil
	}
	x.journal.abandon(err) // After a panic, nodes may still be running.
	return e.condemn(x.row, err)
}

func (e *Engine) hold(x *execution) *execution {
	e.mu.Lock()
	defer e.mu.Unlock()
	if earlier := e.held[x.row.ID]; earlier != nil {
		earlier.interrupt() // It has left the run, or lost it.
	}
	e.held[x.row.ID] = x
	return x
}

func (e *Engine) release(x *execution) {
	x.interrupt()
	e.mu.Lock()
	if e.held[x.journal.runID] == x { // The run may have been claimed again already.
		delete(e.held, x.journal.runID)
	}
	e.mu.Unlock()
	e.rested(x.journal.runID)
	_ = e.guard(x.journal.runID, func() error { x.kept.close(); return nil }) // It logs a panic.
}

func (e *Engine) rested(id string) {
	e.viewers.rested(id)
	e.tell(noticeRested, id)
}

// holder returns the run's execution in this process, or nil.
func (e *Engine) holder(id string) *execution {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.held[id]
}
