package store

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// EndedRun is the last run of a chain of retries, or a run that has no retry.
type EndedRun struct {
	Run
	// Marked says that its journal has an event of the type that was asked about.
	Marked bool
}

// EndedBefore returns a batch of the runs that ended before a time and were not retried, oldest first, past the id after.
func (s *Store) EndedBefore(ctx context.Context, before time.Time, after, eventType string) ([]EndedRun, error) {
	// An id begins with its time in milliseconds, so the newer runs are not even looked at.
	ms := before.UnixMilli() + 1
	bound := fmt.Sprintf("%08x-%04x", ms>>16, ms&0xffff)
	return all[EndedRun](s.read(ctx).Table("runs").
		Select("*, EXISTS (SELECT 1 FROM events WHERE run_id = runs.id AND type = ?) AS marked", eventType).
		Where("id > ? AND id < ? AND finished_at < ?", after, bound, before.UTC()).
		Where("NOT EXISTS (SELECT 1 FROM runs retry WHERE retry.retry_of = runs.id)").
		Order("id").Limit(batchSize))
}

// A Removal is runs to delete, and what goes with them.
type Removal struct {
	Runs []string
	// Spaces are those, as Memory.Graph names them, whose every memory goes.
	Spaces []string
	// Remembered chooses more memories, by Graph, User, Conversation and RunID.
	Remembered []Memory
	// Conversations lose their turns if none of their runs is left.
	Conversations []Conversation
	// Erase leaves the files that the runs named for DeleteLooseFiles.
	Erase bool
}

// Conversation names one: by the graph of its runs, and by the space of its turns.
type Conversation struct{ Graph, Space, User, Name string }

// Remove deletes runs with their journals and inboxes, in one transaction. If one of them has not ended, it is ErrConflict.
func (s *Store) Remove(ctx context.Context, r Removal) (deleted int, err error) {
	var named []string
	if r.Erase {
		named, err = s.filesNamedBy(ctx,
			s.read(ctx).Table("events").Select("data").Where("run_id IN ?", r.Runs),
			s.read(ctx).Table("messages").Select("data").Where("run_id IN ?", r.Runs))
	}
	if err != nil || len(r.Runs) == 0 {
		return 0, err
	}
	err = s.write(ctx, func(t *tx) error {
		if err := t.lock("removal"); err != nil {
			return err
		}
		var unfinished int64
		if err := t.Table("runs").Where("id IN ? AND finished_at IS NULL", r.Runs).Count(&unfinished).Error; err != nil {
			return err
		}
		if unfinished > 0 {
			return ErrConflict
		}
		for _, table := range partsOfRuns {
			if err := t.Exec("DELETE FROM "+table+" WHERE run_id IN ?", r.Runs).Error; err != nil {
				return err
			}
		}
		gone := t.Exec("DELETE FROM runs WHERE id IN ?", r.Runs)
		if deleted = int(gone.RowsAffected); gone.Error != nil {
			return gone.Error
		}
		if err := t.removeMemories(r); err != nil {
			return err
		}
		return t.loosen(named)
	})
	return deleted, err
}

// partsOfRuns are the tables whose rows belong to a run.
var partsOfRuns = []string{"events", "messages"}

func (t *tx) removeMemories(r Removal) error {
	for spaces := range slices.Chunk(r.Spaces, batchSize) {
		if err := t.Exec("DELETE FROM memories WHERE graph IN ?", spaces).Error; err != nil {
			return err
		}
	}
	for _, m := range r.Remembered {
		err := t.Exec("DELETE FROM memories WHERE graph = ? AND user_id = ? AND conversation = ? AND run_id = ?", m.Graph, m.User, m.Conversation, m.RunID).Error
		if err != nil {
			return err
		}
	}
	for _, c := range r.Conversations {
		err := t.Exec(`DELETE FROM memories WHERE graph = ? AND user_id = ? AND conversation = ? AND kind = 'turn'
			AND NOT EXISTS (SELECT 1 FROM runs WHERE graph = ? AND user_id = ? AND conversation = ? AND conversation <> '')`,
			c.Space, c.User, c.Name, c.Graph, c.User, c.Name).Error
		if err != nil {
			return err
		}
	}
	return nil
}

// DeleteEvalsBefore deletes the evals that began before a time and no longer run, one to a transaction.
func (s *Store) DeleteEvalsBefore(ctx context.Context, before time.Time) (deleted int, err error) {
	old, err := all[Eval](s.read(ctx).Select("id").
		Where("created_at < ? AND (status <> ? OR lease_until < ?)", before.UTC(), EvalRunning, fromNow(0)))
	for _, e := range old {
		if err := s.write(ctx, func(t *tx) error { return t.Exec("DELETE FROM evals WHERE id = ?", e.ID).Error }); err != nil {
			return deleted, err
		}
		deleted++
	}
	return deleted, err
}

// Tally counts a graph's runs that have one status.
type Tally struct {
	Graph, Status string
	Runs          int
}

// Unfinished counts the runs that are queued, running or waiting.
func (s *Store) Unfinished(ctx context.Context) ([]Tally, error) {
	return all[Tally](s.read(ctx).Table("runs").Select("graph, status, count(*) AS runs").
		Where("status IN ('queued', 'running', 'waiting')").Group("status, graph"))
}
