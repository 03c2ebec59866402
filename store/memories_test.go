package store

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"
)

func idsOfMemories(ms []Memory) (ids []string) {
	for _, m := range ms {
		ids = append(ids, m.ID)
	}
	return ids
}

func TestMemoriesAreStoredBehindTheFence(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		id := newRun(t, s, running)
		note := Memory{ID: "1", Graph: "g", Kind: "note", Scope: "user", User: "u", RunID: id, CreatedAt: noon, Data: []byte("\x00\xff")}
		is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 2, Memories: []Memory{note}}), ErrFenced)
		equal(t, len(must(s.Recall(t.Context(), note, 5))), 0)
		is(t, s.Append(t.Context(), Commit{RunID: id, Epoch: 1, Memories: []Memory{note}}), nil)
		equal(t, must(s.Recall(t.Context(), note, 5)), []Memory{note})
	})
}

func TestRecallMatchesEmptyFieldsTooNewestFirst(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		lesson := func(id, user string, at time.Time) Memory {
			return Memory{ID: id, Graph: "g", Node: "a", Kind: "lesson", Scope: "user", User: user, CreatedAt: at}
		}
		is(t, s.Remember(t.Context(), lesson("1", "", later), lesson("2", "", noon), lesson("3", "", noon), lesson("4", "u", later)), nil)
		equal(t, idsOfMemories(must(s.Recall(t.Context(), lesson("", "", noon), 2))), []string{"1", "3"})
	})
}

func TestTurnsAreTheNewestRunsOldestFirst(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		piece := func(id, run, node string) Memory {
			return Memory{ID: id, Graph: "g", Node: node, Kind: "turn", Scope: "conversation", Conversation: "c", RunID: run, CreatedAt: noon}
		}
		first, second, third, now := newRun(t, s, "succeeded"), newRun(t, s, "failed"), newRun(t, s, waiting), newRun(t, s, running)
		foreign := piece("0", third, "a")
		foreign.User = "u"
		is(t, s.Remember(t.Context(), foreign, piece("1", first, "a"), piece("5", second, "a"), piece("2", second, "b"), piece("3", third, "b"), piece("4", now, "a")), nil)

		equal(t, must(s.Turns(t.Context(), "g", "", "", "c", now, 2)), []Turn{
			{second, "failed", []Memory{piece("2", second, "b"), piece("5", second, "a")}},
			{third, waiting, []Memory{piece("3", third, "b")}},
		})
		equal(t, must(s.Turns(t.Context(), "g", "a", "", "c", now, 2)), []Turn{
			{first, "succeeded", []Memory{piece("1", first, "a")}},
			{second, "failed", []Memory{piece("5", second, "a")}},
		})
		equal(t, len(must(s.Turns(t.Context(), "g", "", "", "c", now, 0))), 0)
	})
}

func TestMemoriesAreListedAndForgottenWithinTheirGraph(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		list := func(f MemoryFilter) []string {
			ms, next, err := s.Memories(t.Context(), f)
			is(t, err, nil)
			return append(idsOfMemories(ms), "next "+next)
		}
		is(t, s.Remember(t.Context(), Memory{ID: "1", Graph: "g", User: "u"}, Memory{ID: "2", Graph: "g"}, Memory{ID: "3", Graph: "g", User: "u"}, Memory{ID: "4", Graph: "h", User: "u"}), nil)
		equal(t, list(MemoryFilter{Graph: "g", Limit: 2}), []string{"3", "2", "next 2"})
		equal(t, list(MemoryFilter{Graph: "g", Cursor: "2"}), []string{"1", "next "})
		equal(t, must(s.Forget(t.Context(), MemoryFilter{})), 0)
		equal(t, must(s.Forget(t.Context(), MemoryFilter{Graph: "g", User: "u"})), 2)

		must(s.SaveGraph(t.Context(), Draft{Name: "h"}, AnyRevision))
		is(t, s.DeleteGraph(t.Context(), "h", AnyRevision), nil)
		equal(t, list(MemoryFilter{Graph: "h"}), []string{"next "})
		equal(t, list(MemoryFilter{Graph: "g"}), []string{"2", "next "})
	})
}

func TestTurnsWalkAnIndexFromTheNewest(t *testing.T) {
	s := open(t, Options{Dir: t.TempDir()})
	var last *gorm.Statement
	is(t, s.reader.Callback().Query().Before("gorm:query").Register("keep", func(db *gorm.DB) {
		if !db.DryRun { // A subquery is built by a dry run.
			last, db.DryRun = db.Statement, true
		}
	}), nil)
	for node, index := range map[string]string{"": "memories_by_turn", "a": "memories_by_node_turn"} {
		must(s.Turns(t.Context(), "g", node, "u", "c", "r", 5))
		var steps []struct{ Detail string }
		is(t, s.reader.Raw("EXPLAIN QUERY PLAN "+last.SQL.String(), last.Vars...).Scan(&steps).Error, nil)
		walks := 0
		for _, step := range steps {
			if strings.Contains(step.Detail, index) {
				walks++
			}
		}
		if plan := fmt.Sprint(steps); walks != 2 || strings.Contains(plan, "TEMP B-TREE") || !strings.Contains(plan, "run_id=?") {
			t.Errorf("got the plan %s, want %s for the turns and for their pieces", plan, index)
		}
	}
}
