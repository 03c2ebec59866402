package main

import (
	"context"

	"tenon/web"
)

type retryCommand struct {
	RunID     string   `arg:"" name:"run" help:"The id of the run that failed or was cancelled."`
	Evidence  []string `env:"TENON_EVIDENCE" sep:"none" placeholder:"TEXT" help:"What you have learned since. It may be given more than once."`
	Input     string   `env:"TENON_RETRY_INPUT" placeholder:"JSON|@FILE" help:"Another input. Nothing is then carried over."`
	Version   int      `env:"TENON_RETRY_VERSION" help:"On a server: run this published version."`
	Draft     bool     `env:"TENON_DRAFT" help:"On a server: run the draft."`
	Graph     string   `env:"TENON_GRAPH" placeholder:"FILE" help:"With --data: run this file."`
	StartOver bool     `env:"TENON_START_OVER" help:"Carry nothing over."`
	secretsFlag
	keptFlags
}

// Run makes the retry, and follows it until it ends or waits.
func (c retryCommand) Run(ctx context.Context) (err error) {
	request := web.RetryRequest{Version: c.Version, Draft: c.Draft, Evidence: c.Evidence, StartOver: c.StartOver}
	if request.Secrets, err = c.secrets(); err != nil {
		return err
	}
	if c.Input != "" {
		if request.Input, err = readJSON("--input", c.Input); err != nil {
			return err
		}
	}
	return c.with(ctx, func(k keeper) error {
		run, err := k.retry(ctx, c.RunID, request, c.Graph)
		if err != nil {
			return err
		}
		stderr.printf("Run %s retries it (%s).\n", run.ID, run.Handoff.Strategy)
		return report(run, c.JSON, k.flags())
	})
}
