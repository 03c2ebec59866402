package runtime_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

const yearlyGraph = `version: 1
name: yearly
nodes:
  start: {type: input, settings: {schedule: {cron: "@yearly", timezone: Asia/Tokyo, input: {at: "{{ trigger.scheduled_at }}"}}}}
  next: %s
edges: [{from: start, to: next}]
`

// overdueSince2020 publishes a yearly graph as if every process had been down since its tick of 2020, and returns its ticks.
func (r *rig) overdueSince2020(name, node string) []store.Tick {
	ctx := r.t.Context()
	_, err := r.store.SaveGraph(ctx, store.Draft{Name: name}, store.AnyRevision)
	r.must(err)
	_, err = r.store.Publish(ctx, name, fmt.Appendf(nil, yearlyGraph, node), &store.Timetable{
		Cron: "@yearly", Timezone: "Asia/Tokyo", Next: func(time.Time) time.Time { return time.Date(2019, 12, 31, 15, 0, 0, 0, time.UTC) },
	}, nil)

	r.must(err)
	for since := time.Now(); time.Since(since) < patience; time.Sleep(5 * time.Millisecond) {
		ticks, err := r.store.Ticks(ctx, name)
		if r.must(err); len(ticks) > 0 {
			return ticks
		}
	}
	r.t.Fatal("the schedule never ticked")
	return nil
}

func TestMissedTicksMakeOneRunAndARefusedOneIsKept(t *testing.T) {
	r := newRig(t)
	ticks := r.overdueSince2020("late", `{type: output.response, settings: {value: ["{{ input.at }}", "{{ trigger.scheduled_at }}"]}}`)
	if len(ticks) != 2 || ticks[0].Outcome != runtime.TickStarted || ticks[1].Outcome != runtime.TickMissed || ticks[1].At.Year() > 2020 {
		t.Fatalf("the ticks are %+v", ticks)
	}
	run, err := r.Get(t.Context(), ticks[0].RunID, patience)
	r.must(err)
	year := run.CreatedAt.UTC().Add(9 * time.Hour).Year()
	if want := fmt.Sprintf(`["%[1]d-01-01T00:00:00+09:00","%[1]d-01-01T00:00:00+09:00"]`, year); string(run.Output) != want || run.Version != 1 {
		t.Errorf("version %d gave %s, want %s", run.Version, run.Output, want)
	}

	ticks = r.overdueSince2020("broken", `{type: agent, settings: {model: gone/x, prompt: Hi}}`)
	if ticks[0].Outcome != runtime.TickRefused || !strings.Contains(string(ticks[0].Refusal), "unknown_connection") {
		t.Errorf("the tick is %+v", ticks[0])
	}
	schedule, err := r.store.Schedule(t.Context(), "broken")
	if r.must(err); !schedule.NextAt.After(time.Now()) {
		t.Errorf("after a refusal, the schedule waits for %s", schedule.NextAt)
	}
}

// A store in memory drops every job.
func TestATickWhoseJobIsLostStillComes(t *testing.T) {
	db, err := store.OpenMemory(t.Context())
	r := &rig{t: t, store: db}
	r.must(err)
	connections, _ := runtime.NewConnections(db, nil, nil)
	engine := runtime.New(runtime.Config{Store: db, Types: builtin.Registry(), World: runtime.Live(connections), Lease: time.Second})
	served := make(chan error)
	go func() { served <- engine.Serve(t.Context(), func() {}) }()
	t.Cleanup(func() { r.must(errors.Join(<-served, db.Close())) })

	if ticks := r.overdueSince2020("lost", `{type: transform, settings: {value: 1}}`); ticks[0].Outcome != runtime.TickStarted {
		t.Errorf("the ticks are %+v", ticks)
	}
}
