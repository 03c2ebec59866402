package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// SameAs reports whether a node has the type, settings, tools and incoming edges that another plan's had.
func (n *Node) SameAs(old *Node) bool {
	if old == nil || n.digest != old.digest || !slices.Equal(n.wiring(), old.wiring()) {
		return false
	}
	was := map[string]*Node{}
	for _, tool := range old.Beneath() {
		was[tool.ID] = tool
	}
	return !slices.ContainsFunc(n.Beneath(), func(tool *Node) bool {
		before := was[tool.ID]
		return before == nil || tool.digest != before.digest || !slices.Equal(tool.wiring(), before.wiring())
	})
}

// wiring names what leads into a node, in one order.
func (n *Node) wiring() (ends []string) {
	for _, edge := range n.In {
		ends = append(ends, edge.From.ID+"."+edge.Port)
	}
	for _, tool := range n.Tools {
		ends = append(ends, tool.ID)
	}
	slices.Sort(ends)
	return ends
}

// Changes says, a line for each node, how a plan differs from an older one.
func (p *Plan) Changes(old *Plan) (lines []string) {
	all := maps.Clone(old.Nodes)
	maps.Copy(all, p.Nodes)
	for _, id := range slices.Sorted(maps.Keys(all)) {
		switch now, before := p.Nodes[id], old.Nodes[id]; {
		case before == nil:
			lines = append(lines, id+" was added")
		case now == nil:
			lines = append(lines, id+" was removed")
		case now.digest != before.digest:
			lines = append(lines, id+" has other settings"+now.calleeNote(before))
		case !slices.Equal(now.wiring(), before.wiring()):
			lines = append(lines, id+" is wired otherwise")
		}
	}
	return lines
}

func (n *Node) calleeNote(old *Node) string {
	if slices.Equal(n.calledDigests(), old.calledDigests()) {
		return ""
	}
	return ", or a graph that it calls has changed"
}

// Lowered lists where a plan asks less of a run than an older one did.
func (p *Plan) Lowered(old *Plan) (lines []string) {
	for _, id := range slices.Sorted(maps.Keys(old.Nodes)) {
		before, levels, inner := old.Nodes[id], map[string]float64{}, &Plan{}
		if now := p.Nodes[id]; now != nil {
			if now.Type != before.Type {
				lines = append(lines, fmt.Sprintf("%s: a node of type %s stands in for one of type %s", id, now.Type, before.Type))
			}
			for _, bar := range now.Shape.Bars {
				levels[bar.Name+"\x00"+bar.Terms] = bar.Level
			}
			inner = cmp.Or(now.Inner, inner)
		}
		if before.Inner != nil {
			for _, line := range inner.Lowered(before.Inner) {
				lines = append(lines, id+"/"+line)
			}
		}
		for _, bar := range before.Shape.Bars {
			if level, kept := levels[bar.Name+"\x00"+bar.Terms]; !kept {
				lines = append(lines, fmt.Sprintf("%s: %s was removed or changed", id, bar.Name))
			} else if level < bar.Level {
				lines = append(lines, fmt.Sprintf("%s: %s was lowered from %v to %v", id, bar.Name, bar.Level, level))
			}
		}
	}
	return lines
}
