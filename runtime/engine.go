// Package runtime runs plans: it schedules nodes, keeps each run's journal and
// effect ledger, and resumes a run by replaying them.
//
// It knows nodes only by the contract in package nodes, and storage only through
// package store: no node type, no SQL, no HTTP API.
package runtime

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

const (
	defaultLease      = 15 * time.Second
	defaultMaxRunning = 5_000
	defaultMaxQueued  = 10_000
	cachedPlans       = 256
)

// Config is what an Engine is made of.
type Config struct {
	Store *store.Store
	Types nodes.Registry
	World nodes.World
	// Scripted makes the world of a run that was started with a Script, each time
	// the run is taken up. It is given the decisions made so far, in order.
	Scripted func(script []byte, decisions []Decided) (nodes.World, error)
	// Lease is how long a run stays with a worker that has gone silent. It is 15s if unset.
	Lease time.Duration
	// MaxRunning is how many runs this engine executes at once. The rest stay queued.
	MaxRunning int
	// MaxQueued is how many queued runs a graph may have before new ones are refused as queue_full.
	MaxQueued int
	// MaxEvents is how many events a run may have before it is stopped. It is a million if unset.
	MaxEvents int
	// MaxJournalMiB is the same for the size of their data. It is 2,048 if unset.
	MaxJournalMiB int
	Log           *slog.Logger
	// Observe and Notifier may be nil.
	Observe  Observer
	Notifier *Notifier
}

// Decided is a decision that was made, and the node that had asked.
type Decided struct {
	Node string
	Decision
}

// Engine starts, advances and reads runs. What it refuses is a *nodes.Error; any other error is internal.
type Engine struct {
	store      *store.Store
	types      nodes.Registry
	world      nodes.World
	scripted   func([]byte, []Decided) (nodes.World, error)
	lease      time.Duration
	log        *slog.Logger
	maxQueued  int
	maxJournal extent
	observe    Observer
	notifier   *Notifier
	// poll is how often it looks for what no job or notice has told it of.
	poll time.Duration

	plans   *lru.Cache[string, *graph.Plan]
	viewers viewers
	relays  relays
	slots   slots
	depths  depths
	pings   singleflight.Group

	mu   sync.Mutex
	held map[string]*execution
}

// New returns an engine that does nothing until it is called.
func New(c Config) *Engine {
	plans, _ := lru.New[string, *graph.Plan](cachedPlans) // It fails only for a size under 1.
	lease := cmp.Or(c.Lease, defaultLease)
	return &Engine{
		store: c.Store, types: c.Types, world: c.World, scripted: c.Scripted, observe: c.Observe, notifier: c.Notifier,
		lease: lease, poll: min(time.Second, lease/5), log: cmp.Or(c.Log, slog.New(slog.DiscardHandler)),
		plans: plans, held: map[string]*execution{},
		slots:  slots{limit: cmp.Or(c.MaxRunning, defaultMaxRunning), nudged: make(chan struct{}, 1)},
		depths: depths{byGraph: map[string]int{}}, maxQueued: cmp.Or(c.MaxQueued, defaultMaxQueued),
		maxJournal: extent{events: cmp.Or(c.MaxEvents, defaultMaxEvents), bytes: int64(cmp.Or(c.MaxJournalMiB, defaultMaxJournalMiB)) << 20},
	}
}

// worldOf returns the world that a run acts on. A scripted run never gets the real one.
func (e *Engine) worldOf(script []byte, g *given) (nodes.World, error) {
	switch g = cmp.Or(g, &given{}); {
	case script == nil:
		return e.withSecrets(g.row), nil
	case e.scripted == nil:
		return nil, errors.New("the run is scripted, and this engine plays no scripts")
	}
	return e.scripted(script, g.decisions)
}

// snapshot is a run as the store has it.
type snapshot struct {
	row    store.Run
	events []Event
	inbox  []store.Message
}

func (e *Engine) load(ctx context.Context, id string, after int) (snapshot, error) {
	row, events, inbox, err := e.store.Journal(ctx, id, after)
	return snapshot{row, fromStore(events), inbox}, orNotFound(err, id)
}

// refused tells the engine's refusals from its faults.
func refused(err error) bool {
	_, is := errors.AsType[*nodes.Error](err)
	return is
}

func orNotFound(err error, id string) error {
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrBadText) {
		return nodes.Errorf("not_found", "there is no run %.80q", id)
	}
	return err
}

// replayPage is how many events are in memory at once while a journal is folded.
const replayPage = 200

// folded is a run as the store has it, without the events themselves.
type folded struct {
	row   store.Run
	state *state
	inbox []store.Message
}

// walk gives use a run's journal a page at a time, and returns the row and the inbox that go with the last.
func (e *Engine) walk(ctx context.Context, id string, use func([]Event)) (store.Run, []store.Message, error) {
	for after := 0; ; {
		row, page, inbox, err := e.store.JournalPage(ctx, id, after, replayPage)
		if err != nil {
			return store.Run{}, nil, orNotFound(err, id)
		}
		if use(fromStore(page)); len(page) < replayPage {
			return row, inbox, nil
		}
		after = page[len(page)-1].Seq
	}
}

// replay folds a run's journal. Unless it is strict, it passes over what is damaged.
func (e *Engine) replay(ctx context.Context, id string, strict bool) (folded, error) {
	s := fold(nil)
	apply := s.applyAll
	if !strict {
		apply = func(events []Event) { e.foldOnto(s, id, events) }
	}
	row, inbox, err := e.walk(ctx, id, apply)
	if err != nil {
		return folded{}, err
	}
	return folded{row, s, inbox}, nil
}

// given is what people have given a run: the secrets in its row, and their decisions, in order.
type given struct {
	row       store.Run
	decisions []Decided
}

// given gathers what people have decided, and have given the run to act with.
func (f folded) given() *given {
	g := &given{row: f.row}
	for _, m := range f.inbox {
		if node, ok := f.state.askers[m.Key]; ok {
			g.decisions = append(g.decisions, Decided{node, answerIn(m).Decision})
		}
	}
	return g
}

func answerIn(m store.Message) answer {
	return dataOf[answer](Event{Type: "inbox", Step: m.Key, Data: m.Data})
}
