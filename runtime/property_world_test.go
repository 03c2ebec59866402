package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"tenon/nodes"
	"tenon/nodes/model"
	"tenon/store"
)

// A crash takes a run from its holder, after some ticks of that holder's life.
type crash struct {
	// After counts readings of the clock, which each event has, and both sides of each request.
	After int
	// AtWrite counts only the sides of writes.
	AtWrite bool
	// Frozen lets the holder go on, so that only the fence stops it. Otherwise nothing more leaves it.
	Frozen bool
}

// A delivery is a write that the receiver accepted.
type delivery struct{ node, key, body string }

// crashingWorld plays a sketch's outside, and crashes its one run.
type crashingWorld struct {
	store  *store.Store
	sketch *sketch
	// concurrent runs branches at the same time. Otherwise a seed repeats exactly.
	concurrent bool

	mu      sync.Mutex
	crashes []crash
	ticks   int
	// crashed is the crash that has ended this life.
	crashed *crash
	// stored is the journal that this life began with.
	stored     []store.Event
	requests   map[string]int
	deliveries map[string][]delivery
	faults     []string
}

// revive begins the next holder's life.
func (w *crashingWorld) revive(stored []store.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.crashed, w.stored = nil, stored
}

// tick reports whether the holder is still alive. The caller has the lock.
func (w *crashingWorld) tick(write bool) (alive bool) {
	if w.crashed == nil && len(w.crashes) > 0 && (write || !w.crashes[0].AtWrite) {
		if w.ticks++; w.ticks > w.crashes[0].After {
			w.crashed, w.crashes, w.ticks = &w.crashes[0], w.crashes[1:], 0
			if err := w.store.TakeBack(context.Background()); err != nil {
				w.faults = append(w.faults, err.Error())
			}
		}
	}
	return w.crashed == nil || w.crashed.Frozen
}

// count is how many events of these types a node had when this life began.
func (w *crashingWorld) count(node string, eventTypes ...string) (n int) {
	for _, e := range w.stored {
		if e.Node == node && slices.Contains(eventTypes, e.Type) {
			n++
		}
	}
	return n
}

// admit checks that an act is not one that the journal already has the end of.
func (w *crashingWorld) admit(node string) {
	if w.count(node, "node.finished", "node.failed", "node.skipped", "tool.finished", "tool.refused", "read.finished", "effect.delivered") > 0 {
		w.faults = append(w.faults, node+" ran again")
	}
}

var errDead = errors.New("the process is dead")

func (w *crashingWorld) HTTP(at nodes.Site, req *http.Request) (*http.Response, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	write := at.Act == nodes.ActWrite
	if !w.tick(write) {
		return nil, errDead
	}
	w.admit(at.Node)
	w.requests[at.Node]++
	status := http.StatusOK
	switch f := w.sketch.fates[at.Node]; {
	case f == refused:
		status = http.StatusUnprocessableEntity
	case f == flaky && w.requests[at.Node] == 1:
		status = http.StatusServiceUnavailable
	case write:
		body, _ := io.ReadAll(req.Body) // It is in memory.
		channel := req.URL.Path[1:]
		w.deliveries[channel] = append(w.deliveries[channel], delivery{at.Node, req.Header.Get("Idempotency-Key"), string(body)})
	}
	w.tick(write)
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(""))}, nil
}

func (w *crashingWorld) Model(_ context.Context, at nodes.Site, _ nodes.Connection, req model.Request, _ func(string)) (model.Response, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.tick(false) {
		return model.Response{}, errDead
	}
	round := len(slices.DeleteFunc(slices.Clone(req.Messages), func(m model.Message) bool { return m.Role != model.RoleAssistant }))
	if w.admit(at.Node); round < w.count(at.Node, "model.responded") {
		w.faults = append(w.faults, fmt.Sprint(at.Node, " asked again for response ", round))
	}
	response := model.Response{Finish: model.Complete, Usage: &model.Usage{InputTokens: 1, OutputTokens: 1}}
	switch ending := w.sketch.fates[at.Node]; {
	case round == 0:
		response.Calls = []model.Call{{ID: "note", Name: at.Node + "_note", Args: "{}"}}
	case ending == broken:
		return model.Response{}, model.StatusError(http.StatusBadRequest, nil, nil)
	case round == 1 && ending != inText:
		response.Calls = []model.Call{{ID: "send", Name: at.Node + "_send", Args: "{}"}}
	default:
		response.Text = "Done."
	}
	return response, nil
}

func (w *crashingWorld) Now() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tick(false)
	return time.Now()
}

func (*crashingWorld) Sleep(ctx context.Context, _ time.Duration) error { return ctx.Err() }

func (w *crashingWorld) Go(task func()) {
	if w.concurrent {
		go task()
	} else {
		task()
	}
}

func (*crashingWorld) Parallel(tasks []func()) {
	for _, task := range tasks {
		task()
	}
}

func (*crashingWorld) Connection(context.Context, string, nodes.Purpose) (nodes.Connection, error) {
	return nodes.Connection{}, nil
}

func (*crashingWorld) Facts(nodes.Connection, string) model.Facts { return model.Facts{} }

func (*crashingWorld) Errand(context.Context, nodes.Site, nodes.Errand) (json.RawMessage, error) {
	return nil, nodes.ErrNotSent
}
