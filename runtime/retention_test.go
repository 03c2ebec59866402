package runtime_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/google/uuid"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
	"tenon/store"
)

// runWith runs a document until it comes to rest in the status.
func (r *rig) runWith(s runtime.Start, document string, want runtime.Status) *runtime.Run {
	r.t.Helper()
	s.Source = r.source(document)
	run, err := r.Start(r.t.Context(), s, patience)
	r.must(err)
	return r.wantStatus(run, want)
}

// upload stores a file, and returns an input that has it.
func (r *rig) upload(text string) (input []byte) {
	file, err := r.Files().Put(r.t.Context(), nodes.Upload{Bytes: []byte(text)})
	r.must(err)
	return graph.JSON(map[string]nodes.File{"file": file})
}

func (r *rig) wantKept(want bool, what string, err error) {
	r.t.Helper()
	if err != nil && !errors.Is(err, store.ErrNotFound) || (err == nil) != want {
		r.t.Errorf("%s: want kept to be %t, got %v", what, want, err)
	}
}

func (r *rig) wantRuns(kept bool, runs ...*runtime.Run) {
	r.t.Helper()
	for i, run := range runs {
		_, err := r.store.Run(r.t.Context(), run.ID)
		r.wantKept(kept, fmt.Sprint("run ", i), err)
	}
}

func (r *rig) wantFiles(kept bool, texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		_, err := r.store.File(r.t.Context(), store.Digest([]byte(text)))
		r.wantKept(kept, "the file "+text, err)
	}
}

func (r *rig) wantMemories(f store.MemoryFilter, want int) {
	r.t.Helper()
	found, _, err := r.store.Memories(r.t.Context(), f)
	if r.must(err); len(found) != want {
		r.t.Errorf("%+v chooses %d memories, want %d", f, len(found), want)
	}
}

func (r *rig) expire(before time.Time, want runtime.Expired) {
	r.t.Helper()
	got, err := r.Expire(r.t.Context(), before, true)
	if r.must(err); got != want {
		r.t.Errorf("got %+v, want %+v", got, want)
	}
}

var (
	passing = document("out: {type: output.response, settings: {value: 1}}", "in out")
	talking = document("a: {type: agent, settings: {model: m/x, prompt: hi}}", "in a")
)

func stating(scope string) string {
	return document("s: {type: state, settings: {op: set, key: k, value: '{{ input }}', scope: "+scope+"}}", "in s")
}

func TestRetentionDeletesOnlyWhatIsOldAndOver(t *testing.T) {
	r := newRig(t, modeltest.Reply{Text: "1"}, modeltest.Reply{Text: "2"}, modeltest.Reply{Text: "3"})
	ctx := t.Context()
	old := r.runWith(runtime.Start{Input: r.upload("of an old run"), IdempotencyKey: "k"}, passing, runtime.Succeeded)
	waiting := r.runWith(runtime.Start{Input: r.upload("of a waiting run")}, posting("approval: always"), runtime.Waiting)
	late := r.run(posting("approval: always"), runtime.Waiting)
	stated := r.runWith(runtime.Start{Input: r.upload("in state")}, stating("graph"), runtime.Succeeded)
	r.runWith(runtime.Start{Conversation: "over"}, talking, runtime.Succeeded)
	r.runWith(runtime.Start{Conversation: "going on"}, talking, runtime.Succeeded)
	r.upload("never used")
	r.upload("uploaded again")
	_, err := r.store.SaveGraph(ctx, store.Draft{Name: "g"}, store.AnyRevision)
	r.must(err)
	for i, lease := range []time.Duration{-time.Second, time.Hour} {
		r.must(r.store.CreateEval(ctx, store.Eval{ID: fmt.Sprint(i), Graph: "g", CreatedAt: time.Now(), Setup: []byte("{}"), Summary: []byte("{}")}, lease, 9))
	}

	cutoff := time.Now()
	r.upload("uploaded again")
	r.must(r.decide(late, runtime.Approve, ""))
	r.rest(late.ID, runtime.Succeeded)
	turn := r.runWith(runtime.Start{Conversation: "going on"}, talking, runtime.Succeeded)
	r.expire(cutoff, runtime.Expired{Runs: 4, Evals: 1, Files: 2, Documents: 2})

	r.wantRuns(false, old, stated)
	r.wantRuns(true, waiting, late, turn)
	r.wantFiles(false, "of an old run", "never used")
	r.wantFiles(true, "of a waiting run", "in state", "uploaded again")
	r.wantMemories(store.MemoryFilter{Graph: "g", Conversation: "over"}, 0)
	r.wantMemories(store.MemoryFilter{Graph: "g", Conversation: "going on"}, 4)
	r.wantMemories(store.MemoryFilter{Graph: "g", Kind: "state"}, 1)
	if again := r.runWith(runtime.Start{IdempotencyKey: "k"}, passing, runtime.Succeeded); again.ID == old.ID {
		t.Error("the key of a deleted run is still taken")
	}
	r.restart() // So that the document must be read again.
	r.must(r.decide(waiting, runtime.Approve, ""))
	r.rest(waiting.ID, runtime.Succeeded)
}

func TestRetentionKeepsChainsWholeAndDoubtsInSight(t *testing.T) {
	r := newRig(t)
	r.handle("/w", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	unseen := r.run(posting("on_doubt: fail"), runtime.Failed)
	seen := r.run(posting("retries: 0"), runtime.Waiting)
	r.must(r.decide(seen, runtime.Fail, ""))
	r.rest(seen.ID, runtime.Failed)
	inItem := r.run(document("each: {type: for_each, settings: {items: [1], body: {nodes: {w: {type: http, settings: {method: POST, url: $R/w}}}}}}", "in each"), runtime.Waiting)
	r.must(r.decide(inItem, runtime.Fail, ""))
	r.rest(inItem.ID, runtime.Failed)
	r.handle("/w", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	first := r.run(posting("retries: 0"), runtime.Failed)

	cutoff := time.Now()
	r.handle("/w", nil)
	retry, err := r.Retry(t.Context(), first.ID, runtime.Retry{Evidence: []string{"It is allowed now."}}, patience)
	r.must(err)
	r.expire(cutoff, runtime.Expired{Runs: 2, Documents: 1, InDoubt: 1})
	r.wantRuns(true, unseen, first, retry)
	r.expire(time.Now(), runtime.Expired{Runs: 2, Documents: 1, InDoubt: 1})
	r.wantRuns(false, seen, inItem, first, retry)
}

func TestRetentionGoesThroughManyBatchesAndTakesAPlaysStateAlong(t *testing.T) {
	r := newRig(t)
	then := time.Now()
	var id string
	for range 230 {
		id = uuid.Must(uuid.NewV7()).String()
		row := store.Run{ID: id, Graph: "g", Status: "succeeded", Script: []byte("{}"), CreatedAt: then, FinishedAt: &then}
		r.must(r.store.CreateRun(t.Context(), row, nil, []store.Event{{Seq: 1, Type: "run.started", At: then}}))
	}
	space := runtime.MemorySpace("g", true) + "/" + id
	r.must(r.store.Remember(t.Context(), store.Memory{ID: "m", Graph: space, Kind: "state"}))
	r.expire(time.Now(), runtime.Expired{Runs: 230})
	r.wantMemories(store.MemoryFilter{Graph: space}, 0)
}
