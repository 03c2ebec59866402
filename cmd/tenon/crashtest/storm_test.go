//go:build linux

package crashtest

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// clients is how many runs a storm has under way at once.
const clients = 24

// A moment is where in a request's life a fault lands.
type moment int

const (
	// midWrite and midCall come before the outside has answered a write, or a read or model call.
	midWrite moment = iota
	midCall
	// afterWrite races the commit of a write's outcome.
	afterWrite
	anywhere
	moments
)

// A blow is the occasion for one fault.
type blow struct {
	moment moment
	// from names the process whose request it was, if that is known.
	from string
	// answer lets the outside answer that request. The storm calls it if the fault does not.
	answer func()
}

// A storm makes runs, and strikes whenever the outside has had a random number of requests.
type storm struct {
	runs int
	// gap is the mean number of requests between the end of a fault and the next.
	gap    int
	strike func(blow)
	// intents has each write's intent looked up as it arrives.
	intents bool
}

// weather returns the runs by ticket once all have come to rest, and the number of faults at each moment.
func (c *cluster) weather(s storm) (ids []string, struck [moments]int) {
	c.t.Logf("-seed %d", *seed)
	random := rand.New(rand.NewPCG(*seed, 0))
	var aim atomic.Pointer[trap]
	var intentsSeen atomic.Int32
	c.setWatch(func(a arrival) {
		if s.intents && a.isWrite() && c.checkIntent(a) {
			intentsSeen.Add(1)
		}
		if t := aim.Load(); t != nil {
			t.pass(a)
		}
	})

	ids = make([]string, s.runs)
	done := make(chan error, 1)
	// A fault admits only a few more runs while it lasts, or a fast machine would be through after the first.
	var striking atomic.Bool
	var admitted atomic.Int32
	go func() {
		done <- c.load(c.t.Context(), ids, func() {
			for striking.Load() && admitted.Add(1) > clients/4 && c.t.Context().Err() == nil {
				time.Sleep(5 * time.Millisecond)
			}
		})
	}()
	for n := 0; ; n++ {
		t := newTrap(moment(n)%moments, 1+random.IntN(2*s.gap))
		c.t.Cleanup(t.answer)
		aim.Store(t)
		select {
		case err := <-done:
			aim.Store(nil)
			if t.answer(); s.intents && intentsSeen.Load() == 0 {
				c.t.Error("no intent could be looked up")
			}
			check(c.t, err)
			return ids, struck
		case from := <-t.sprung:
			if jitter := map[moment]time.Duration{afterWrite: 3 * time.Millisecond, anywhere: 30 * time.Millisecond}[t.moment]; jitter > 0 {
				t.answer()
				time.Sleep(time.Duration(random.Int64N(int64(jitter))))
			}
			admitted.Store(0)
			striking.Store(true)
			s.strike(blow{moment: t.moment, from: from, answer: t.answer})
			striking.Store(false)
			t.answer()
			struck[t.moment]++
		}
	}
}

// load starts a run for each ticket, queued or in its request by turns, and attends to it.
func (c *cluster) load(ctx context.Context, ids []string, pace func()) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(clients)
	for ticket := range ids {
		pace()
		group.Go(func() (err error) {
			graphName, wait := []string{"desk", "fan"}[ticket%2], []string{"0s", "10s"}[ticket/2%2]
			if ids[ticket], err = c.start(ctx, graphName, ticket, wait); err != nil {
				return err
			}
			return c.attend(ctx, ids[ticket], ticket%5 > 0)
		})
	}
	return group.Wait()
}

// A trap lets some requests by, and then holds the first that suits its moment.
type trap struct {
	moment   moment
	left     atomic.Int32
	taken    atomic.Bool
	sprung   chan string
	answered chan struct{}
	answer   func()
}

func newTrap(m moment, after int) *trap {
	t := &trap{moment: m, sprung: make(chan string, 1), answered: make(chan struct{})}
	t.left.Store(int32(after))
	t.answer = sync.OnceFunc(func() { close(t.answered) })
	return t
}

func (t *trap) pass(a arrival) {
	suits := t.moment == anywhere || a.from != "" && a.isWrite() == (t.moment != midCall)
	if t.left.Add(-1) <= 0 && suits && !t.taken.Swap(true) {
		t.sprung <- a.from
		<-t.answered
	}
}
