package graph

import (
	"fmt"
	"slices"
)

// Types is the set of node types that a document may use.
type Types interface {
	Names() []string
	// New returns a pointer to a type's empty settings, or nil if there is no such type.
	New(name string) Settings
}

// Settings is a node's settings struct. Shape must cope with settings that were
// decoded only in part, since a draft may have problems.
type Settings interface {
	Shape() Shape
}

// Shape is all that compiling knows about a node.
type Shape struct {
	// Summary is one line for the canvas.
	Summary string
	// Entry marks the node that a run starts at, and Input is what the run's input must pass.
	Entry bool
	Input Schema
	// Webhook and Schedule are the entry's triggers, if it has them.
	Webhook  *Webhook
	Schedule *Schedule
	// Ports are the named ports that the node leaves by. With none, it has the one normal port.
	Ports []string
	// TakesTools gives the node the incoming port tools.
	TakesTools bool
	// Tool is set if the node can be offered to an agent.
	Tool *Tool
	// Output is set on a node that belongs to the runtime: its kind, as an agent upstream is told it.
	Output string
	// Response marks a node whose result is the run's output, and Yields is that result as written.
	Response bool
	Yields   Value
	// Converses marks a node that keeps its turns of a run's conversation, when it is a step.
	Converses bool
	// Streams marks a node whose text is for the run's end user. Revises says that its own settings, apart from
	// any tools wired to it, can make a text other than the first that it writes its answer.
	Streams, Revises bool
	// Screens marks a node that may check a model's text after it has been written. An end user then sees only its answer.
	Screens bool
	// Writes are the node's side effects. One that offers several tools has one for each tool that writes.
	Writes []Write
	// Keeps marks a node that changes state which later runs read, and Remembers one that stores lessons or notes.
	// Neither is a write in the ledger.
	Keeps, Remembers bool
	// Body is set on a node that repeats one, and BodyNames are what it gives the body to read, such as item.
	Body      *Body
	BodyNames []string
	// Calls names the graph that the node runs.
	Calls string
	// Bars are the checks that the node holds a run to. A retry that lowers one says so.
	Bars []Bar
	// Connections are checked when a run starts.
	Connections []Use
	// Problems are faults between settings. Compiling adds the node and the line.
	Problems Problems
	// Unused are settings that can have no effect. Each is a warning, if its Field is written.
	Unused Problems
}

// Invalid adds a problem with a setting.
func (s *Shape) Invalid(field, format string, args ...any) {
	s.Problems = append(s.Problems, Problem{Code: "invalid_value", Field: field, Message: fmt.Sprintf(format, args...)})
}

// AddPort gives the node a named port, which the setting at field asks for, unless it has it already.
func (s *Shape) AddPort(field, port string) {
	switch {
	case port == "" || slices.Contains(s.Ports, port):
	case port == ErrorPort || !ValidName(port):
		s.Invalid(field, "%.80q cannot name a port: use letters, digits, - and _, and not error, which every node has", port)
	default:
		s.Ports = append(s.Ports, port)
	}
}

// Tool is a node as an agent is offered it.
type Tool struct {
	Description string
	Parameters  Schema
	Terminal    bool
	// Several marks a node that learns of its tools, with their descriptions and parameters, as it runs.
	Several bool
}

// Write is a side effect as its author wrote it.
type Write struct {
	// Name is the channel's name, if the author gave one.
	Name        string
	Destination string
	// Request holds every setting that shapes the request, under keys that tools and outputs share.
	Request Fields
	// Terminal marks the write of one terminal tool, among several that its node offers.
	Terminal bool
}

// Channel returns the write's name or, failing that, its destination.
func (w Write) Channel() string {
	if w.Name != "" {
		return w.Name
	}
	return w.Destination
}

// Bar is one check, such as a judge's threshold or a guard.
type Bar struct {
	// Name reads as "the threshold". Terms holds what else must be equal for a bar to be the same one.
	Name, Terms string
	// Level is higher for a stricter bar, where it has degrees.
	Level float64
}

// Use names a connection, and what a node wants it for.
type Use struct {
	Connection, Purpose string
	// Node is set on a plan's, to the first node with this use.
	Node string
}
