package runtime

import (
	"context"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// Publish makes a source, which compiled to plan, the next version of a graph. Its schedule counts from the same commit.
// override is kept with the version, and is nil if its cases passed.
func (e *Engine) Publish(ctx context.Context, name string, source []byte, plan *graph.Plan, override []byte) (store.Version, error) {
	var table *store.Timetable
	if schedule := plan.Entry.Shape.Schedule; schedule != nil {
		cron, err := nodes.ParseCron(schedule.Cron, schedule.Timezone)
		if err != nil {
			return store.Version{}, err
		}
		table = &store.Timetable{Cron: schedule.Cron, Timezone: schedule.Timezone, Next: cron.Next}
	}
	return e.store.Publish(ctx, name, source, table, override)
}
