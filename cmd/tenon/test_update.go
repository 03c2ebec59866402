package main

import (
	"bytes"
	"context"
	"fmt"

	"tenon/fixtures"
)

// updateFixture rewrites a fixture's file, and returns what it holds now.
func updateFixture(ctx context.Context, runner *fixtures.Runner, suite fixtures.Suite, o fixtures.Options) ([]byte, []fixtures.Change, error) {
	updated, changes := runner.Update(ctx, suite, o)
	if !bytes.Equal(updated, suite.Fixture) {
		if err := replaceFile(suite.File, suite.Fixture, updated); err != nil {
			return nil, nil, fmt.Errorf("cannot update %s: %w", suite.File, err)
		}
	}
	return updated, changes, nil
}

func describeChange(c fixtures.Change) string {
	switch {
	case c.Left != "":
		return fmt.Sprintf("left %s: %s", c.Path, c.Left)
	case c.Old == "":
		return fmt.Sprintf("added %s: %.200s", c.Path, c.New)
	case c.New == "":
		return fmt.Sprintf("removed %s: %.200s", c.Path, c.Old)
	}
	return fmt.Sprintf("updated %s: %.200s → %.200s", c.Path, c.Old, c.New)
}

// countChanges ends the last line, if any case was updated.
func countChanges(changes []fixtures.Change) string {
	cases := map[[2]string]bool{}
	for _, c := range changes {
		if c.Left == "" {
			cases[[2]string{c.File, c.Case}] = true
		}
	}
	if len(cases) == 0 {
		return ""
	}
	return fmt.Sprintf(", %d updated", len(cases))
}
