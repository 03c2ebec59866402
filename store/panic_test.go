package store

import "testing"

func TestAWriteThatPanicsFailsAlone(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		err := s.write(t.Context(), func(t *tx) error {
			if err := t.setMark(connectionsMark, "half"); err != nil {
				return err
			}
			panic("a bug")
		})
		if revision := must(s.ConnectionsRevision(t.Context())); err == nil || revision != "" {
			t.Errorf("the write gave %v, and left %q", err, revision)
		}
		is(t, s.SaveConnection(t.Context(), "c", nil, true), nil)
	})
}
