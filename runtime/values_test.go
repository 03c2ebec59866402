package runtime_test

import (
	"strings"
	"testing"

	"tenon/runtime"
)

func TestExactlyOneRunFindsAKeyNew(t *testing.T) {
	rigs := []*rig{newRig(t)}
	if onPostgres {
		rigs = append(rigs, newRigOn(t, rigs[0].database))
	}
	source := forEach("items: '{{ 1..10 }}', concurrency: 10, result: '{{ nodes.claim.new }}'",
		`claim: {type: state, settings: {op: add_if_new, key: '{{ repeat("k", 4000) }}{{ item }}'}}`)
	ids := make([]string, 8)
	for i := range ids {
		ids[i] = rigs[i%len(rigs)].begin(source)
	}
	won := 0
	for _, id := range ids {
		won += strings.Count(string(rigs[0].rest(id, runtime.Succeeded).Output), "true")
	}
	if won != 10 {
		t.Errorf("10 keys were found new %d times", won)
	}
}

func TestAResumedRunStillFindsItsOwnKeyNew(t *testing.T) {
	r := newRig(t)
	source := document("claim: {type: state, settings: {op: add_if_new, key: k}}\nend: {type: output.response, settings: {value: '{{ nodes.claim.new }}'}}", "in claim", "claim end")
	first := r.run(source, runtime.Succeeded)
	row, journal, _, err := r.store.Journal(t.Context(), first.ID, 0)
	r.must(err)
	for journal[len(journal)-1].Type != "state.changed" {
		journal = journal[:len(journal)-1]
	}
	row.ID, row.Status, row.FinishedAt = "crashed", "queued", nil
	r.must(r.store.CreateRun(t.Context(), row, nil, journal))
	if resumed, next := r.rest("crashed", runtime.Succeeded), r.run(source, runtime.Succeeded); string(resumed.Output) != "true" || string(next.Output) != "false" {
		t.Errorf("the resumed run found new: %s, and the next run: %s", resumed.Output, next.Output)
	}
}
