package store

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"
)

// The statuses of an eval that the store itself gives.
const (
	EvalRunning     = "running"
	EvalInterrupted = "interrupted"
)

// Eval is a graph's run over a data set.
type Eval struct {
	ID, Graph string
	// Status is EvalInterrupted once a running eval's lease has run out.
	Status string
	// Stopped says that it was asked to stop.
	Stopped        bool
	CreatedAt      time.Time
	Setup, Summary []byte
}

type evalRow struct {
	EvalID string
	Seq    int
	Data   []byte
}

// EvalProgress is what an eval's server has to report.
type EvalProgress struct {
	Status  string
	Summary []byte
	// Rows follow the first After. A report may be repeated.
	After int
	Rows  [][]byte
	Lease time.Duration
}

func runningEvals(db *gorm.DB) *gorm.DB {
	return db.Table("evals").Where("status = ? AND lease_until >= ?", EvalRunning, fromNow(0))
}

// CreateEval stores a running eval. An unknown graph is ErrNotFound, and one that has maxRunning already is ErrConflict.
func (s *Store) CreateEval(ctx context.Context, e Eval, lease time.Duration, maxRunning int) error {
	return s.write(ctx, func(t *tx) error {
		// The graph's row is held, so that starts are counted one at a time.
		if err := t.holdGraph(e.Graph); err != nil {
			return err
		}
		var running int64
		if err := runningEvals(t.DB).Where("graph = ?", e.Graph).Count(&running).Error; err != nil {
			return err
		}
		if int(running) >= maxRunning {
			return ErrConflict
		}
		return t.Exec("INSERT INTO evals (id, graph, status, lease_until, created_at, setup, summary) VALUES (?, ?, ?, ?, ?, ?, ?)",
			e.ID, e.Graph, EvalRunning, fromNow(lease), e.CreatedAt, e.Setup, e.Summary).Error
	})
}

// ReportEval stores progress, renews the lease, and tells whether the eval was asked to stop.
// It is ErrFenced if the eval is deleted, ended or interrupted.
func (s *Store) ReportEval(ctx context.Context, id string, p EvalProgress) (stopped bool, err error) {
	err = s.write(ctx, func(t *tx) error {
		set := map[string]any{"status": p.Status, "summary": p.Summary, "lease_until": fromNow(p.Lease)}
		if err := affected(runningEvals(t.DB).Where("id = ?", id).Updates(set), ErrFenced); err != nil {
			return err
		}
		for i, data := range p.Rows {
			if err := t.Exec("INSERT INTO eval_rows (eval_id, seq, data) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", id, p.After+i+1, data).Error; err != nil {
				return err
			}
		}
		return t.Raw("SELECT stopped FROM evals WHERE id = ?", id).Scan(&stopped).Error
	})
	return stopped, err
}

func (s *Store) evalsOf(ctx context.Context, graph string) *gorm.DB {
	return s.read(ctx).Table("evals").Where("graph = ?", graph).Select(
		"id, graph, stopped, created_at, setup, summary, CASE WHEN status = 'running' AND lease_until < ? THEN 'interrupted' ELSE status END AS status", fromNow(0))
}

// Eval returns one of a graph's evals, or ErrNotFound.
func (s *Store) Eval(ctx context.Context, graph, id string) (Eval, error) {
	e, err := one[Eval](s.evalsOf(ctx, graph).Where("id = ?", id))
	if errors.Is(err, ErrBadText) {
		err = ErrNotFound
	}
	return e, err
}

// Evals lists a graph's evals, newest first. With before, it starts after the eval of that id.
func (s *Store) Evals(ctx context.Context, graph, before string, limit int) ([]Eval, error) {
	query := s.evalsOf(ctx, graph).Order("id DESC").Limit(limit)
	if before != "" {
		query = query.Where("id < ?", before)
	}
	return all[Eval](query)
}

// EvalRows returns the rows that follow an eval's first few, in the order that they were reported.
func (s *Store) EvalRows(ctx context.Context, id string, after, limit int) (data [][]byte, err error) {
	rows, err := all[evalRow](s.read(ctx).Where("eval_id = ? AND seq > ?", id, after).Order("seq").Limit(limit))
	for _, row := range rows {
		data = append(data, row.Data)
	}
	return data, err
}

// StopEval asks an eval to stop, which its server learns with its next report. One that has ended stays as it is.
func (s *Store) StopEval(ctx context.Context, graph, id string) error {
	return s.write(ctx, func(t *tx) error {
		return runningEvals(t.DB).Where("graph = ? AND id = ?", graph, id).Update("stopped", true).Error
	})
}

// DeleteEval removes an eval and its rows, or is ErrNotFound.
func (s *Store) DeleteEval(ctx context.Context, graph, id string) error {
	return s.write(ctx, func(t *tx) error {
		return affected(t.Exec("DELETE FROM evals WHERE graph = ? AND id = ?", graph, id), ErrNotFound)
	})
}
