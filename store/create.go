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
	if w := s.direct(ctx); w != nil && source == nil && run.Status == running && !s.mayHaveToWait(run) {
		var p params
		statement := p.withEvents(s.insertRun(&p, run), events)
		_, err := w.statement(ctx, statement, p)
		return err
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
	if run.CreatedAt.IsZero() {
		run.CreatedAt = time.Now().UTC()
	}
	columns, row := runColumns(), reflect.ValueOf(run)
	values := make([]string, len(columns.DBNames))
	for i, name := range columns.DBNames {
		values[i] = p.add(row.FieldByIndex(columns.FieldsByDBName[name].StructField.Index).Interface())
	}
	return "INSERT INTO runs (lease_until, " + strings.Join(columns.DBNames, ", ") + ") VALUES (" + lease + ", " + strings.Join(values, ", ") + ")"
}
