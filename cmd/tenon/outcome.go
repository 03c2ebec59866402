package main

import (
	"errors"
	"fmt"

	"tenon/nodes"
	"tenon/runtime"
)

// refuse reports why no run was made.
func (c runCommand) refuse(refusal *nodes.Error) error {
	if c.JSON {
		stdout.json(map[string]*nodes.Error{"error": refusal})
	}
	return errors.New(explain(refusal))
}

// report prints where a run came to rest, and returns the exit that goes with it.
func (c runCommand) report(run *runtime.Run) error {
	if c.JSON {
		stdout.json(run)
	} else if run.Status == runtime.Succeeded && run.Output != nil {
		stdout.json(run.Output)
	}
	// A run that stopped short may be started again, so say what has already left.
	for _, effect := range run.Effects {
		switch {
		case effect.Status == runtime.EffectInDoubt:
			stderr.printf("%s: in doubt, and may have been delivered: %s\n", effect.Node, oneLine(effect.Destination))
		case effect.Status == runtime.EffectDelivered && run.Status != runtime.Succeeded:
			stderr.printf("%s: already delivered: %s\n", effect.Node, oneLine(effect.Destination))
		}
	}
	switch run.Status {
	case runtime.Succeeded:
		return nil
	case runtime.Failed:
		return errors.New("the run failed: " + explain(run.Error))
	case runtime.Cancelled:
		return errors.New("the run was cancelled")
	}
	if c.Data == "" {
		return exit{exitWaiting, errors.New("the run is waiting for a person, and was not kept: run it at a terminal to answer, or keep it with --data DIR")}
	}
	return exit{exitWaiting, fmt.Errorf("run %s is waiting for a person, and is kept: answer it through tenon serve --data %q", run.ID, c.Data)}
}

func explain(e *nodes.Error) string {
	text := oneLine(e.Message) + " [" + e.Code + "]"
	if e.Node != "" {
		return e.Node + ": " + text
	}
	return text
}
