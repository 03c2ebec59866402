package store

import (
	"testing"
	"time"
)

func TestAnEvalKeepsItsRowsAndEndsWithItsLease(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		create := func(id string) error {
			return s.CreateEval(ctx, Eval{ID: id, Graph: "g", CreatedAt: time.Now(), Setup: []byte("{}"), Summary: []byte("0")}, time.Hour, 1)
		}
		is(t, create("a"), ErrNotFound)
		must(s.SaveGraph(ctx, Draft{Name: "g"}, AnyRevision))
		is(t, create("a"), nil)
		is(t, create("b"), ErrConflict)

		progress := EvalProgress{Status: EvalRunning, Summary: []byte("2"), Rows: [][]byte{[]byte("one"), []byte("two\x00")}, Lease: time.Hour}
		equal(t, must(s.ReportEval(ctx, "a", progress)), false)
		is(t, s.StopEval(ctx, "g", "a"), nil)
		equal(t, must(s.ReportEval(ctx, "a", progress)), true)
		equal(t, must(s.EvalRows(ctx, "a", 1, 10)), progress.Rows[1:])
		equal(t, must(s.Eval(ctx, "g", "a")).Status, EvalRunning)
		is(t, errOf(s.Eval(ctx, "other", "a")), ErrNotFound)

		progress.Lease = -time.Second
		must(s.ReportEval(ctx, "a", progress))
		is(t, errOf(s.ReportEval(ctx, "a", progress)), ErrFenced)
		is(t, create("b"), nil)
		listed := must(s.Evals(ctx, "g", "", 10))
		equal(t, []string{listed[0].Status, listed[1].Status, string(listed[1].Summary)}, []string{EvalRunning, EvalInterrupted, "2"})
		equal(t, must(s.Evals(ctx, "g", "b", 10))[0].ID, "a")

		is(t, s.DeleteEval(ctx, "g", "a"), nil)
		is(t, s.DeleteEval(ctx, "g", "a"), ErrNotFound)
		equal(t, len(must(s.EvalRows(ctx, "a", 0, 10))), 0)

		is(t, s.DeleteGraph(ctx, "g", AnyRevision), nil)
		is(t, errOf(s.Eval(ctx, "g", "b")), ErrNotFound)
	})
}
