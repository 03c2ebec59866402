package graph

import "math/big"

// The ports that are not a node's own.
const (
	NormalPort = ""
	ErrorPort  = "error"
	ToolsPort  = "tools"
)

// Plan is a compiled document. It is never changed, so runs share it.
type Plan struct {
	Name, Description string
	// Digest names the graph by all that can change a run: not its layout, comments or key order.
	Digest string
	Nodes  map[string]*Node
	Entry  *Node
	// Steps holds every node but the tools, each after all that is upstream of it.
	Steps []*Node
	// Connections holds each use of a connection once.
	Connections []Use
}

// Node is one node of a plan.
type Node struct {
	ID, Type, Label string
	Settings        Settings
	Shape           Shape

	// In and Out are the flow edges.
	In, Out []*Edge
	// Tools are offered to this node, and this node is offered to Agents.
	Tools, Agents []*Node
	// Reads holds the upstream nodes whose results its expressions can touch.
	Reads []*Node
	// Outputs are the output nodes that follow when this agent succeeds.
	Outputs []*Node
	// Writes says that it has a side effect, or that a tool of its has, however deep.
	Writes bool
	// Pairs holds the terminal tools that supersede this node by delivering.
	Pairs []Pair

	index int
	// digest names its type and settings.
	digest string
	// upstream has the bit of each node's index that this node can read.
	upstream big.Int
	// written is the node in the document. It is nil on a finished plan, like references.
	written    *Tree
	references []reference
	// broken is set if the type or a setting had a problem, so that the shape may be wrong.
	broken bool
}

// Edge is a flow edge.
type Edge struct {
	From *Node
	Port string
	To   *Node
	line int
}

// Pair is an agent's terminal tool that shares a channel with a node downstream.
type Pair struct {
	Agent, Tool *Node
}

// Follows reports whether other is upstream of n or, for a tool, of all its agents.
func (n *Node) Follows(other *Node) bool { return n.upstream.Bit(other.index) == 1 }

// IsTool reports whether the node is offered to an agent, rather than being a step.
func (n *Node) IsTool() bool { return len(n.Agents) > 0 }

// Beneath returns the node's tools, and theirs, each once.
func (n *Node) Beneath() []*Node {
	all, seen := []*Node{n}, map[*Node]bool{n: true}
	for i := 0; i < len(all); i++ {
		for _, tool := range all[i].Tools {
			if !seen[tool] {
				all, seen[tool] = append(all, tool), true
			}
		}
	}
	return all[1:]
}

// Handles reports whether the node's error port is wired.
func (n *Node) Handles() bool {
	for _, edge := range n.Out {
		if edge.Port == ErrorPort {
			return true
		}
	}
	return false
}

// ports lists the outgoing ports, with error last.
func (n *Node) ports() []string {
	if len(n.Shape.Ports) == 0 {
		return []string{NormalPort, ErrorPort}
	}
	return append(append([]string{}, n.Shape.Ports...), ErrorPort)
}
