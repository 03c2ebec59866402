package store

import (
	"gorm.io/gorm/clause"
)

// StateChange changes one memory of the kind "state", of which a graph, user, conversation and node have at most one.
type StateChange struct {
	// Memory is what to store. With no Data, the stored one is deleted instead.
	Memory Memory
	// IfNew leaves a stored one as it is.
	IfNew bool
	// Describe is given the Data that was stored before, or nil, and returns that of the commit's last event.
	// It may be called more than once, and the last call counts.
	Describe func(before []byte) []byte
}

// changeState returns the Data that was stored before. Changes of one key take turns, in every process.
func (t *tx) changeState(c *StateChange) (before []byte, err error) {
	m := c.Memory
	for {
		if m.Data != nil {
			if added := t.Clauses(clause.OnConflict{DoNothing: true}).Create(new(m)); added.Error != nil || added.RowsAffected > 0 {
				return nil, added.Error
			}
		}
		// An update that changes nothing holds the row against other changes.
		var held Memory
		found := t.Raw(`UPDATE memories SET run_id = run_id
			WHERE kind = 'state' AND graph = ? AND user_id = ? AND conversation = ? AND node = ? RETURNING id, data`,
			m.Graph, m.User, m.Conversation, m.Node).Scan(&held)
		switch {
		case found.Error != nil || found.RowsAffected == 0 && m.Data == nil:
			return nil, found.Error
		case found.RowsAffected == 0: // Another process deleted it between the two statements.
		case m.Data == nil:
			return held.Data, t.Exec("DELETE FROM memories WHERE id = ?", held.ID).Error
		case c.IfNew:
			return held.Data, nil
		default:
			return held.Data, t.Exec("UPDATE memories SET data = ?, run_id = ?, created_at = ? WHERE id = ?", m.Data, m.RunID, m.CreatedAt, held.ID).Error
		}
	}
}
