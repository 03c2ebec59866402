package runtime_test

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

var anyCrash = rapid.Custom(func(t *rapid.T) crash {
	c := crash{AtWrite: rapid.Bool().Draw(t, "at a write"), Frozen: rapid.Bool().Draw(t, "frozen")}
	if c.After = rapid.IntRange(0, 40).Draw(t, "after"); c.AtWrite {
		c.After %= 4
	}
	return c
})

// -rapid.checks=N tries more graphs.
func TestACrashedRunEndsAsAnUndisturbedOneCouldOrInDoubt(t *testing.T) {
	db, err := store.OpenMemory(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	var crashes, doubts int
	rapid.Check(t, func(t *rapid.T) {
		s, concurrent := drawSketch(t), rapid.Bool().Draw(t, "concurrent")
		t.Log(document(s.lines, s.edges...))
		calm, stormy := newTrial(t, db, s, concurrent), newTrial(t, db, s, concurrent)
		calm.play(nil)
		stormy.play(rapid.SliceOfN(anyCrash, 1, 6).Draw(t, "crashes"))
		if calm.doubts > 0 {
			t.Error("an undisturbed run was in doubt")
		}
		for id, node := range stormy.run.Nodes {
			// A write that a person vouched for has the empty receipt.
			other := calm.run.Nodes[id].Result
			if node.Result != nil && other != nil && string(node.Result) != "{}" && !bytes.Equal(node.Result, other) {
				t.Errorf("%s gave %s, and %s when undisturbed", id, node.Result, other)
			}
		}
		crashes, doubts = crashes+stormy.crashes, doubts+stormy.doubts
	})
	if t.Logf("%d crashes left %d doubts", crashes, doubts); !t.Failed() && doubts == 0 {
		t.Error("no crash landed on a write")
	}
}

// A trial is one run of a sketch.
type trial struct {
	*rapid.T
	world           *crashingWorld
	run             *runtime.Run
	crashes, doubts int
}

func newTrial(t *rapid.T, db *store.Store, s *sketch, concurrent bool) *trial {
	return &trial{T: t, world: &crashingWorld{
		store: db, sketch: s, concurrent: concurrent, requests: map[string]int{}, deliveries: map[string][]delivery{},
	}}
}

func (t *trial) must(err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

// play takes the run as far as truthful answers can, and checks it.
func (t *trial) play(crashes []crash) {
	w, ctx := t.world, t.Context()
	engine := runtime.New(runtime.Config{Store: w.store, Types: builtin.Registry(), World: w})
	id, err := engine.Create(ctx, runtime.Start{Source: []byte(document(w.sketch.lines, w.sketch.edges...)), Input: []byte(`{"n": 1}`)})
	t.must(err)
	w.crashes = crashes
	for spell := 0; ; spell++ {
		_, journal, _, err := w.store.Journal(ctx, id, 0)
		if t.must(err); spell > 200 {
			t.Fatal("the run does not come to rest")
		}
		w.revive(journal)
		if t.run, err = engine.Advance(ctx, id); errors.Is(err, store.ErrFenced) && w.crashed != nil {
			t.crashes++
			continue
		}
		t.must(err)
		d, ok := t.answer()
		if !ok {
			break
		}
		t.must(engine.Decide(ctx, id, d, "tester"))
	}
	_, journal, _, err := w.store.Journal(ctx, id, 0)
	t.must(err)
	w.revive(journal)
	for _, fault := range w.faults {
		t.Error(fault)
	}
	want := w.sketch.forecast()
	t.checkEnd(want)
	t.checkNodes(want)
	t.checkChannels(want)
}

// answer leaves only a refused write in doubt, since no attempt at that can end the doubt.
func (t *trial) answer() (runtime.Decision, bool) {
	for _, p := range t.run.Pending {
		d, f := runtime.Decision{ID: p.ID, Decision: runtime.Approve}, t.world.sketch.fates[p.Node]
		switch {
		case p.Kind == runtime.PendingApproval && f == rejected:
			d.Decision = runtime.Reject
		case p.Kind == runtime.PendingInDoubt:
			if t.doubts++; f == refused {
				continue
			}
			if d.Decision = runtime.Resend; t.delivered(p.Node) {
				d.Decision = runtime.MarkDelivered
			}
		}
		return d, true
	}
	return runtime.Decision{}, false
}

func (t *trial) delivered(node string) bool {
	return slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(t.world.deliveries))...), func(d delivery) bool { return d.node == node })
}

func (t *trial) checkEnd(want forecast) {
	switch run := t.run; {
	case run.Status == runtime.Succeeded && want.fatal == nil:
	case run.Status == runtime.Failed && slices.Contains(want.fatal, run.Error.Node):
	case run.Status == runtime.Waiting && len(run.Pending) > 0:
	default:
		t.Errorf("the run is %s (%v), and the nodes that can fail it are %q", run.Status, run.Error, want.fatal)
	}
}

func (t *trial) checkNodes(want forecast) {
	for _, step := range t.world.sketch.steps {
		starts, ends := t.world.count(step.id, "node.started", "node.skipped"), t.world.count(step.id, "node.finished", "node.failed", "node.skipped")
		switch got := t.run.Nodes[step.id].Status; {
		case starts > 1 || ends > starts:
			t.Errorf("%s began %d times and ended %d times", step.id, starts, ends)
		case got == want.statuses[step.id]:
		case ends > 0 || t.run.Status == runtime.Succeeded:
			t.Errorf("%s is %q, want %q", step.id, got, want.statuses[step.id])
		case starts > 0 && (want.statuses[step.id] == "" || want.statuses[step.id] == runtime.Skipped):
			t.Errorf("%s began, and should not have", step.id)
		}
	}
}

func (t *trial) checkChannels(want forecast) {
	for channel, got := range t.world.deliveries {
		if got[0].node != want.owners[channel] || len(slices.Compact(slices.Clone(got))) > 1 || len(got) > 1 && !t.world.sketch.idempotent[channel] {
			t.Errorf("%s got %+v, want one delivery from %q", channel, got, want.owners[channel])
		}
		if !slices.ContainsFunc(t.run.Effects, func(e runtime.Effect) bool { return e.Key == got[0].key && e.Node == got[0].node }) {
			t.Errorf("the ledger lacks %+v", got[0])
		}
	}
	for channel, owner := range want.owners {
		if t.run.Status == runtime.Succeeded && t.world.deliveries[channel] == nil {
			t.Errorf("%s never delivered on %s", owner, channel)
		}
	}
	for _, e := range t.run.Effects {
		switch arrived := t.delivered(e.Node); {
		case e.Status == runtime.EffectInDoubt && t.crashes > 0 && t.run.Status != runtime.Succeeded:
		case e.Status == runtime.EffectDelivered && arrived && e.Owner == e.Node:
		case e.Status == runtime.EffectFailed && !arrived:
		case e.Status == runtime.EffectSuperseded && !arrived && t.delivered(e.Owner) && e.Owner == strings.TrimSuffix(e.Node, "out")+"send":
		default:
			t.Errorf("the ledger has %+v, and the receiver %+v", e, t.world.deliveries)
		}
	}
}
