package store

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"
)

// Memory is one thing that a graph remembers.
type Memory struct {
	// ID sorts by time.
	ID    string
	Graph string
	// Node is "" for a note, and names the key of a value of state.
	Node string
	// Kind is "turn" (a piece of a conversation's turn), "lesson", "note" or "state".
	Kind string
	// Scope is "conversation", "user" or "graph". User and Conversation are "" where it does not have them.
	Scope        string
	User         string `gorm:"column:user_id"`
	Conversation string
	RunID        string
	CreatedAt    time.Time
	Data         []byte
}

// TrialSpace is the Graph of what a graph's trials remember.
func TrialSpace(graph string) string { return graph + "/trial" }

// Remember stores memories outside any run. A used ID is ErrConflict.
func (s *Store) Remember(ctx context.Context, ms ...Memory) error {
	return s.write(ctx, func(t *tx) error { return t.addMemories(ms) })
}

func (t *tx) addMemories(ms []Memory) error {
	for batch := range slices.Chunk(slices.Clone(ms), batchSize) {
		if err := t.Create(&batch).Error; err != nil {
			return err
		}
	}
	return nil
}

// Recall returns, newest first, the memories that equal like in all but ID, RunID, CreatedAt and Data.
func (s *Store) Recall(ctx context.Context, like Memory, limit int) ([]Memory, error) {
	return all[Memory](s.read(ctx).
		Where("graph = ? AND user_id = ? AND conversation = ? AND kind = ? AND node = ? AND scope = ?",
			like.Graph, like.User, like.Conversation, like.Kind, like.Node, like.Scope).
		Order("created_at DESC, id DESC").Limit(limit))
}

// Turn is what one run added to a conversation.
type Turn struct {
	RunID string
	// Status is the run's now, or "" if no run has that id.
	Status string
	Pieces []Memory
}

// Turns returns the newest turns of a conversation, but for that of the run exceptRun.
// They come oldest first, each with its pieces by ID. node "" means every node.
func (s *Store) Turns(ctx context.Context, graph, node, user, conversation, exceptRun string, turns int) ([]Turn, error) {
	pieces := func() *gorm.DB {
		db := s.read(ctx).Table("memories").Where("kind = 'turn' AND graph = ? AND user_id = ? AND conversation = ?", graph, user, conversation)
		if node != "" {
			db = db.Where("node = ?", node)
		}
		return db
	}
	type piece struct {
		Memory
		Status string
	}
	newest := pieces().Distinct("run_id").Where("run_id <> ?", exceptRun).Order("run_id DESC").Limit(max(turns, 0))
	rows, err := all[piece](pieces().Where("run_id IN (?)", newest).Order("run_id, id").
		Select("*, COALESCE((SELECT status FROM runs WHERE runs.id = memories.run_id), '') AS status"))
	var found []Turn
	for _, row := range rows {
		if len(found) == 0 || found[len(found)-1].RunID != row.RunID {
			found = append(found, Turn{RunID: row.RunID, Status: row.Status})
		}
		last := &found[len(found)-1]
		last.Pieces = append(last.Pieces, row.Memory)
	}
	return found, err
}

// MemoryFilter chooses among one graph's memories. Any other empty field chooses all,
// but a Conversation belongs to its User: with none, it is the conversation of no user.
type MemoryFilter struct {
	Graph                                            string
	ID, Kind, Scope, User, Conversation, Node, RunID string
	// Cursor is the next of the page before.
	Cursor string
	// Limit is 50 if unset, and at most 1000.
	Limit int
}

func (f MemoryFilter) query(db *gorm.DB) *gorm.DB {
	if f.Conversation != "" {
		db = db.Where("user_id = ?", f.User)
	}
	return db.Where("graph = ?", f.Graph).Where(&Memory{
		ID: f.ID, Kind: f.Kind, Scope: f.Scope, User: f.User, Conversation: f.Conversation, Node: f.Node, RunID: f.RunID,
	})
}

// Memories lists memories, newest first. next is empty on the last page.
func (s *Store) Memories(ctx context.Context, f MemoryFilter) (ms []Memory, next string, err error) {
	return page(f.query(s.read(ctx)), f.Cursor, f.Limit, func(m Memory) string { return m.ID })
}

// Forget deletes all that a filter chooses, whatever its Cursor and Limit.
func (s *Store) Forget(ctx context.Context, f MemoryFilter) (deleted int, err error) {
	return s.writeCounted(ctx, func(t *tx) (int64, error) { return touched(f.query(t.DB).Delete(&Memory{})) })
}
