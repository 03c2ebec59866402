package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/builtin"
	"tenon/runtime"
	"tenon/store"
)

// An errandRig is a real engine whose every connection is one server.
type errandRig struct {
	*runtime.Engine
	// world may be changed between runs, which is cheaper than another engine.
	world *errandWorld
	t     *testing.T
}

type errandWorld struct {
	nodes.World
	conn nodes.Connection
	// dial, if set, stands between an errand and the network.
	dial func(nodes.Dial) nodes.Dial
}

func (w *errandWorld) Connection(context.Context, string, nodes.Purpose) (nodes.Connection, error) {
	return w.conn, nil
}

// Sleep skips the waits between retries.
func (*errandWorld) Sleep(ctx context.Context, _ time.Duration) error { return ctx.Err() }

func (w *errandWorld) Errand(ctx context.Context, at nodes.Site, errand nodes.Errand) (json.RawMessage, error) {
	if do := errand.Do; w.dial != nil {
		errand.Do = func(ctx context.Context, dial nodes.Dial) (json.RawMessage, error) { return do(ctx, w.dial(dial)) }
	}
	return w.World.Errand(ctx, at, errand)
}

func newErrandRig(t *testing.T, conn nodes.Connection) errandRig {
	t.Helper()
	s, err := store.Open(t.Context(), store.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	connections, _ := runtime.NewConnections(s, nil, nil)
	world := &errandWorld{World: runtime.Live(connections), conn: conn}
	engine := runtime.New(runtime.Config{Store: s, Types: builtin.Registry(), World: world})
	served := make(chan error)
	go func() { served <- engine.Serve(t.Context(), func() {}) }()
	t.Cleanup(func() {
		if err := errors.Join(<-served, s.Close()); err != nil {
			t.Error(err)
		}
	})
	return errandRig{engine, world, t}
}

// errandGraph has one node, whose result is the output. Its settings are the inside of a YAML map.
func errandGraph(nodeType, settings string) []byte {
	return fmt.Appendf(nil, `version: 1
name: g
nodes:
  in: {type: input}
  it: {type: %s, settings: {connection: c, %s}}
  out: {type: output.response, settings: {value: "{{ nodes.it }}"}}
edges: [{from: in, to: it}, {from: it, to: out}]`, nodeType, settings)
}

// run returns once the run has ended or waits.
func (r errandRig) run(nodeType, settings, input string) *runtime.Run {
	r.t.Helper()
	run, err := r.Start(r.t.Context(), runtime.Start{Source: errandGraph(nodeType, settings), Input: []byte(input)}, time.Minute)
	if err != nil {
		r.t.Fatalf("%s: %v", settings, err)
	}
	return run
}

// errandOutcome is a run in one line: its effect's status if it has one, and then its output or its error.
func errandOutcome(run *runtime.Run) string {
	var words []string
	for _, effect := range run.Effects {
		words = append(words, string(effect.Status))
	}
	if run.Error != nil {
		return strings.Join(append(words, run.Error.Code, run.Error.Message), " ")
	}
	return strings.Join(append(words, string(run.Output)), " ")
}

// want holds a run's outcome to a pattern, in which … stands for any text.
func (r errandRig) want(run *runtime.Run, pattern string) {
	r.t.Helper()
	wantErrandText(r.t, errandOutcome(run), pattern)
}

func wantErrandText(t *testing.T, got, pattern string) {
	t.Helper()
	rest := got
	for i, piece := range strings.Split(pattern, "…") {
		before, after, found := strings.Cut(rest, piece)
		if rest = after; !found || i == 0 && before != "" {
			t.Errorf("got  %.1500s\nwant %s", got, pattern)
			return
		}
	}
}

// wantErrandProblem compiles a node. An empty pattern means that it has no problem.
func wantErrandProblem(t *testing.T, nodeType, settings, pattern string) {
	t.Helper()
	_, report := graph.Compile(errandGraph(nodeType, settings), builtin.Registry(), nil)
	switch {
	case pattern == "" && len(report.Problems) == 0:
	case pattern == "" || len(report.Problems) != 1:
		t.Errorf("%s: the problems are %v, want %q", settings, report.Problems, pattern)
	default:
		wantErrandText(t, report.Problems[0].Message, "…"+pattern)
	}
}
