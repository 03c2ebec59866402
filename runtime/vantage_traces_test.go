package runtime

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"tenon/nodes/builtin"
	"tenon/store"
)

func TestAnEditorHoldsOnlyTheItemsThatItShows(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := store.OpenMemory(t.Context())
	must(err)
	defer func() { must(db.Close()) }()
	e := New(Config{Store: db, Types: builtin.Registry(), World: Live(nil)})
	id, err := e.Create(t.Context(), Start{Source: []byte(`
version: 1
name: g
nodes:
  in: {type: input}
  each: {type: for_each, settings: {items: '{{ 1..150 }}', body: {nodes: {a: {type: transform, settings: {value: '{{ item }}'}}}}}}
edges: [{from: in, to: each}]`)})
	must(err)
	_, err = e.Advance(t.Context(), id)
	must(err)

	held, err := e.tracesOf(t.Context(), id, 140)
	must(err)
	got := fmt.Sprint(slices.Sorted(maps.Keys(held.ends)), slices.Sorted(maps.Keys(held.kept)), held.items)
	if want := "[each each[0]/a each[140]/a in] [each[139]] map[each:150]"; got != want {
		t.Errorf("it holds %.200s, want %s", got, want)
	}
}
