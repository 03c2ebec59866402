package main

import "context"

type diagnoseCommand struct {
	RunID string `arg:"" name:"run" help:"The run's id."`
	keptFlags
}

// Run prints the diagnosis.
func (c diagnoseCommand) Run(ctx context.Context) error {
	return c.with(ctx, func(k keeper) error {
		d, err := k.diagnose(ctx, c.RunID)
		if err != nil {
			return err
		}
		if c.JSON {
			stdout.json(d)
			return nil
		}
		section("Observed", d.Observed...)
		section("Still open", d.Hypotheses...)
		section("Next check", d.NextCheck)
		switch retry := "tenon retry " + d.Run + " " + k.flags(); {
		case d.RetriedBy != "":
			section("Retry", "It was retried as "+d.RetriedBy+".")
		case d.Transient:
			section("Retry", "Such a failure can pass by itself: "+retry)
		default:
			section("Retry", "Change the graph, the input or a connection, or say what you have learned: "+retry+" --evidence TEXT")
		}
		return nil
	})
}

func section(title string, lines ...string) {
	if len(lines) > 0 {
		stdout.printf("%s:\n", title)
	}
	for _, line := range lines {
		stdout.printf("  - %s\n", oneLine(line))
	}
}
