package graph

// checkResponses refuses two response nodes that one run could both reach.
func (c *compiler) checkResponses() {
	paths := livePaths{rank: map[*Node]int{}, known: map[[2]exit]bool{}}
	var earlier []*Node
	for i, n := range c.plan.Steps {
		paths.rank[n] = i + 1
		if !n.Shape.Response {
			continue
		}
		for _, other := range earlier {
			if paths.together(exit{n, NormalPort}, exit{other, NormalPort}) {
				c.fail(n, "", "many_responses", "a run has one output, and both this and %s can be live; put them on different ports of a switch", other.ID)
				break
			}
		}
		earlier = append(earlier, n)
	}
}

// An exit is a node leaving by one port.
type exit struct {
	node *Node
	port string
}

type livePaths struct {
	rank  map[*Node]int
	known map[[2]exit]bool
}

// together reports whether one run can take both exits. A node leaves by one port
// only, so it walks the later exit back until the two paths meet, and compares ports there.
func (p livePaths) together(a, b exit) bool {
	if a.node == b.node {
		return a.port == b.port
	}
	if p.rank[a.node] < p.rank[b.node] {
		a, b = b, a
	}
	key := [2]exit{a, b}
	if answer, ok := p.known[key]; ok {
		return answer
	}
	p.known[key] = false // Ends the walk if the graph has a cycle.
	for _, edge := range a.node.In {
		if p.together(exit{edge.From, edge.Port}, b) {
			p.known[key] = true
			break
		}
	}
	return p.known[key]
}
