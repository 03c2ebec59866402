//go:build unix

package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"tenon/fixtures/eval"
)

func TestAnInterruptedEvalReportsWhatHasFinished(t *testing.T) {
	t.Parallel()
	o := newOutside(t, t.TempDir())
	check(t, os.WriteFile(filepath.Join(o.dir, "rows.csv"), []byte("say,expected\ntext:a,a\nhang:b,b\ntext:c,c\n"), 0o600))
	p := o.start("eval", "desk.yaml", "rows.csv", "--concurrency", "1")
	o.awaitHeld()
	p.signal(os.Interrupt)
	p.expect(`1 passed, 0 wrong, 0 failed`)
	p.expect(`interrupted after 1 of 3 rows`)
	p.exits(exitFailed)
	o.received()
}

func TestOutagesHelpNoGraphPastMinPass(t *testing.T) {
	// Of ten rows, six passed, two did not, and two had outages.
	result := evaluated{Summary: eval.Totals{Rows: 10, Finished: 10, Versions: []eval.Tally{{Scored: 8, PassRate: &eval.Rate{Value: 0.75}}}}}
	for share, want := range map[float64]int{0.6: 0, 0.7: exitUndecided, 0.8: exitUndecided, 0.9: exitFailed} {
		got, err := 0, evalCommand{MinPass: &share}.verdict(result)
		if e, ok := errors.AsType[exit](err); ok {
			got = e.code
		} else if err != nil {
			got = exitFailed
		}
		if got != want {
			t.Errorf("--min-pass %g: exit code %d, want %d", share, got, want)
		}
	}
}
