package graph

import (
	"fmt"
	"slices"
)

// Fix is one way to mend a problem.
type Fix struct {
	Title   string       `json:"title"`
	Changes []SettingFix `json:"changes"`
}

// SettingFix gives one of a node's settings a value.
type SettingFix struct {
	Node    string `json:"node" doc:"Its id, or in a body its path."`
	Setting string `json:"setting"`
	Value   any    `json:"value"`
}

// fixesWithin gives a body's fixes the paths that they have outside.
func fixesWithin(owner string, fixes []Fix) []Fix {
	for _, fix := range fixes {
		for i := range fix.Changes {
			fix.Changes[i].Node = owner + "/" + fix.Changes[i].Node
		}
	}
	return fixes
}

// A dispute is a tool's write and the nodes downstream that contend for its channel.
type dispute struct {
	agent, tool *Node
	write       Write
	matches     []*Node
	// inner is set if an agent beneath this one can call the tool.
	inner bool
}

// ownerFixes lists the ways to settle who sends, the tool or n. None of them parts n from another tool.
func (c *compiler) ownerFixes(d dispute, n *Node) (fixes []Fix) {
	name := func(node *Node, after string) SettingFix { return SettingFix{node.ID, "channel", c.freeChannel(after)} }
	rivalled := slices.ContainsFunc(d.agent.Beneath(), func(other *Node) bool {
		return other != d.tool && slices.ContainsFunc(other.Shape.Writes, func(w Write) bool {
			w.Terminal = w.Terminal || other.terminal()
			return shareChannel(d.agent, w, n)
		})
	})
	// The settings of a node that offers several tools are those of them all.
	single := d.tool.Shape.Tool != nil && !d.tool.Shape.Tool.Several
	needsName := len(d.matches) > 1 || d.write.Name == "" && !sameRequest(d.agent, d.write, n.write())

	if single && !d.inner && (!needsName || !rivalled) {
		one := Fix{Title: fmt.Sprintf("Send once: %s, or else %s", d.tool.ID, n.ID)}
		if !d.write.Terminal {
			one.Title = fmt.Sprintf("Send once: make %s terminal", d.tool.ID)
			one.Changes = append(one.Changes, SettingFix{d.tool.ID, "terminal", true})
		}
		if needsName {
			one.Changes = append(one.Changes, name(d.tool, n.ID), name(n, n.ID))
		}
		fixes = append(fixes, one)
	}
	both := Fix{Title: "Send both: give them separate channels"}
	if single {
		both.Changes = append(both.Changes, name(d.tool, d.tool.ID))
	}
	// An output with no channel name would wait for approval once the tool has sent to its address.
	if !rivalled && (!single || n.write().Name == "") {
		both.Changes = append(both.Changes, name(n, n.ID))
	}
	if len(both.Changes) > 0 {
		fixes = append(fixes, both)
	}
	return fixes
}

// freeChannel gives a name, after a node's id, that no write here has.
func (c *compiler) freeChannel(id string) string {
	name := id
	for i := 2; slices.ContainsFunc(c.nodes, func(n *Node) bool {
		return slices.ContainsFunc(n.Shape.Writes, func(w Write) bool { return w.Name == name })
	}); i++ {
		name = fmt.Sprintf("%s-%d", id, i)
	}
	return name
}
