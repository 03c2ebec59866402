package store

import (
	"cmp"
	"context"
	"reflect"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm/schema"
)

// CreateRun stores a run and its first events, and source under run.Document unless
// it is nil. A queued run gets a job; a running one comes with its Epoch and
// Lease, and gets none. A used idempotency key or RetryOf is ErrConflict.
// A running one that has others ahead of it is ErrMustQueue.
func (s *Store) CreateRun(ctx context.Context, run Run, source []byte, events []Event) error {
	if run.CreatedAt.IsZero() {
		run.CreatedAt = time.Now().UTC()
	}
	// Only a run that no other can stand in the way of may share a statement.
	if source == nil && run.Status == running && !s.mayHaveToWait(run) && run.IdempotencyKey == nil && run.RetryOf == nil {
		if stored, err := s.ship(ctx, parcel{run: &run, events: events}); stored || err != nil {
			return err
		}
	}
	return s.write(ctx, func(t *tx) error {
		if source != nil {
			if err := t.keepDocument(run.Document, source); err != nil {
				return err
			}
		}
		if err := t.addRun(run); err != nil {
			return err
		}
		return t.addEvents(run.ID, events)
	})
}

func (t *tx) addRun(run Run) error {
	if run.Status == queued {
		t.jobs = append(t.jobs, Job{RunID: run.ID})
	}
	var p params
	statement := t.store.insertRun(&p, run)
	if err := t.plainly(statement, p...); err != nil || run.Status != running || !t.store.mayHaveToWait(run) {
		return err
	}
	if ok, err := t.admits(run); !ok {
		return cmp.Or(err, ErrMustQueue)
	}
	return t.Exec("UPDATE runs SET status = 'running' WHERE id = ?", run.ID).Error
}

// runColumns are those of Run's fields.
var runColumns = sync.OnceValue(func() *schema.Schema {
	columns, err := schema.Parse(&Run{}, new(sync.Map), schema.NamingStrategy{})
	if err != nil {
		panic(err) // It fails only for a struct that gorm could not read either.
	}
	return columns
})

// insertRun is the statement that adds a run's row. One that may have to wait is queued, until it is known that it may run.
func (s *Store) insertRun(p *params, run Run) string {
	lease := "NULL"
	if run.Status == running {
		lease = clockOf(s.reader) + " + " + p.add(run.Lease.Milliseconds())
		if s.mayHaveToWait(run) {
			run.Status = queued
		}
	}
	marks := []string{lease}
	for _, value := range run.values() {
		marks = append(marks, p.add(value))
	}
	return "INSERT INTO runs (lease_until, " + strings.Join(runColumns().DBNames, ", ") + ") VALUES (" + strings.Join(marks, ", ") + ")"
}

// values are in the order of runColumns.
func (r Run) values() []any {
	columns, row := runColumns(), reflect.ValueOf(r)
	values := make([]any, len(columns.DBNames))
	for i, name := range columns.DBNames {
		values[i] = row.FieldByIndex(columns.FieldsByDBName[name].StructField.Index).Interface()
	}
	return values
}
