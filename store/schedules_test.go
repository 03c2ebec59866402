package store

import (
	"errors"
	"sync"
	"testing"
	"time"
)

func hourly(zone string) *Timetable {
	return &Timetable{Cron: "@hourly", Timezone: zone, Next: func(t time.Time) time.Time { return t.Truncate(time.Hour).Add(time.Hour) }}
}

func pastTick(from Schedule) Advancement {
	return Advancement{From: from, Next: from.NextAt.Add(time.Hour), Ticks: []Tick{{At: from.NextAt, Outcome: "skipped"}}}
}

func TestATickIsSettledOnce(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		must(s.SaveGraph(ctx, Draft{Name: "g"}, AnyRevision))
		must(s.Publish(ctx, "g", []byte("one"), hourly("UTC"), nil))
		first := must(s.Schedule(ctx, "g"))
		equal(t, len(must(s.Overdue(ctx, first.NextAt, 9))), 0)
		equal(t, must(s.Overdue(ctx, first.NextAt.Add(time.Millisecond), 9)), []string{"g"})

		var racers sync.WaitGroup
		for _, id := range []string{"a", "b", "c"} {
			racers.Go(func() {
				a := pastTick(first)
				a.Run = &Run{ID: id, Graph: "g", Status: queued}
				if err := s.AdvanceSchedule(ctx, a); err != nil && !errors.Is(err, ErrConflict) {
					t.Error(err)
				}
			})
		}
		racers.Wait()
		equal(t, must(s.QueueDepth(ctx, "g")), 1)

		// The same schedule keeps its tick, and the version that it replaces starts nothing more.
		second := must(s.Schedule(ctx, "g"))
		must(s.Publish(ctx, "g", []byte("two"), hourly("UTC"), nil))
		equal(t, must(s.Schedule(ctx, "g")).NextAt, second.NextAt)
		is(t, s.AdvanceSchedule(ctx, pastTick(second)), ErrConflict)

		// The first tick is ahead of this clock, as if another server's were fast. No publishing brings it back.
		must(s.Publish(ctx, "g", []byte("three"), nil, nil))
		is(t, errOf(s.Schedule(ctx, "g")), ErrNotFound)
		must(s.Publish(ctx, "g", []byte("four"), hourly("Etc/UTC"), nil))
		equal(t, must(s.Schedule(ctx, "g")).NextAt, second.NextAt)

		for range keptTicks {
			is(t, s.AdvanceSchedule(ctx, pastTick(must(s.Schedule(ctx, "g")))), nil)
		}
		kept := must(s.Ticks(ctx, "g"))
		equal(t, len(kept), keptTicks)
		equal(t, kept[keptTicks-1].At, second.NextAt)

		last := must(s.Schedule(ctx, "g"))
		is(t, s.DeleteGraph(ctx, "g", AnyRevision), nil)
		is(t, s.AdvanceSchedule(ctx, pastTick(last)), ErrConflict)
		equal(t, len(must(s.Ticks(ctx, "g"))), 0)
	})
}
