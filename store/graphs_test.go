package store

import (
	"fmt"
	"testing"
)

func draft(name, source string) Draft { return Draft{Name: name, Source: []byte(source)} }

func TestADraftKeepsItsBytesAndItsFixture(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		want := Draft{Name: "g", Description: "First.", Source: []byte("\xef\xbb\xbf# note\r\n\x00"), Fixture: []byte("cases: []")}
		equal(t, must(s.SaveGraph(t.Context(), want, AnyRevision)).Draft, want)

		must(s.SaveGraph(t.Context(), draft("g", "two"), AnyRevision))
		got := must(s.Graph(t.Context(), "g"))
		equal(t, got.Draft, Draft{Name: "g", Source: []byte("two"), Fixture: want.Fixture})
		equal(t, got.Revision, 2)
		equal(t, got.UpdatedAt.IsZero(), false)

		got.Source = nil
		equal(t, must(s.Graphs(t.Context())), []Graph{got})
	})
}

func TestAStaleSaveIsRefused(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		is(t, errOf(s.SaveGraph(t.Context(), draft("g", ""), 1)), ErrConflict)
		is(t, errOf(s.Graph(t.Context(), "g")), ErrNotFound)
		for _, expect := range []int{NoRevision, 1} {
			won := winner(t, race(10, func(i int) error {
				return errOf(s.SaveGraph(t.Context(), draft("g", fmt.Sprint(i)), expect))
			}), ErrConflict)
			got := must(s.Graph(t.Context(), "g"))
			equal(t, string(got.Source), fmt.Sprint(won))
			equal(t, got.Revision, expect+1)
		}
	})
}

func TestVersionsAreNumberedAndNeverChange(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		is(t, errOf(s.Publish(t.Context(), "g", []byte("one"), nil, nil)), ErrNotFound)
		must(s.SaveGraph(t.Context(), draft("g", "one"), AnyRevision))
		is(t, errOf(s.Version(t.Context(), "g", 0)), ErrNotFound)

		equal(t, must(s.Publish(t.Context(), "g", []byte("one"), nil, nil)).Number, 1)
		equal(t, must(s.Publish(t.Context(), "g", []byte("two"), nil, nil)).Number, 2)
		saved := must(s.SaveGraph(t.Context(), draft("g", "three"), 1))

		equal(t, saved.Version, 2)
		equal(t, saved.Published, Digest([]byte("two")))
		equal(t, string(must(s.Version(t.Context(), "g", 1)).Source), "one")
		equal(t, string(must(s.Version(t.Context(), "g", 0)).Source), "two")
		is(t, errOf(s.Version(t.Context(), "g", 3)), ErrNotFound)
		versions := must(s.Versions(t.Context(), "g"))
		equal(t, []int{len(versions), versions[0].Number}, []int{2, 2})
	})
}

func TestARecreatedGraphInheritsNothing(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		old := must(s.SaveGraph(t.Context(), Draft{Name: "g", Source: []byte("old"), Fixture: []byte("old")}, NoRevision))
		version := must(s.Publish(t.Context(), "g", old.Source, nil, nil))
		is(t, s.CreateRun(t.Context(), Run{ID: "r", Graph: "g", Version: 1, Document: version.Document, Status: waiting}, nil, nil), nil)

		is(t, s.DeleteGraph(t.Context(), "g", AnyRevision), nil)
		is(t, s.DeleteGraph(t.Context(), "g", AnyRevision), ErrNotFound)
		is(t, errOf(s.Publish(t.Context(), "g", old.Source, nil, nil)), ErrNotFound)
		is(t, errOf(s.SaveGraph(t.Context(), old.Draft, old.Revision)), ErrConflict)
		equal(t, len(must(s.Graphs(t.Context()))), 0)

		fresh := must(s.SaveGraph(t.Context(), draft("g", "new"), NoRevision))
		equal(t, fresh, Graph{Draft: draft("g", "new"), Revision: 2, UpdatedAt: fresh.UpdatedAt})
		is(t, errOf(s.Version(t.Context(), "g", 0)), ErrNotFound)
		equal(t, must(s.Publish(t.Context(), "g", fresh.Source, nil, nil)).Number, 2)
		equal(t, must(s.Document(t.Context(), must(s.Run(t.Context(), "r")).Document)), old.Source)
	})
}

func TestExamplesAreSeededOnce(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		must(s.SaveGraph(t.Context(), draft("a", "mine"), AnyRevision))
		examples := []Draft{draft("a", "example"), draft("b", "example")}
		is(t, s.SeedGraphs(t.Context(), examples), nil)
		equal(t, string(must(s.Graph(t.Context(), "a")).Source), "mine")

		is(t, s.DeleteGraph(t.Context(), "b", AnyRevision), nil)
		is(t, s.SeedGraphs(t.Context(), examples), nil)
		is(t, errOf(s.Graph(t.Context(), "b")), ErrNotFound)
	})
}

func TestAStaleDeleteIsRefused(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		must(s.SaveGraph(t.Context(), draft("g", "seen"), AnyRevision))
		must(s.SaveGraph(t.Context(), draft("g", "saved since"), AnyRevision))
		is(t, s.DeleteGraph(t.Context(), "g", 1), ErrConflict)
		equal(t, string(must(s.Graph(t.Context(), "g")).Source), "saved since")
		is(t, s.DeleteGraph(t.Context(), "g", 2), nil)
	})
}
