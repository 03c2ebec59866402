package store

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestARemovalNeverTakesAnUnfinishedRun(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		is(t, s.CreateRun(ctx, Run{ID: "r", Status: queued}, nil, nil), nil)
		is(t, errOf(s.Remove(ctx, Removal{Runs: []string{"r"}})), ErrConflict)
		is(t, errOf(s.Run(ctx, "r")), nil)
	})
}

func endedRun(t *testing.T, s *Store, id string, last Event) {
	t.Helper()
	is(t, s.CreateRun(t.Context(), Run{ID: id, Status: "succeeded", FinishedAt: &noon}, nil, []Event{last}), nil)
}

func TestLongJournalsAreRemovedApartAndTheOldestFirst(t *testing.T) {
	s, ctx := open(t, Options{Dir: t.TempDir()}), t.Context()
	for _, id := range []string{"a", "b", "c"} {
		endedRun(t, s, id, Event{Seq: 60_000})
	}
	must(s.writes.Exec("CREATE TRIGGER cut BEFORE DELETE ON runs WHEN old.id = 'c' BEGIN SELECT RAISE(ABORT, 'cut'); END"))
	if deleted, err := s.Remove(ctx, Removal{Runs: []string{"c", "b", "a"}}); deleted != 2 || err == nil {
		t.Errorf("it deleted %d runs, with the error %v", deleted, err)
	}
	is(t, errOf(s.Run(ctx, "b")), ErrNotFound)
	equal(t, len(journalOf(t, s, "c")), 1)
}

func TestALimitedKeysGrantKeepsNoFile(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		key, _, err := s.CreateAPIKey(ctx, APIKey{Name: "app", Role: Builder, Graphs: []string{"g"}})
		is(t, err, nil)
		upload := func(text string) string {
			digest := must(s.PutFile(ctx, []byte(text)))
			is(t, s.GrantFile(ctx, key.ID, digest), nil)
			return digest
		}
		wantKept := func(digest string, kept bool) {
			t.Helper()
			equal(t, []bool{errOf(s.File(ctx, digest)) == nil, must(s.FileGranted(ctx, key.ID, digest))}, []bool{kept, kept})
		}
		erased, unused, used := upload("erased"), upload("unused"), upload("used")
		endedRun(t, s, "erased", Event{Seq: 1, Data: []byte(erased)})
		endedRun(t, s, "kept", Event{Seq: 1, Data: []byte(used)})

		must(s.Remove(ctx, Removal{Runs: []string{"erased"}, Erase: true}))
		equal(t, must(s.DeleteLooseFiles(ctx)), 1)
		wantKept(erased, false)
		wantKept(unused, true)

		_, _, err = s.DeleteUnnamed(ctx, time.Now().Add(time.Hour))
		is(t, err, nil)
		wantKept(unused, false)
		wantKept(used, true)
	})
}

func TestALongHexTextIsNotTakenForManyFiles(t *testing.T) {
	s, ctx := closing(t, must(OpenMemory(t.Context()))), t.Context()
	file := must(s.PutFile(ctx, []byte("a file")))
	var dump strings.Builder
	for i := range 1000 {
		dump.WriteString(Digest(fmt.Append(nil, i)))
	}
	endedRun(t, s, "r", Event{Seq: 1, Data: []byte(dump.String() + ` \u003c` + file)})
	allocations := testing.AllocsPerRun(1, func() {
		equal(t, must(s.filesNamedBy(ctx, s.read(ctx).Table("events").Select("data"))), []string{file})
	})
	if allocations > 5000 {
		t.Errorf("%d characters took %.0f allocations", dump.Len(), allocations)
	}
}
