package main

import (
	"context"
	"errors"

	"tenon/runtime"
)

type decideCommand struct {
	RunID    string `arg:"" name:"run" help:"The run's id."`
	Question string `arg:"" optional:"" help:"The id of an entry of its pending. Left out, the questions are shown."`
	Decision string `arg:"" optional:"" help:"approve or reject; or for a write in doubt, delivered, resend or fail."`
	Args     string `env:"TENON_ARGS" placeholder:"JSON|@FILE" help:"With approve: the arguments to send instead."`
	Reason   string `env:"TENON_REASON" help:"With reject: what the model is told."`
	keptFlags
}

// Validate wants the question named, so that a decision never lands on one that was not seen.
func (c decideCommand) Validate() error {
	if c.Question != "" && c.Decision == "" {
		return errors.New("give the question's id and then the decision; tenon decide RUN shows the questions")
	}
	return nil
}

// Run answers, and follows the run until it ends or waits again.
func (c decideCommand) Run(ctx context.Context) (err error) {
	decision := runtime.Decision{ID: c.Question, Decision: runtime.Choice(c.Decision), Reason: c.Reason}
	if c.Args != "" {
		if decision.Args, err = readJSON("--args", c.Args); err != nil {
			return err
		}
	}
	return c.with(ctx, func(k keeper) (err error) {
		var run *runtime.Run
		if c.Question == "" {
			if run, err = k.get(ctx, c.RunID); err == nil {
				showQuestions(run.Pending)
			}
		} else {
			run, err = k.decide(ctx, c.RunID, decision)
		}
		if err != nil {
			return err
		}
		return report(run, c.JSON, k.flags())
	})
}
