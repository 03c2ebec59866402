package runtime

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// save stores a run. It returns another run's id if a request with the same key got there first.
func (e *Engine) save(ctx context.Context, b *birth) (id string, err error) {
	ctx = context.WithoutCancel(ctx)
	if Status(b.row.Status) == Queued {
		if err := e.makeRoom(ctx, b.row.Graph); err != nil {
			return "", err
		}
	}
	if err := e.prepare(ctx, b); err != nil {
		return "", err
	}
	err = e.create(ctx, b)
	if errors.Is(err, store.ErrConflict) && b.row.IdempotencyKey != nil {
		return e.repeated(ctx, b.row)
	}
	return b.row.ID, err
}

// prepare stores what a run needs to find, once.
func (e *Engine) prepare(ctx context.Context, b *birth) error {
	for _, source := range b.called {
		if err := e.store.KeepDocument(ctx, source); err != nil {
			return err
		}
	}
	if len(b.state) == 0 {
		return nil
	}
	rows := slices.Clone(b.state)
	for i := range rows {
		rows[i].ID, rows[i].Graph = uuid.Must(uuid.NewV7()).String(), stateSpace(b.row)
	}
	b.state = nil
	return e.store.Remember(ctx, rows...)
}

// create stores a run. If the answer to its commit is lost, it finds out what happened by storing the same run again.
func (e *Engine) create(ctx context.Context, b *birth) error {
	err := e.store.CreateRun(ctx, b.row, b.source, toStore(b.events, 0))
	if !errors.Is(err, store.ErrUnknownOutcome) {
		return err
	}
	for since := time.Now(); time.Since(since) < e.lease && e.persist(since); {
		err = e.store.CreateRun(ctx, b.row, b.source, toStore(b.events, 0))
		if errors.Is(err, store.ErrConflict) {
			if _, found := e.store.Run(ctx, b.row.ID); !errors.Is(found, store.ErrNotFound) {
				err = found
			}
		}
		if !errors.Is(err, store.ErrUnavailable) {
			return err
		}
	}
	return &nodes.Error{
		Code: "outcome_unknown", Details: graph.JSON(map[string]string{"run": b.row.ID}),
		Message: "the database went away while storing run " + b.row.ID + ", which may exist and then goes on: look it up, or repeat the request with the same Idempotency-Key",
	}
}

// repeated finds the run that has this row's idempotency key, or returns store.ErrNotFound.
func (e *Engine) repeated(ctx context.Context, row store.Run) (id string, err error) {
	first, err := e.store.RunByKey(ctx, row.Graph, *row.IdempotencyKey)
	if err == nil && first.RequestDigest != row.RequestDigest {
		return "", nodes.Errorf("idempotency_mismatch", "this Idempotency-Key was used for run %s, with another body", first.ID)
	}
	return first.ID, err
}
