package store

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"
)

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

// removedAtOnce bounds the events that one transaction deletes, unless one run has more. Without it, a batch
// of long runs would keep SQLite's one writer, and on Postgres would outlast writeTimeout at every try.
const removedAtOnce = 50_000

// Remove deletes runs with their journals and inboxes. If one of them has not ended, it is ErrConflict.
// It may take several transactions. The oldest runs go first, so that none is ever left without its retry.
func (s *Store) Remove(ctx context.Context, r Removal) (deleted int, err error) {
	left, err := all[struct {
		ID     string
		Events int
	}](s.read(ctx).Table("runs").Where("id IN ?", r.Runs).Order("id").
		Select("id, COALESCE((SELECT max(seq) FROM events WHERE run_id = runs.id), 0) AS events"))
	for len(left) > 0 && err == nil {
		var ids []string
		for events := 0; len(left) > 0 && (ids == nil || events+left[0].Events <= removedAtOnce); left = left[1:] {
			ids, events = append(ids, left[0].ID), events+left[0].Events
		}
		var gone int
		gone, err = s.removePart(ctx, r, ids)
		deleted += gone
	}
	return deleted, err
}

func (s *Store) removePart(ctx context.Context, r Removal, ids []string) (deleted int, err error) {
	var named []string
	if r.Erase {
		var data []*gorm.DB
		for _, table := range partsOfRuns {
			data = append(data, s.read(ctx).Table(table).Select("data").Where("run_id IN ?", ids))
		}
		if named, err = s.filesNamedBy(ctx, data...); err != nil {
			return 0, err
		}
	}
	return s.writeCounted(ctx, func(t *tx) (int64, error) {
		if err := t.lock("removal"); err != nil {
			return 0, err
		}
		if unfinished, err := exists(t.Table("runs").Where("id IN ? AND finished_at IS NULL", r.Runs)); unfinished || err != nil {
			return 0, cmp.Or(err, ErrConflict)
		}
		for _, table := range partsOfRuns {
			if err := t.Exec("DELETE FROM "+table+" WHERE run_id IN ?", ids).Error; err != nil {
				return 0, err
			}
		}
		gone, err := touched(t.Exec("DELETE FROM runs WHERE id IN ?", ids))
		if err != nil {
			return 0, err
		}
		if err := t.removeMemories(r); err != nil {
			return 0, err
		}
		return gone, t.loosen(named)
	})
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
