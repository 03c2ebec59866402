package runtime

import (
	"context"
	"errors"
	"time"

	"tenon/store"
)

// keepLeases renews this process's leases, and queues the runs whose lease has lapsed.
func (e *Engine) keepLeases(ctx context.Context) {
	poll := time.NewTicker(e.poll)
	defer poll.Stop()
	var renewed time.Time
	inTouchSince, failing := time.Now(), false
	for {
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
		}
		var err error
		if failing || time.Since(renewed) >= e.lease/5 {
			renewed, err = time.Now(), e.renew(ctx)
		}
		// After an outage every lease has lapsed, so their holders get time to renew before anyone sweeps.
		if err == nil {
			err = e.sweep(ctx, time.Since(inTouchSince) >= e.lease/3)
		}
		switch {
		case ctx.Err() != nil:
		case err != nil && !failing:
			e.log.Warn("cannot keep the leases on runs; will keep trying", "error", err)
		case err == nil && failing:
			e.log.Info("leases are being kept again")
		}
		if failing = err != nil; failing {
			inTouchSince = time.Now()
		}
	}
}

// sweep queues lapsed runs, or only makes sure that the database answers.
func (e *Engine) sweep(ctx context.Context, requeue bool) error {
	if !requeue {
		return e.store.Ping(ctx)
	}
	return e.store.RequeueLapsed(ctx, e.epochs())
}

// renew also stops the work on runs that turn out to be lost, and makes up for lost notices of messages.
func (e *Engine) renew(ctx context.Context) error {
	epochs := e.epochs()
	rows, err := e.store.Renew(ctx, epochs, e.lease)
	for _, row := range rows {
		switch x := e.holder(row.ID); {
		case x == nil || x.journal.epoch != epochs[row.ID]:
		case row.Epoch != x.journal.epoch || Status(row.Status) != Running:
			x.interrupt()
		case row.InboxLen > 0:
			x.poke()
		}
	}
	return err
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

// persist waits before another try at a commit or a read that has failed since a time, or reports
// that it is time to give up. A serving engine never does: the fence says when a run is lost.
func (e *Engine) persist(since time.Time) bool {
	failing := time.Since(since)
	if failing > e.lease && !e.slots.working() {
		return false
	}
	time.Sleep(min(10*time.Millisecond+failing/2, e.poll))
	return true
}

// outlast tries again while the database is out, since giving a run up would leave its writes in doubt.
func (e *Engine) outlast(try func() error) error {
	err := try()
	for since := time.Now(); errors.Is(err, store.ErrUnavailable) && e.persist(since); {
		err = try()
	}
	return err
}
