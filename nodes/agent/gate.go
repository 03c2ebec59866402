package agent

import (
	"crypto/sha256"
	"encoding/json"

	"tenon/nodes"
)

// gate lets a call that failed run again only if something new has been seen since.
// Evidence is named by its content, so a copy under another name is not new.
type gate struct {
	seen     map[fingerprint]bool
	failures map[fingerprint]failure
}

type fingerprint [sha256.Size]byte

type failure struct {
	// known is how much evidence there was at the failure, or at the last retry, which burns what let it through.
	known    int
	observed string
}

func newGate() *gate { return &gate{seen: map[fingerprint]bool{}, failures: map[fingerprint]failure{}} }

// target names a call by its tool and its arguments, which are canonical.
func target(tool string, args json.RawMessage) fingerprint {
	return sha256.Sum256(append([]byte(tool+"\x00"), args...))
}

// admit returns the refusal if the call may not run.
func (g *gate) admit(t fingerprint) *nodes.Error {
	last, failed := g.failures[t]
	if !failed {
		return nil
	}
	if len(g.seen) > last.known {
		g.failures[t] = failure{len(g.seen), last.observed}
		return nil
	}
	return nodes.Errorf("stale_evidence", "this call was not run. The same call has failed, and nothing new has been learned since. What was observed: %s\n"+
		"Change the call, or first make a check that tells the possible causes apart.", last.observed)
}

func (g *gate) witness(content string) { g.seen[sha256.Sum256([]byte(content))] = true }

func (g *gate) fail(t fingerprint, observed string) { g.failures[t] = failure{len(g.seen), observed} }

func (g *gate) succeed(t fingerprint) { delete(g.failures, t) }

// learnFrom takes in calls that ran together. None of them is newer than another's failure.
func (g *gate) learnFrom(calls []*call, results []nodes.ToolResult) {
	for i, c := range calls {
		switch r := results[i]; {
		case r.Error == nil && c.tool.Writes:
			g.witness(c.tool.Name + "\x00" + string(c.args) + "\x00" + r.Text)
		case r.Error == nil:
			g.witness(r.Text)
		case r.Replied:
			g.witness(r.Error.Message)
		}
	}
	for i, c := range calls {
		switch r := results[i]; {
		case r.Error == nil:
			g.succeed(target(c.tool.Name, c.args))
		case r.Ran && !c.tool.Repeatable:
			g.fail(target(c.tool.Name, c.args), r.Error.Message)
		}
	}
}
