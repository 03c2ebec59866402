package graph

import (
	"math/big"
	"regexp"
	"strings"
)

// The ports that are not a node's own.
const (
	NormalPort = ""
	ErrorPort  = "error"
	ToolsPort  = "tools"
)

// Plan is a compiled document, or a body in one. It is never changed, so runs share it.
type Plan struct {
	Name, Description string
	// Digest names the graph by all that can change a run: not its layout, comments or key order.
	Digest string
	Nodes  map[string]*Node
	// Entry is nil in a body.
	Entry *Node
	// Starts are the steps that run first.
	Starts []*Node
	// Steps holds every node but the tools, each after all that is upstream of it.
	Steps []*Node
	// Connections holds each use of a connection once, those in bodies and called graphs too.
	Connections []Use
	// Called holds the document of each graph that it calls, however deep, by name.
	Called map[string][]byte

	writes bool
	// depth is 0 unless it calls a graph, and then 1 more than the deepest of those.
	depth int
}

// Find returns the node at a path, such as each[3]/helper or each/helper, or nil.
func (p *Plan) Find(path string) (n *Node) {
	for part := range strings.SplitSeq(path, "/") {
		if p == nil {
			return nil
		}
		id, _, _ := strings.Cut(part, "[")
		if n = p.Nodes[id]; n == nil {
			return nil
		}
		p = n.Inner
	}
	return n
}

var indices = regexp.MustCompile(`\[[^]]*]`)

// Unindexed turns a path such as each[3]/helper into each/helper, which names the node in every item.
func Unindexed(path string) string { return indices.ReplaceAllString(path, "") }

// Node is one node of a plan.
type Node struct {
	ID, Type, Label string
	Settings        Settings
	Shape           Shape

	// Plan is the plan or body that the node is in, and Inner is its own body or the graph that it calls.
	Plan, Inner *Plan

	// In and Out are the flow edges.
	In, Out []*Edge
	// Tools are offered to this node, and this node is offered to Agents.
	Tools, Agents []*Node
	// Reads holds the upstream nodes whose results its expressions can touch. In a body, they may be outside it.
	Reads []*Node
	// BodyReads holds those of its own body's nodes that it reads once the body has run.
	BodyReads []*Node
	// Outputs are the output nodes that follow when this agent succeeds.
	Outputs []*Node
	// Writes says that it has a side effect, or that a tool, body or graph of its has, however deep.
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
	Channel     string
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

func (n *Node) terminal() bool { return n.Shape.Tool != nil && n.Shape.Tool.Terminal }

// ports lists the outgoing ports, with error last.
func (n *Node) ports() []string {
	if len(n.Shape.Ports) == 0 {
		return []string{NormalPort, ErrorPort}
	}
	return append(append([]string{}, n.Shape.Ports...), ErrorPort)
}
