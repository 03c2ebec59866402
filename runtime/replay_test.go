package runtime_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"tenon/nodes"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
	"tenon/store"
)

// A crash leaves some first part of the journal. This resumes a run from every one of them.
func TestARunResumesFromAnyPartOfItsJournal(t *testing.T) {
	r := newRig(t)
	r.stopServing()
	var modelCalls atomic.Int32
	server := modeltest.NewFunc(t, func(req modeltest.Request) modeltest.Reply {
		modelCalls.Add(1)
		script := []modeltest.Reply{calls("look", "{}"), calls("note", "{}"), {Text: "Too long an answer."}, calls("send", `{"text":"Short."}`)}
		return script[len(slices.DeleteFunc(req.Messages, func(m modeltest.Message) bool { return m.Role != "assistant" }))]
	})
	r.must(r.connections.Save(t.Context(), "steady", nodes.Connection{Type: "openai_compatible", BaseURL: server.URL}))
	r.handle("/look", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"n": 9007199254740993}`)) })
	source := r.source(strings.NewReplacer(
		"model: m/x", "model: steady/x, judge: {criteria: [{name: short, rule: len(candidate.text) < 9}]}",
		"edges:\n", "  note: {type: http, settings: {description: d, method: POST, url: $R/note, approval: never}}\nedges:\n  - {from: note, to: a.tools}\n",
	).Replace(replying("")))

	// finish approves, and answers a doubt truthfully: each intent of the first run did arrive.
	finish := func(id string) *runtime.Run {
		for {
			run, err := r.Advance(t.Context(), id)
			if r.must(err); run.Status != runtime.Waiting {
				return r.wantStatus(run, runtime.Succeeded)
			}
			choices := map[runtime.PendingKind]runtime.Choice{runtime.PendingApproval: runtime.Approve, runtime.PendingInDoubt: runtime.MarkDelivered}
			r.must(r.decide(run, choices[run.Pending[0].Kind], ""))
		}
	}
	id, err := r.Create(t.Context(), runtime.Start{Source: source})
	r.must(err)
	whole := finish(id)
	row, journal, _, err := r.store.Journal(t.Context(), id, 0)
	r.must(err)

	for cut := 1; cut < len(journal); cut++ {
		kept, sent := journal[:cut], len(r.requests())
		modelCalls.Store(0)
		copied := store.Run{ID: fmt.Sprint("cut-", cut), Document: row.Document, Status: "queued"}
		r.must(r.store.CreateRun(t.Context(), copied, nil, kept))
		run := finish(copied.ID)

		count := func(events []store.Event, eventType string) int {
			return len(slices.DeleteFunc(slices.Clone(events), func(e store.Event) bool { return e.Type != eventType }))
		}
		left := func(eventType string) int { return count(journal, eventType) - count(kept, eventType) }
		if got, want := len(r.requests())-sent, left("effect.intended")+left("read.finished"); got != want || int(modelCalls.Load()) != left("model.responded") {
			t.Errorf("cut after %s: %d requests, want %d; %d model calls, want %d", kept[cut-1].Type, got, want, modelCalls.Load(), left("model.responded"))
		}
		if r.wantEffects(run, "note delivered", "send delivered", "out superseded"); string(run.Nodes["a"].Result) != string(whole.Nodes["a"].Result) {
			t.Errorf("cut after %s: the agent gave %s, want %s", kept[cut-1].Type, run.Nodes["a"].Result, whole.Nodes["a"].Result)
		}
		_, resumed, _, _ := r.store.Journal(t.Context(), copied.ID, 0)
		for _, once := range []string{"node.started", "node.finished", "tool.finished", "judge.scored", "agent.rewriting", "effect.delivered"} {
			if count(resumed, once) != count(journal, once) {
				t.Errorf("cut after %s: %d of %s, want %d", kept[cut-1].Type, count(resumed, once), once, count(journal, once))
			}
		}
	}
}

func TestAStoppedRunRecordsTheWriteThatACrashLeftOpen(t *testing.T) {
	r := newRig(t)
	r.stopServing()
	id, err := r.Create(t.Context(), runtime.Start{Source: r.source(posting(""))})
	r.must(err)
	_, err = r.Advance(t.Context(), id)
	r.must(err)
	row, journal, _, _ := r.store.Journal(t.Context(), id, 0)
	intent := slices.IndexFunc(journal, func(e store.Event) bool { return e.Type == "effect.intended" })

	r.must(r.store.CreateRun(t.Context(), store.Run{ID: "crashed", Document: row.Document, Status: "queued"}, nil, journal[:intent+1]))
	r.must(r.Cancel(t.Context(), "crashed", "tester"))
	run, err := r.Advance(t.Context(), "crashed")
	r.must(err)
	r.wantEffects(r.wantStatus(run, runtime.Cancelled), "w in_doubt")
	r.wantRepeats(1)
}
