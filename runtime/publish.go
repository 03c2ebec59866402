package runtime

import (
	"context"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// PublishOverridden is Publish, and keeps an override with the version unless that is nil.
func (e *Engine) PublishOverridden(ctx context.Context, name string, source []byte, plan *graph.Plan, override []byte) (store.Version, error) {
	var table *store.Timetable
	if schedule := plan.Entry.Shape.Schedule; schedule != nil {
		cron, err := nodes.ParseCron(schedule.Cron, schedule.Timezone)
		if err != nil {
			return store.Version{}, err
		}
		table = &store.Timetable{Cron: schedule.Cron, Timezone: schedule.Timezone, Next: cron.Next}
	}
	return e.store.PublishOverridden(ctx, name, source, table, override)
}
