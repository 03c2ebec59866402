package graph

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"
)

// The limits on a graph.
const (
	maxNodes      = 2000
	maxEdges      = 10_000
	maxNameLength = 64
)

const formatVersion = 1

var (
	graphName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_-]*$`)
	nodeID    = regexp.MustCompile(`^[\pL_][\pL\pM\p{Nd}_]*$`)
)

// ValidName reports whether name can be a graph's address.
func ValidName(name string) bool {
	return graphName.MatchString(name) && utf8.RuneCountInString(name) <= maxNameLength
}

func validID(id string) bool {
	return nodeID.MatchString(id) && utf8.RuneCountInString(id) <= maxNameLength
}

type document struct {
	Version     int              `json:"version" required:"true" help:"The format's version."`
	Name        string           `json:"name" required:"true" help:"The graph's address in URLs: letters, digits, - and _."`
	Description string           `json:"description" help:"What the graph is for."`
	Nodes       map[string]*Tree `json:"nodes" kind:"node" help:"The nodes, by id. An id is letters, digits and _."`
	Edges       []*Tree          `json:"edges" kind:"edge" help:"What runs after what, and which tools each agent has."`
	Layout      map[string]*Tree `json:"layout" help:"The canvas's positions. It never affects a run."`
}

type writtenNode struct {
	Type     string `json:"type" required:"true" help:"The node's type, which decides its settings."`
	Label    string `json:"label" help:"What the canvas calls the node."`
	Settings *Tree  `json:"settings" help:"The settings of the node's type."`
}

// A compiler makes one plan: a document's, or a body's.
type compiler struct {
	*build
	plan *Plan
	// outer and owner are set for a body: the compiler around it, and the node whose body it is.
	outer *compiler
	owner *Node
	// nodes is in the document's order, and ids holds their names.
	nodes    []*Node
	ids      []string
	problems Problems
	outlines map[string]Outline
	channels []Channel
}

// Compile turns a YAML or JSON document into a plan. It reports every problem at once.
// The plan is nil if any of them is more than a warning. graphs is nil if there are none to call.
func Compile(src []byte, types Types, graphs Library) (*Plan, Report) {
	return (&build{types: types, graphs: graphs, called: map[string]*callee{}}).compile(src)
}

// CompileStored is Compile for a run's or a version's documents, which it reads with ParseStored.
func CompileStored(src []byte, types Types, graphs Library) (*Plan, Report) {
	return (&build{types: types, graphs: graphs, called: map[string]*callee{}, stored: true}).compile(src)
}

func (b *build) compiler() *compiler {
	return &compiler{build: b, plan: &Plan{Nodes: map[string]*Node{}, Called: map[string][]byte{}}, outlines: map[string]Outline{}}
}

// attempt compiles as far as the document's problems allow.
func (b *build) attempt(src []byte) (*compiler, *Tree) {
	c := b.compiler()
	tree, problems := parse(src, b.stored)
	if c.problems = problems; problems == nil {
		if doc, ok := c.readDocument(tree); ok {
			if c.calling == nil {
				c.calling = []string{doc.Name}
			}
			c.assemble(tree, doc.Edges)
		}
	}
	return c, tree
}

func (b *build) compile(src []byte) (*Plan, Report) {
	c, tree := b.attempt(src)
	c.problems.Sort()
	report := Report{Problems: append(Problems{}, c.problems...), Nodes: c.outlines, Channels: append([]Channel{}, c.channels...)}
	if c.problems.Failed() {
		return nil, report
	}
	c.plan.Digest = digest(append([]any{c.plan.Name, tree.Get("nodes").Value(), tree.Get("edges").Value()}, c.plan.calledDigests()...)...)
	return c.plan, report
}

// assemble makes the plan of a tree that has nodes and edges.
func (c *compiler) assemble(tree *Tree, edges []*Tree) {
	written := cmp.Or(tree.Get("nodes"), newObject(tree.Line))
	if c.nodeCount, c.edgeCount = c.nodeCount+len(written.Keys), c.edgeCount+len(edges); c.nodeCount > maxNodes || c.edgeCount > maxEdges {
		c.problems.Add(tree.Line, "too_large", "a graph has at most %d nodes and %d edges, with those of its bodies", maxNodes, maxEdges)
		return
	}
	for _, id := range written.Keys {
		c.addNode(id, written.Fields[id])
	}
	c.wire(edges)
	c.findEntry(tree.lineOf("nodes"))
	c.checkTools()
	c.order()
	c.orderTools()
	c.checkReach()
	inner := c.nest()
	c.markWrites()
	c.checkReferences()
	c.checkResponses()
	c.channels = append(c.settleOwners(), inner...)
	c.finish()
}

// readDocument reports false if looking at the nodes would only add noise.
func (c *compiler) readDocument(tree *Tree) (doc document, ok bool) {
	if tree.Kind != Object {
		c.problems = Problems{*syntax(tree.Line, "a graph is an object with version, name, nodes and edges, and this is %s", describe(tree.Value()))}
		return doc, false
	}
	c.problems = Decode(tree, &doc)
	c.plan.Name, c.plan.Description = doc.Name, doc.Description
	if doc.Name != "" && !ValidName(doc.Name) {
		c.problems.Add(tree.lineOf("name"), "invalid_name", "the name %.80q must be at most %d letters, digits, - and _", doc.Name, maxNameLength)
	}
	if version, isNumber := tree.Get("version").Value().(int); isNumber && version != formatVersion {
		c.problems.Add(tree.lineOf("version"), "unknown_version", "this Tenon reads version %d of the format, not %d", formatVersion, version)
		return doc, false
	}
	return doc, true
}

func (c *compiler) addNode(id string, written *Tree) {
	n := &Node{ID: id, Plan: c.plan, index: len(c.nodes), written: written, broken: true}
	c.nodes, c.ids, c.plan.Nodes[id] = append(c.nodes, n), append(c.ids, id), n
	if !validID(id) {
		c.fail(n, "", "invalid_name", "a node's id is at most %d letters, digits and _, and does not start with a digit", maxNameLength)
	}
	var head writtenNode
	c.add(n, Decode(written, &head))
	if n.Type, n.Label = head.Type, head.Label; head.Type == "" {
		return
	}
	if n.Settings = c.types.New(head.Type); n.Settings == nil {
		c.add(n, Problems{{
			Code: "unknown_type", Line: written.lineOf("type"), Message: fmt.Sprintf("unknown type %.80q", head.Type), Nearest: Nearest(head.Type, c.types.Names()),
		}})
		return
	}
	d := decoder{noun: "setting"}
	d.root(cmp.Or(head.Settings, newObject(written.Line)), n.Settings)
	n.Shape, n.references, n.broken = n.Settings.Shape(), d.references, len(d.problems) > 0
	c.add(n, d.problems)
	c.checkInBody(n)
	for _, p := range n.Shape.Problems {
		if !slices.ContainsFunc(d.problems, func(earlier Problem) bool { return earlier.Field == p.Field }) {
			c.add(n, Problems{p})
		}
	}
	for _, p := range n.Shape.Unused {
		if !head.Settings.Get(p.Field).unset() {
			c.fail(n, p.Field, "unused_setting", "%s", p.Message).Warning = true
		}
	}
}

// add puts problems on a node. One with no line gets its field's.
func (c *compiler) add(n *Node, problems Problems) {
	for _, p := range problems {
		if p.Node = n.ID; p.Line == 0 {
			p.Line = n.written.Line
			if p.Field != "" {
				p.Line = n.written.lineOf("settings." + p.Field)
			}
		}
		c.problems = append(c.problems, p)
	}
}

// fail returns the problem for the caller to add to, until the next one is made.
func (c *compiler) fail(n *Node, field, code, format string, args ...any) *Problem {
	c.add(n, Problems{{Code: code, Field: field, Message: fmt.Sprintf(format, args...)}})
	return &c.problems[len(c.problems)-1]
}

func (c *compiler) finish() {
	used := map[Use]bool{}
	use := func(u Use, path string) {
		if u.Node = ""; !used[u] {
			used[u], u.Node = true, path
			c.plan.Connections = append(c.plan.Connections, u)
		}
	}
	for _, n := range c.nodes {
		if n.Settings != nil {
			c.outlines[n.ID] = n.outline()
		}
		n.digest = digest(append([]any{n.Type, n.written.Get("settings").Value()}, n.calledDigests()...)...)
		n.written, n.references = nil, nil
		for _, own := range n.Shape.Connections {
			use(own, n.ID)
		}
		if n.Inner != nil {
			for _, inner := range n.Inner.Connections {
				use(inner, n.ID+"/"+inner.Node)
			}
		}
	}
}

func digest(data ...any) string {
	sum := sha256.Sum256(JSON(data))
	return hex.EncodeToString(sum[:])
}
