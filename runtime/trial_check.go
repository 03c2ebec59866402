package runtime

import (
	"maps"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
)

// beginTrial checks a request's trial against its plan, and marks the run. One that asks for nothing unreal is no trial.
func (b *birth) beginTrial(s Start) (*TrialRequest, error) {
	if s.Trial == nil || s.Trial.Writes == RealWrites && len(s.Trial.Pins) == 0 && s.Trial.Node == "" {
		return nil, nil
	}
	t := &TrialRequest{Writes: s.Trial.Writes, Node: s.Trial.Node, Pins: map[string]Pin{}}
	if t.Writes != RealWrites {
		t.Writes = PreviewWrites
	}
	if s.Version != 0 {
		return nil, invalidTrial("", "only a draft can be tried; a published version runs with no pins, and sends its writes")
	}
	for _, path := range slices.Sorted(maps.Keys(s.Trial.Pins)) {
		pin, err := t.checkPin(b.plan, path, s.Trial.Pins[path])
		if err != nil {
			return nil, err
		}
		t.Pins[path] = pin
	}
	if err := t.checkNode(b.plan); err != nil {
		return nil, err
	}
	if err := t.checkState(b.plan); err != nil {
		return nil, err
	}
	b.row.Trial = graph.JSON(TrialMark{Writes: t.Writes, Node: t.Node, Pinned: append([]string{}, slices.Sorted(maps.Keys(t.Pins))...)})
	return t, nil
}

// checkPin returns a pin with its result as the journal would have it.
func (t *TrialRequest) checkPin(plan *graph.Plan, path string, pin Pin) (Pin, error) {
	n := plan.Find(path)
	switch {
	case n == nil || path != graph.Unindexed(path):
		return pin, invalidTrial("", "there is no node %.80q to pin", path)
	case n == plan.Entry:
		return pin, invalidTrial(path, "%s cannot be pinned: its result is the run's input", path)
	case path == t.Node:
		return pin, invalidTrial(path, "%s cannot be both pinned and the node to run", path)
	case t.Node != "" && n.Plan == plan: // No edge is followed.
	case len(n.Shape.Ports) == 0 && pin.Port != "":
		return pin, invalidTrial(path, "the pin of %s names the port %.80q, and the node has no named ports", path, pin.Port)
	case len(n.Shape.Ports) > 0 && !slices.Contains(n.Shape.Ports, pin.Port):
		return pin, invalidTrial(path, "the pin of %s needs one of the ports %s", path, strings.Join(n.Shape.Ports, ", "))
	}
	value, err := parsed(pin.Result)
	if err == nil {
		pin.Result, err = encodeResult(value)
	}
	if err != nil {
		return pin, invalidTrial(path, "the pin of %s cannot be used: %v", path, err)
	}
	return pin, nil
}

// checkNode refuses to run a node alone that has no meaning alone, or lacks what it reads.
func (t *TrialRequest) checkNode(plan *graph.Plan) error {
	if t.Node == "" {
		return nil
	}
	switch n := plan.Find(t.Node); {
	case n == nil:
		return invalidTrial("", "there is no node %.80q to run", t.Node)
	case n.Plan != plan || n.ID != t.Node:
		return invalidTrial(t.Node, "%s runs only within the node around it: run that", t.Node)
	case n.IsTool():
		return invalidTrial(t.Node, "%s is a tool, which runs when its agent calls it: run %s", t.Node, n.Agents[0].ID)
	}
	var missing []string
	for _, n := range t.acting(plan) {
		for _, read := range n.Reads {
			if _, pinned := t.Pins[read.ID]; read.Plan == plan && read != plan.Entry && !pinned && !slices.Contains(missing, read.ID) {
				missing = append(missing, read.ID)
			}
		}
	}
	if missing == nil {
		return nil
	}
	slices.Sort(missing)
	return &nodes.Error{
		Code: "missing_data", Node: t.Node, Details: graph.JSON(map[string][]string{"nodes": missing}),
		Message: "there is no result yet of " + strings.Join(missing, ", ") + ", which " + t.Node + " reads: run the whole graph once, or pin one",
	}
}

// checkState keeps real writes apart from state that is not. Such state may be what says that a write is done:
// kept aside, a real run would repeat the write, and kept for real, it would skip one that a pin stood in for.
func (t *TrialRequest) checkState(plan *graph.Plan) error {
	sends := slices.ContainsFunc(t.acting(plan), func(n *graph.Node) bool { return len(n.Shape.Writes) > 0 })
	keeps := slices.ContainsFunc(new(TrialRequest).acting(plan), func(n *graph.Node) bool { return n.Shape.Keeps })
	if t.Writes == RealWrites && sends && keeps {
		return invalidTrial("", "this graph keeps state, which would not learn of what a run of a part of it sends, "+
			"so a later run could send that again: preview the writes, or run the whole graph with no pins")
	}
	return nil
}

// acting lists the nodes that can really run, with their tools and those in their bodies and called graphs.
func (t *TrialRequest) acting(plan *graph.Plan) (all []*graph.Node) {
	seen := map[string]bool{}
	var visit func(prefix string, ns []*graph.Node)
	visit = func(prefix string, ns []*graph.Node) {
		for _, n := range ns {
			path := prefix + n.ID
			if _, pinned := t.Pins[path]; pinned || seen[path] {
				continue
			}
			all, seen[path] = append(all, n), true
			if visit(prefix, n.Tools); n.Inner != nil {
				visit(path+"/", n.Inner.Steps)
			}
		}
	}
	if t.Node != "" {
		visit("", []*graph.Node{plan.Nodes[t.Node]})
	} else {
		visit("", plan.Steps)
	}
	return all
}

// needs narrows a plan to the connections that a run will reach, so that a trial needs no credential that it would not use.
func (t *TrialRequest) needs(plan *graph.Plan) *graph.Plan {
	if t == nil {
		return plan
	}
	narrowed := &graph.Plan{}
	for _, n := range t.acting(plan) {
		for _, use := range n.Shape.Connections {
			if !t.previews() || !nodes.OnlyWrites(n, use) {
				use.Node = n.ID
				narrowed.Connections = append(narrowed.Connections, use)
			}
		}
	}
	return narrowed
}

func invalidTrial(node, format string, args ...any) error {
	refusal := nodes.Errorf("invalid_trial", format, args...)
	refusal.Node = node
	return refusal
}
