package runtime

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// Serve takes unfinished runs back, and works the queue until ctx ends. It then
// lets writes in flight finish, hands its runs back, and returns.
func (e *Engine) Serve(ctx context.Context) error {
	if err := e.store.TakeBack(ctx); err != nil && ctx.Err() == nil {
		return fmt.Errorf("cannot take unfinished runs back: %w", err)
	}
	// Only now may a run start here: TakeBack would have taken it away.
	ctx, stop := context.WithCancel(ctx)
	e.mu.Lock()
	e.serving = ctx
	e.mu.Unlock()

	idle, kept := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(kept)
		e.keepLeases(idle)
	}()
	err := e.store.Work(ctx, e.work)

	e.mu.Lock() // So that no slot is put to use after the wait begins.
	stop()
	e.mu.Unlock()
	e.spawned.Wait()
	close(idle)
	<-kept
	return err
}

// keepLeases renews this process's leases, and queues the runs whose lease has lapsed.
func (e *Engine) keepLeases(until <-chan struct{}) {
	ticker := time.NewTicker(e.lease / 3)
	defer ticker.Stop()
	for {
		select {
		case <-until:
			return
		case <-ticker.C:
		}
		// One reading of the clock serves both, so a pause of this process cannot expire its own runs.
		now := time.Now()
		err := e.store.Renew(context.Background(), e.epochs(), now.Add(e.lease))
		if err == nil {
			err = e.store.RequeueExpired(context.Background(), now)
		}
		if err != nil {
			e.log.Warn("cannot keep the leases on runs", "error", err)
		}
	}
}

func (e *Engine) epochs() map[string]int {
	e.mu.Lock()
	defer e.mu.Unlock()
	epochs := make(map[string]int, len(e.held))
	for id, x := range e.held {
		epochs[id] = x.journal.epoch
	}
	return epochs
}

// trySlot takes a slot if one is free and the engine is serving, and returns Serve's context.
func (e *Engine) trySlot() (context.Context, bool) {
	select {
	case e.slots <- struct{}{}:
		return e.useSlot()
	default:
		return nil, false
	}
}

// useSlot makes Serve wait for the slot that the caller took, or gives it back if Serve is not running.
func (e *Engine) useSlot() (context.Context, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.serving == nil || e.serving.Err() != nil {
		<-e.slots
		return nil, false
	}
	e.spawned.Add(1)
	return e.serving, true
}

func (e *Engine) freeSlot() {
	<-e.slots
	e.spawned.Done()
}

// work claims a job's run and leaves it executing. From there the lease guards it, not the queue.
func (e *Engine) work(ctx context.Context, job store.Job) error {
	select {
	case e.slots <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	serving, ok := e.useSlot()
	if !ok {
		return context.Canceled
	}
	x, plan, err := e.take(serving, job)
	if err != nil {
		e.freeSlot()
		if errors.Is(err, store.ErrConflict) {
			return nil
		}
		return err
	}
	e.spawn(x, plan)
	return nil
}

// spawn executes a held run in the caller's slot, and frees the slot.
func (e *Engine) spawn(x *execution, plan *graph.Plan) <-chan error {
	done := make(chan error, 1)
	go func() {
		defer e.freeSlot()
		err := e.execute(x, plan)
		if err != nil {
			e.log.Warn("lost a run; it resumes from its journal", "run", x.row.ID, "error", err)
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
		return e.Get(ctx, id, 0)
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
func (e *Engine) take(ctx context.Context, job store.Job) (*execution, *graph.Plan, error) {
	row, err := e.store.Claim(ctx, job.RunID, job.Wake, time.Now().Add(e.lease))
	if err != nil {
		return nil, nil, err
	}
	loading := context.WithoutCancel(ctx)
	s, err := e.load(loading, row.ID, 0)
	if err != nil {
		return nil, nil, err
	}
	world, err := e.worldOf(row.Script, s.decisions())
	if err != nil {
		return nil, nil, err
	}
	plan, err := e.plan(row.Document, func() ([]byte, error) { return e.store.Document(loading, row.Document) })
	broken, isBroken := errors.AsType[*nodes.Error](err)
	if err != nil && !isBroken {
		return nil, nil, err
	}
	x := e.hold(e.newExecution(ctx, row, s.events, world))
	x.poke() // A message may have come since the load.
	if isBroken {
		x.stop(runEnd{Status: Failed, Error: broken})
	}
	return x, plan, nil
}

func (e *Engine) execute(x *execution, plan *graph.Plan) error {
	defer e.release(x)
	return x.run(plan)
}

func (e *Engine) hold(x *execution) *execution {
	e.mu.Lock()
	defer e.mu.Unlock()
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
	e.viewers.rested(x.journal.runID)
}

// holder returns the run's execution in this process, or nil.
func (e *Engine) holder(id string) *execution {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.held[id]
}
