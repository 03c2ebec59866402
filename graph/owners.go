package graph

import (
	"maps"
	"slices"
	"strings"
)

// settleOwners pairs each terminal tool with the node downstream that would repeat
// its write, refuses the cases where it cannot tell, and lists every channel.
func (c *compiler) settleOwners() (channels []Channel) {
	for _, agent := range c.plan.Steps {
		if !agent.Shape.TakesTools {
			continue
		}
		onSuccess := downstream(slices.DeleteFunc(slices.Clone(agent.Out), func(e *Edge) bool { return e.Port == ErrorPort }))
		var writes []*Node
		for _, n := range c.plan.Steps {
			if n.Shape.Output != "" && onSuccess[n] {
				agent.Outputs = append(agent.Outputs, n)
			}
			if len(n.Shape.Writes) > 0 && !n.broken && n.Follows(agent) {
				writes = append(writes, n)
			}
		}
		for _, tool := range agent.Beneath() {
			for i, write := range tool.Shape.Writes {
				// Several tools of one node may share a channel.
				if tool.broken || slices.ContainsFunc(tool.Shape.Writes[:i], func(w Write) bool { return w.Channel() == write.Channel() }) {
					continue
				}
				write.Terminal = write.Terminal || tool.terminal()
				channel := Channel{Name: write.Channel(), Owner: tool.ID, Agent: agent.ID}
				if paired := c.pair(agent, tool, write, writes); paired != nil {
					paired.Pairs, channel.Fallback = append(paired.Pairs, Pair{Agent: agent, Tool: tool, Channel: write.Channel()}), paired.ID
				}
				channels = append(channels, channel)
			}
		}
	}
	for _, n := range c.plan.Steps {
		if len(n.Shape.Writes) > 0 && !n.broken && len(n.Pairs) == 0 {
			channels = append(channels, Channel{Name: n.write().Channel(), Owner: n.ID})
		}
	}
	return channels
}

// write returns the side effect of a step that has one.
func (n *Node) write() Write { return n.Shape.Writes[0] }

// pair returns the one write downstream that the tool stands in for, if there is one.
func (c *compiler) pair(agent, tool *Node, write Write, writes []*Node) *Node {
	matches := slices.DeleteFunc(slices.Clone(writes), func(n *Node) bool { return !shareChannel(agent, write, n) })
	if len(matches) == 0 {
		return nil
	}
	const apart = "give them different channel names if both should send"
	first := matches[0]
	inner := slices.ContainsFunc(agent.Beneath(), func(inner *Node) bool { return slices.Contains(inner.Tools, tool) })
	ambiguous := func(n *Node, why, fix string) {
		p := c.fail(n, "channel", "ambiguous_owner", "%s's tool %s also sends on %q, and %s. %s; %s", agent.ID, tool.ID, write.Channel(), why, fix, apart)
		p.Fixes = c.ownerFixes(dispute{agent, tool, write, matches, inner}, n)
	}
	switch {
	case inner:
		for _, n := range matches {
			ambiguous(n, "an inner agent can call it without ending "+agent.ID, "Offer it to "+agent.ID+" alone, as a terminal tool, if only one should send")
		}
	case !write.Terminal:
		for _, n := range matches {
			ambiguous(n, "it is not terminal", "Mark it terminal if only one should send")
		}
	case len(matches) > 1:
		var ids []string
		for _, n := range matches[:min(len(matches), 5)] {
			ids = append(ids, n.ID)
		}
		for _, n := range matches {
			ambiguous(n, "several nodes could stand in for it ("+strings.Join(ids, ", ")+")", "Give the tool and one of them a channel name of their own")
		}
	case write.Name == "" && !sameRequest(agent, write, first.write()):
		ambiguous(first, "their requests differ", "Give them the same channel name if only one should send")
	default:
		return first
	}
	return nil
}

// shareChannel reports whether a tool's write and a node downstream contend for one channel.
// A step that the author wired contends only with a terminal tool, and only by name.
func shareChannel(agent *Node, a Write, n *Node) bool {
	b := n.write()
	switch {
	case a.Name != b.Name:
		return false
	case n.Shape.Output == "":
		return a.Name != "" && a.Terminal
	}
	return a.Name != "" || a.Destination == b.Destination || sameRequest(agent, a, b)
}

// sameRequest reports whether the two are written alike, but for the places where
// the tool reads the model's arguments and the output reads the agent's result.
func sameRequest(agent *Node, tool, output Write) bool {
	return sameValue(agent, Value{fields: tool.Request}, Value{fields: output.Request})
}

func sameValue(agent *Node, a, b Value) bool {
	same := func(a, b Value) bool { return sameValue(agent, a, b) }
	return a.set == b.set && a.kind == b.kind && a.literal == b.literal &&
		slices.EqualFunc(a.items, b.items, same) && maps.EqualFunc(a.fields, b.fields, same) &&
		slices.EqualFunc(a.template.parts, b.template.parts, func(a, b part) bool {
			fromAgent := slices.Contains(a.expr.reads.names, "args") && slices.Contains(b.expr.reads.fields["nodes"], agent.ID)
			return a.text == b.text && (a.expr.canonical == b.expr.canonical || fromAgent)
		})
}
