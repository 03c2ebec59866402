package runtime

import (
	"encoding/json"
	"strings"

	"tenon/graph"
	"tenon/store"
)

// Writes says what a trial does with a write.
type Writes string

// A trial previews its writes unless it is told to send them.
const (
	PreviewWrites Writes = "preview"
	RealWrites    Writes = "real"
)

// TrialRequest asks for a run of a draft that is not all real. What it remembers, no real run recalls.
type TrialRequest struct {
	Writes Writes         `json:"writes,omitempty" enum:"preview,real" doc:"Left out, preview: each write is prepared and recorded, and none is sent."`
	Pins   map[string]Pin `json:"pins,omitempty" doc:"By path, such as fetch or each/fetch: results that stand in for nodes, in every item and call."`
	Node   string         `json:"node,omitempty" doc:"Run only this step. What it reads of other nodes must be pinned."`
}

// Pin stands in for a node.
type Pin struct {
	Result json.RawMessage `json:"result,omitempty"`
	Port   string          `json:"port,omitempty" doc:"The port that it leaves by, if it has named ones."`
}

// TrialMark says how a run differs from a real one.
type TrialMark struct {
	Writes Writes   `json:"writes" enum:"preview,real"`
	Pinned []string `json:"pinned" doc:"The paths of the nodes that had pins."`
	Node   string   `json:"node,omitempty" doc:"The one step that was run."`
}

func markOf(row store.Run) *TrialMark {
	if row.Trial == nil {
		return nil
	}
	return new(dataOf[TrialMark](Event{Type: "trial", Step: row.ID, Data: row.Trial}))
}

func (t *TrialRequest) previews() bool { return t != nil && t.Writes == PreviewWrites }

// pinOf finds the pin of a node by its path, which may have indices.
func (t *TrialRequest) pinOf(path string) (pin Pin, pinned bool) {
	if t != nil {
		pin, pinned = t.Pins[graph.Unindexed(path)]
	}
	return pin, pinned
}

// runs overrules the flow in a trial of one node: that runs, and so do the input and the pins, whatever their edges say.
func (t *TrialRequest) runs(s *scope, n *graph.Node, live bool) bool {
	if t == nil || t.Node == "" || s.parent != nil {
		return live
	}
	_, pinned := t.Pins[n.ID]
	return pinned || n.ID == t.Node || n == s.plan.Entry
}

// show marks the nodes that pins stood in for. A trial of one node did not skip the others: it never came to them.
func (t *TrialRequest) show(run *Run) {
	if t == nil {
		return
	}
	for path, node := range run.Nodes {
		if _, node.Pinned = t.pinOf(path); node.Pinned && node.Status == Succeeded {
			run.Nodes[path] = node
		} else if t.Node != "" && node.Status == Skipped && !strings.Contains(path, "/") {
			delete(run.Nodes, path)
		}
	}
}
