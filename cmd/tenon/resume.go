package main

import "context"

type resumeCommand struct {
	RunID string `arg:"" name:"run" help:"The run's id."`
	keptFlags
}

// Run goes on with a run until it ends or waits. A server does that by itself, so there it only follows.
func (c resumeCommand) Run(ctx context.Context) error {
	return c.with(ctx, func(k keeper) error {
		run, err := k.follow(ctx, c.RunID)
		if err != nil {
			return err
		}
		return report(run, c.JSON, k.flags())
	})
}
