package store

import (
	"fmt"
	"testing"
)

func TestOfSavesOverOneFixtureOneWins(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		is(t, s.SaveFixture(t.Context(), "g", nil, []byte("no graph")), ErrConflict)
		g := must(s.SaveGraph(t.Context(), draft("g", "one"), AnyRevision))
		for round := range 2 {
			won := winner(t, race(5, func(i int) error {
				return s.SaveFixture(t.Context(), "g", g.Fixture, fmt.Append(nil, round, i))
			}), ErrConflict)
			g = must(s.Graph(t.Context(), "g"))
			equal(t, string(g.Fixture), fmt.Sprint(round, won))
		}
		is(t, s.SaveFixture(t.Context(), "g", g.Fixture, nil), nil)
		g = must(s.Graph(t.Context(), "g"))
		equal(t, g.Fixture == nil, true)
		equal(t, g.Revision, 1)
	})
}

func TestAVersionKeepsItsOverride(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		must(s.SaveGraph(t.Context(), draft("g", "one"), AnyRevision))
		must(s.Publish(t.Context(), "g", []byte("one"), nil, nil))
		must(s.Publish(t.Context(), "g", []byte("one"), nil, []byte("why")))
		versions := must(s.Versions(t.Context(), "g"))
		equal(t, []string{string(versions[0].Override), string(versions[1].Override)}, []string{"why", ""})
	})
}
