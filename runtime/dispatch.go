package runtime

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tenon/nodes"
	"tenon/store"
)

// maxPull is how many queued runs are claimed at a time.
const maxPull = 128

// slots bounds how many runs a process executes at once.
type slots struct {
	mu          sync.Mutex
	limit, used int
	// serving is Serve's context once it takes runs, and spawned counts the slots that it must wait for.
	serving context.Context
	spawned sync.WaitGroup
	// backlog says that runs are queued for want of a slot. Slots then go out by pull, which shares them fairly.
	backlog bool
	// nudged tells dispatch to pull before its next poll.
	nudged chan struct{}
}

// A need says which slots a caller may have.
type need int

const (
	// newcomer yields to the backlog.
	newcomer need = iota
	// pulled comes from the backlog.
	pulled
	// closing goes over the limit, since a stopped run only has to be closed.
	closing
)

// take gives a slot and Serve's context, if the engine is serving and has one for this need.
func (s *slots) take(n need) (serving context.Context, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.serving == nil || s.serving.Err() != nil {
		return nil, false
	}
	if n != closing && (s.used >= s.limit || s.backlog && n == newcomer) {
		s.backlog = true
		s.nudge()
		return nil, false
	}
	s.used++
	s.spawned.Add(1)
	return s.serving, true
}

func (s *slots) free() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.used--; s.backlog {
		s.nudge()
	}
	s.spawned.Done()
}

func (s *slots) nudge() { offer(s.nudged, struct{}{}) }

func (s *slots) room() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.limit - s.used
}

func (s *slots) setBacklog(backlog bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.backlog = backlog
}

func (s *slots) open(serving context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.serving = serving
}

// close returns once every slot is free.
func (s *slots) close() {
	s.mu.Lock()
	s.serving = nil
	s.mu.Unlock()
	s.spawned.Wait()
}

// working reports whether the engine is serving, and has not been told to stop.
func (s *slots) working() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.serving != nil && s.serving.Err() == nil
}

// dispatch takes up the queued runs that no job brings: those that found no
// slot, and those whose job was lost with a worker.
func (e *Engine) dispatch(ctx context.Context) {
	poll := time.NewTicker(e.poll)
	defer poll.Stop()
	turns := fairShare{last: map[string]int{}}
	for {
		// keepLeases reports a database that is down, and the next poll tries again.
		if err := e.pull(ctx, &turns); err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrUnavailable) {
			e.log.Warn("cannot take queued runs up", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
			if depths, err := e.store.QueueDepths(ctx); err == nil {
				e.depths.reset(depths)
			}
		case <-e.slots.nudged:
		}
	}
}

// pull fills the free slots. It gives way to processes that keep getting to the same runs first.
func (e *Engine) pull(ctx context.Context, turns *fairShare) error {
	for misses := 0; misses < 3 && ctx.Err() == nil; {
		room := min(e.slots.room(), maxPull)
		if room <= 0 {
			return nil
		}
		ready, err := e.store.Ready(ctx, room)
		if err != nil {
			return err
		}
		ids := turns.pick(ready, e.runningByGraph(), room)
		e.slots.setBacklog(len(ids) == room)

		var claims sync.WaitGroup
		var claimed atomic.Bool
		errs := make([]error, len(ids))
		for i, id := range ids {
			if serving, ok := e.slots.take(pulled); ok {
				claims.Go(func() {
					if errs[i] = e.takeUp(serving, store.Job{RunID: id}); errs[i] == nil {
						claimed.Store(true)
					} else if errors.Is(errs[i], store.ErrConflict) {
						errs[i] = nil
					}
				})
			}
		}
		claims.Wait()
		if err := cmp.Or(errs...); err != nil || len(ids) < room {
			return err
		}
		if !claimed.Load() {
			misses++
		}
	}
	return nil
}

func (e *Engine) runningByGraph() map[string]int {
	e.mu.Lock()
	defer e.mu.Unlock()
	running := map[string]int{}
	for _, x := range e.held {
		running[x.row.Graph]++
	}
	return running
}

// fairShare gives each free slot to the graph that has the fewest, and among equals to the one that has waited longest.
type fairShare struct {
	picks int
	// last is the pick that each graph last had.
	last map[string]int
}

// pick chooses up to n of the ready runs, which are by graph. It uses ready and running up.
func (f *fairShare) pick(ready map[string][]string, running map[string]int, n int) (ids []string) {
	for len(ids) < n && len(ready) > 0 {
		next := slices.MinFunc(slices.Collect(maps.Keys(ready)), func(a, b string) int {
			return cmp.Or(running[a]-running[b], f.last[a]-f.last[b], cmp.Compare(ready[a][0], ready[b][0]))
		})
		ids = append(ids, ready[next][0])
		if ready[next] = ready[next][1:]; len(ready[next]) == 0 {
			delete(ready, next)
		}
		f.picks++
		f.last[next], running[next] = f.picks, running[next]+1
	}
	return ids
}

// depths guesses high at each graph's queue: its last count, and the starts here since.
// So a start counts rows only when its queue may be full.
type depths struct {
	mu      sync.Mutex
	byGraph map[string]int
}

func (d *depths) reset(counts map[string]int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.byGraph = counts
}

func (d *depths) set(graph string, depth int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.byGraph[graph] = depth
}

func (d *depths) add(graph string) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.byGraph[graph]++
	return d.byGraph[graph]
}

// makeRoom refuses a new run of a graph whose queue is full.
func (e *Engine) makeRoom(ctx context.Context, graph string) error {
	if e.depths.add(graph) <= e.maxQueued {
		return nil
	}
	depth, err := e.store.QueueDepth(ctx, graph)
	if err != nil {
		return err
	}
	if e.depths.set(graph, depth+1); depth >= e.maxQueued {
		return nodes.Errorf("queue_full", "the graph %q has %s queued, and takes no more until there is room; no run was made", graph, counted(depth, "run", "runs"))
	}
	return nil
}
