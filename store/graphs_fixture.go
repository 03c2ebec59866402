package store

import "context"

// SaveFixture replaces a graph's fixture, and leaves its revision alone. nil is no fixture.
// If the graph is gone, or its fixture is no longer old, the error is ErrConflict.
func (s *Store) SaveFixture(ctx context.Context, name string, old, fixture []byte) error {
	return s.write(ctx, func(t *tx) error {
		row := liveGraph(t.DB, name)
		if len(old) == 0 {
			row = row.Where("COALESCE(LENGTH(fixture), 0) = 0")
		} else {
			row = row.Where("fixture = ?", old)
		}
		return affected(row.Update("fixture", fixture), ErrConflict)
	})
}
