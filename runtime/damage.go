package runtime

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"tenon/store"
)

// guard turns a panic into an error, so that a damaged journal or a bug costs one run and not the process.
func (e *Engine) guard(runID string, fn func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			e.log.Error("a run's journal is damaged, or Tenon has a bug", "run", runID, "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return fn()
}

// passing reports whether a run that was lost to this error may fare better with its next holder.
func passing(err error) bool {
	return errors.Is(err, store.ErrFenced) || errors.Is(err, store.ErrUnavailable) || errors.Is(err, store.ErrClosed)
}

// condemn fails a claimed run that cannot be advanced, which would otherwise be taken up for ever.
// It returns the cause, and leaves the run alone if that may pass.
func (e *Engine) condemn(claimed store.Run, cause error) error {
	if passing(cause) {
		return cause
	}
	ctx, id := context.Background(), claimed.ID
	s, err := e.load(ctx, id, 0)
	if err != nil {
		return errors.Join(cause, err)
	}
	end := condemned()
	s.row.Epoch = claimed.Epoch
	// The ordinary way puts writes that were begun on record as in doubt, but needs a journal that can be read.
	err = e.guard(id, func() error {
		x := e.newExecution(ctx, s.row, fold(s.events), e.world)
		x.stop(end)
		return x.run(nil)
	})
	if err != nil && !passing(err) {
		last := newEvent(eventRunFinished, "", "", time.Now(), end)
		err = e.store.Append(ctx, store.Commit{
			RunID: id, Epoch: claimed.Epoch, Status: string(Failed), InboxRead: s.row.InboxLen, At: last.At,
			Events: toStore([]Event{last}, len(s.events)), Jobs: e.notifier.jobs(s.row, last, nil),
		})
	}
	e.rested(id)
	return errors.Join(cause, err)
}

// foldOnto applies the events that can be read, so that a damaged run still shows all else, its effects above all.
func (e *Engine) foldOnto(s *state, runID string, events []Event) {
	for _, event := range events {
		_ = e.guard(runID, func() error { // It logs the damage.
			s.apply(event)
			return nil
		})
	}
}
