package runtime

import (
	"context"
	"slices"
	"strings"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

// Where a Reading's value is from.
const (
	fromRun     = "run"
	fromFailure = "failure"
	fromSkip    = "skip"
	fromPin     = "pin"
	fromNothing = "none"
)

// Reading is one thing that a node's expressions can read.
type Reading struct {
	Path []string `json:"path" doc:"A name, or nodes and an id."`
	From string   `json:"from" enum:"run,failure,skip,pin,none" doc:"With none there is no data yet, and value shows only the fields to expect."`
	// Value is in the types of graph.ParseJSON.
	Value any    `json:"value"`
	Cut   bool   `json:"cut,omitempty" doc:"The value is large, so only the start of its long texts and lists is here."`
	Needs string `json:"needs,omitempty" doc:"Only a setting that has this in x-sees can read it."`
}

// Vantage is what one node of a draft can read, with the data of a run and of pins. It holds
// nothing but what the run's journal shows and what the caller gave, so no credential.
type Vantage struct {
	Readings []Reading `json:"readings" doc:"Of two with the same path, a setting reads the later one that it can."`
	Output   Reading   `json:"output" doc:"The node's own last result."`
	Items    int       `json:"items" doc:"How many items or turns of the frame around the node have ended."`
}

// Standpoint says which node to look from, and at which data.
type Standpoint struct {
	Sketch graph.Sketch
	// Run is empty for none. Pins holds results by path, in the types of graph.ParseJSON.
	Run  string
	Pins map[string]any
	// Item is the item or turn of the frame around the node. Other frames are at their first.
	Item int
}

// Vantage gathers what a node can read. It runs nothing, and stores nothing.
func (e *Engine) Vantage(ctx context.Context, at Standpoint) (*Vantage, error) {
	t, err := e.tracesOf(ctx, at.Run, at.Item)
	if err != nil {
		return nil, err
	}
	s := &survey{traces: t, pins: at.Pins, types: e.types.Types()}
	s.addRun(at.Sketch.Entry)
	prefix, chain := "", at.Sketch.Chain
	for depth, frame := range chain[:len(chain)-1] {
		index := 0
		if depth == len(chain)-2 {
			index, s.Items = at.Item, t.items[prefix+frame.ID]
		}
		s.addNodes(prefix, frame.Upstream(), "")
		s.addSampled(frame, t.past(prefix+frame.ID, nil, index), frame.Shape.BodyNames, func(string) string { return "" })
		prefix = itemPath(prefix+frame.ID, index) + "/"
	}
	s.addOwn(prefix, chain[len(chain)-1])
	return &s.Vantage, nil
}

// Env returns what a setting with these x-sees can read, and the names that have no data yet.
func (v *Vantage) Env(sees []string) (env graph.Env, unknown []string) {
	results := map[string]any{}
	env = graph.Env{Names: map[string]any{"nodes": results}, Now: time.Now().UTC()}
	for _, r := range v.Readings {
		if r.Needs != "" && !slices.Contains(sees, r.Needs) {
			continue
		}
		name, holder, key := strings.Join(r.Path, "."), env.Names, r.Path[len(r.Path)-1]
		if len(r.Path) > 1 {
			holder = results
		}
		holder[key], unknown = r.Value, slices.DeleteFunc(unknown, func(other string) bool { return other == name })
		if r.From == fromNothing {
			delete(holder, key)
			unknown = append(unknown, name)
		}
	}
	return env, unknown
}

// A survey makes a Vantage.
type survey struct {
	Vantage
	traces traces
	pins   map[string]any
	types  []nodes.Type
	// input is the input's skeleton.
	input any
}

func (s *survey) add(name string, value any, actual bool, needs string) {
	r := Reading{Path: []string{name}, From: fromNothing, Value: value, Needs: needs}
	if actual {
		r.From = fromRun
	}
	s.Readings = append(s.Readings, r)
}

func (s *survey) addRun(entry *graph.Node) {
	if entry != nil {
		s.input = entry.Shape.Input.Skeleton()
	}
	expected := map[string]any{"input": s.input, "run": blanks(graph.RunFields)}
	for _, name := range []string{"input", "run", "trigger"} {
		value, actual := s.traces.names[name]
		if !actual {
			value = expected[name]
		}
		s.add(name, value, actual, "")
	}
}

func (s *survey) addNodes(prefix string, steps []*graph.Node, needs string) {
	for _, n := range steps {
		r := s.result(prefix, n)
		if r.From == fromFailure && !n.Handles() { // Nothing after it could read that.
			r.From, r.Value = fromNothing, s.skeleton(n)
		}
		r.Needs = needs
		s.Readings = append(s.Readings, r)
	}
}

func (s *survey) result(prefix string, n *graph.Node) Reading {
	r := Reading{Path: []string{"nodes", n.ID}}
	if pin, pinned := s.pins[graph.Unindexed(prefix)+n.ID]; pinned {
		r.Value, r.From = pin, fromPin
	} else if r.Value, r.From = s.traces.outcome(prefix + n.ID); r.From == fromNothing {
		r.Value = s.skeleton(n)
	}
	return r
}

func (s *survey) skeleton(n *graph.Node) any {
	if n.Shape.Entry {
		return s.input
	}
	for _, t := range s.types {
		if t.Name == n.Type && t.Fields != nil {
			return blanks(t.Fields)
		}
	}
	return nil
}

func blanks(names []string) map[string]any {
	fields := make(map[string]any, len(names))
	for _, name := range names {
		fields[name] = nil
	}
	return fields
}

// addOwn adds what only the node itself reads: a model's arguments, its body, and the names that its settings see.
func (s *survey) addOwn(prefix string, n *graph.Node) {
	path := prefix + n.ID
	s.addNodes(prefix, n.Upstream(), "")
	if n.IsTool() && n.Shape.Tool != nil {
		args, called := s.traces.args(path)
		if !called {
			args = n.Shape.Tool.Parameters.Skeleton()
		}
		s.add("args", args, called, "")
	}
	if n.Shape.Body != nil && n.Inner != nil {
		s.addNodes(itemPath(path, 0)+"/", n.Inner.Steps, graph.SeesBody)
	}
	if s.Output = s.result(prefix, n); n.Settings == nil {
		return
	}
	var result any
	if s.Output.From == fromRun || s.Output.From == fromPin {
		result = s.Output.Value
	}
	names := slices.Concat(n.Shape.BodyNames, graph.FormOf(n.Settings).Seen())
	slices.Sort(names)
	s.addSampled(n, s.traces.past(path, result, 0), slices.Compact(names), func(name string) string {
		if slices.Contains(n.Shape.BodyNames, name) {
			return graph.SeesBody
		}
		return name
	})
}

func (s *survey) addSampled(n *graph.Node, past nodes.Past, names []string, needs func(name string) string) {
	var sample map[string]any
	var actual bool
	if sampler, ok := n.Settings.(nodes.Sampler); ok {
		env, _ := s.Env([]string{graph.SeesBody})
		sample, actual = sampler.Sample(env, past)
	}
	for _, name := range names {
		value, given := sample[name]
		s.add(name, value, actual && given, needs(name))
	}
}
