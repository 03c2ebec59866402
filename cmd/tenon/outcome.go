package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"tenon/nodes"
	"tenon/nodes/model"
	"tenon/runtime"
)

// refuse reports why no run was made.
func refuse(asJSON bool, refusal *nodes.Error) error {
	if asJSON {
		stdout.json(map[string]*nodes.Error{"error": refusal})
	}
	return errors.New(oneLine(refusal.Full()))
}

// report prints where a run came to rest, and returns the exit that goes with it.
// kept holds the flags that find the run again, and is empty if it was not kept.
func report(run *runtime.Run, asJSON bool, kept string) error {
	showSummary(run)
	if asJSON {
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
	switch {
	case run.Status == runtime.Succeeded:
		return nil
	case run.Status == runtime.Failed:
		if kept != "" {
			stderr.printf("To see what is known: tenon diagnose %s %s\n", run.ID, kept)
		}
		return errors.New("the run failed: " + oneLine(run.Error.Full()))
	case run.Status == runtime.Cancelled:
		return errors.New("the run was cancelled")
	case kept == "":
		return exit{exitWaiting, errors.New("the run is waiting for a person, and was not kept: run it at a terminal to answer, or keep it with --data DIR")}
	}
	if run.WakesAt != nil {
		stderr.printf("A wait ends at %s. To go on then: tenon resume %s %s\n", run.WakesAt.Local().Format(time.RFC3339), run.ID, kept)
	} else if run.Status != runtime.Waiting {
		stderr.printf("To go on with it: tenon resume %s %s\n", run.ID, kept)
	}
	for _, question := range run.Pending {
		choices := "approve|reject"
		if question.Kind == runtime.PendingInDoubt {
			choices = "delivered|resend|fail"
		}
		stderr.printf("To answer %s: tenon decide %s %s %s %s\n", question.Node, run.ID, question.ID, choices, kept)
	}
	return exit{exitWaiting, fmt.Errorf("run %s is %s, and is kept", run.ID, run.Status)}
}

// keptIn gives the flags that find a run in a data folder, and let it go on.
func keptIn(dir string, outside connectionsFlag) (flags string) {
	if dir != "" {
		if flags = fmt.Sprintf("--data %q", dir); outside.Connections != "" {
			flags += fmt.Sprintf(" --connections %q", outside.Connections)
		}
		for _, network := range outside.allowed() {
			flags += " --allow-network " + network.String()
		}
	}
	return flags
}

// showSummary gives each agent its line, and says where the time and tokens went.
func showSummary(run *runtime.Run) {
	for _, agent := range run.Summary.Agents {
		stderr.printf("%s: %s\n", agent.Node, oneLine(agent.String()))
	}
	if len(run.Summary.Agents) > 0 {
		stderr.printf("Time: %s\nUsage: %s\n", run.Summary.Time, describeUsage(run.Usage))
	}
	if run.Handoff != nil {
		for _, limitation := range run.Handoff.Limitations {
			stderr.printf("This retry asks less than an earlier run did: %s\n", oneLine(limitation))
		}
	}
}

func describeUsage(usage *model.Usage) string {
	if usage == nil {
		return "not reported"
	}
	cost := "price not known"
	if usage.USD != nil {
		cost = "$" + strconv.FormatFloat(*usage.USD, 'f', -1, 64)
	}
	return fmt.Sprintf("%d tokens in, %d out, %s", usage.InputTokens, usage.OutputTokens, cost)
}
