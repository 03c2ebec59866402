//go:build linux

package crashtest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/runtime"
)

// writesOf has, by graph, the paths that a run which succeeds has written to.
var writesOf = map[string][]string{
	"desk": {"/note", "/reply"},
	"fan":  {"/gated", "/last", "/left", "/right"},
	"line": {"/first", "/second"},
}

// A tally is what an audit found.
type tally struct {
	succeeded, waiting int
	// effects counts the writes that arrived, and repeats their further arrivals.
	effects, repeats int
	// cutShort counts the attempts that a holder began and never recorded the end of.
	cutShort int
}

func (t tally) String() string {
	return fmt.Sprintf("%d runs succeeded and %d wait in doubt; %d effects arrived, with %d repeats; %d attempts were cut short",
		t.succeeded, t.waiting, t.effects, t.repeats, t.cutShort)
}

// audit holds the accepted runs, by ticket, to the guarantee.
func (c *cluster) audit(ids ...string) (sum tally) {
	c.t.Helper()
	byRun := map[string][]arrival{}
	for _, a := range c.received(arrival.isWrite) {
		byRun[a.run] = append(byRun[a.run], a)
	}
	for ticket, id := range ids {
		run := c.get(id)
		if faults := c.faultsOf(run, ticket, byRun[id], &sum); faults != nil {
			c.t.Errorf("%s\nrun: %s\nreceived: %+v", strings.Join(faults, "\n"), graph.JSON(run), byRun[id])
		}
		delete(byRun, id)
	}
	if stored := c.count("SELECT count(*) FROM runs"); stored != len(ids) || len(byRun) > 0 {
		c.t.Errorf("%d runs are stored and %d were accepted; these writes belong to none: %+v", stored, len(ids), byRun)
	}
	sum.cutShort = c.count("SELECT count(*) FROM events WHERE type = 'effect.in_doubt'")
	return sum
}

func (c *cluster) faultsOf(run runtime.Run, ticket int, received []arrival, sum *tally) (faults []string) {
	fault := func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) }

	// From the receiver to the ledger. A path is one effect of a run, whichever node sends it.
	first, arrivals := map[string]arrival{}, map[string]int{}
	for _, a := range received {
		arrivals[a.key]++
		switch earlier, repeat := first[a.path]; {
		case !repeat:
			first[a.path] = a
			sum.effects++
		case !c.idempotent:
			fault("%s arrived twice", a.path)
		case a.key != earlier.key || a.body != earlier.body:
			fault("%s was repeated with another key or other bytes", a.path)
		default:
			sum.repeats++
		}
		if !slices.ContainsFunc(run.Effects, func(e runtime.Effect) bool { return e.Key == a.key && strings.HasSuffix(e.Destination, a.path) }) {
			fault("%s arrived, and is not in the ledger", a.path)
		}
	}

	// From the ledger to the receiver.
	doubts := 0
	for _, e := range run.Effects {
		switch got := arrivals[e.Key]; {
		case got > e.Attempts:
			fault("%s arrived %d times after %d intents", e.Node, got, e.Attempts)
		case e.Status == runtime.EffectInDoubt:
			doubts++
		case e.Status == runtime.EffectDelivered && got > 0:
		case e.Status == runtime.EffectSuperseded && got == 0:
		default:
			fault("%s is %s, and arrived %d times", e.Node, e.Status, got)
		}
	}

	switch paths := slices.Sorted(maps.Keys(first)); {
	case run.Status == runtime.Succeeded:
		if sum.succeeded++; doubts > 0 || !slices.Equal(paths, writesOf[run.Graph]) || string(run.Output) != fmt.Sprint(ticket) {
			fault("it succeeded with %d doubts, writes to %q and the output %s", doubts, paths, run.Output)
		}
	case run.Status == runtime.Waiting && !c.idempotent:
		if sum.waiting++; doubts == 0 || len(run.Pending) != doubts {
			fault("it waits with %d doubts and %d questions", doubts, len(run.Pending))
		}
	default:
		fault("it is %s", run.Status)
	}
	return faults
}
