package runtime_test

import (
	"net/http"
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

// claiming posts each item that it is the first to see, after a check of it at this path.
func claiming(items, check string) string {
	return forEach("items: "+items+", concurrency: 1, result: '{{ nodes.claim.new }}'",
		"claim: {type: state, settings: {op: add_if_new, key: '{{ item }}'}}, fresh: {type: switch, settings: {cases: [{port: new, when: nodes.claim.new}]}}, "+
			"get: {type: http, settings: {url: '$R/"+check+"/{{ item }}'}}, "+postItem, "claim fresh", "fresh.new get", "get w")
}

func TestARetryWithAMendedBodyFindsItsUnfinishedKeysNewAgain(t *testing.T) {
	r := newRig(t)
	for _, path := range []string{"/first/b", "/first/c", "/second/b", "/second/c"} {
		r.handle(path, http.NotFound)
	}
	const items = "[a, b, b, c]"
	run := r.run(claiming(items, "first"), runtime.Failed)
	run, err := r.Retry(t.Context(), run.ID, runtime.Retry{Source: r.source(claiming(items, "second"))}, patience)
	r.must(err)
	r.wantStatus(run, runtime.Failed)

	// Meanwhile c is given back, and another run takes it.
	r.run(document("free: {type: state, settings: {op: delete, key: c}}", "in free"), runtime.Succeeded)
	r.run(claiming("[c]", "other"), runtime.Succeeded)

	run, err = r.Retry(t.Context(), run.ID, runtime.Retry{Source: r.source(claiming(items, "third"))}, patience)
	r.must(err)
	r.must(r.decide(r.wantStatus(run, runtime.Waiting), runtime.Approve, "")) // The first run's write of a was not carried over.
	if got := r.rest(run.ID, runtime.Succeeded).Output; string(got) != "[false,true,false,false]" {
		t.Errorf("it found new: %s", got)
	}
	r.wantRequests("GET /first/a", "POST /w/a", "GET /first/b", "GET /first/c", "GET /second/b", "GET /second/c",
		"GET /other/c", "POST /w/c", "GET /third/b", "POST /w/b")
}

func TestARetryThatStartsOverFindsItsUnfinishedKeyNewAgain(t *testing.T) {
	r := newRig(t)
	r.handle("/first/a", http.NotFound)
	failed := r.run(claiming("[a]", "first"), runtime.Failed)
	r.handle("/first/a", nil)
	run, err := r.Retry(t.Context(), failed.ID, runtime.Retry{StartOver: true, Evidence: []string{"It is there now."}}, patience)
	r.must(err)
	r.wantEffects(r.wantStatus(run, runtime.Succeeded), "e[0]/w delivered")
}
