// Package nodes is the contract between node types and the runtime.
//
// A node type is a settings struct with two methods. It acts only through its
// Step, and must not know how runs are stored, scheduled or resumed.
package nodes

import (
	"context"
	"slices"
	"time"

	"tenon/graph"
)

// Node is a node's settings, and its behaviour. Runs share it, so Run must not change it.
type Node interface {
	graph.Settings
	// Run starts again from the top whenever its run is resumed, so it must take
	// the same course when the Step gives it the same answers.
	Run(ctx context.Context, step Step) (Result, error)
}

// MaxResultSize bounds what one node can put into the journal.
const MaxResultSize = 16 << 20

// Result is what a node yields.
type Result struct {
	// Value must encode as JSON.
	Value any
	// Port is one of the shape's Ports, if it has any.
	Port string
	// Worked is how long the node worked, if it kept count across its waits for people.
	Worked time.Duration
}

// Type is a kind of node.
type Type struct {
	// Name is the document's type, and Title is what the canvas calls it.
	Name, Title string
	// Help says what it does, and Yields describes its result.
	Help, Yields string
	// Fields names those that every result has, for an editor to offer before there is one.
	Fields []string
	// Group is flow, agent, tool or output.
	Group string
	// New returns a pointer to empty settings.
	New func() Node
}

// Form returns the JSON Schema of the type's settings.
func (t Type) Form() *graph.Form { return graph.FormOf(t.New()) }

// Registry is the node types that documents may use.
type Registry struct {
	types []Type
}

// NewRegistry returns a registry that lists the types in this order.
func NewRegistry(types ...Type) Registry { return Registry{types} }

// Types returns every type.
func (r Registry) Types() []Type { return slices.Clone(r.types) }

// Names implements graph.Types.
func (r Registry) Names() []string {
	names := make([]string, len(r.types))
	for i, t := range r.types {
		names[i] = t.Name
	}
	return names
}

// New implements graph.Types.
func (r Registry) New(name string) graph.Settings {
	for _, t := range r.types {
		if t.Name == name {
			return t.New()
		}
	}
	return nil
}
