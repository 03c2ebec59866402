//go:build linux

package crashtest

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"tenon/runtime"
	"tenon/store/storetest"
)

const tickEvery = 2 * time.Second

const triggered = `version: 1
name: %s
nodes:
  in: {type: input, settings: {%s}}
  send: {type: output.webhook, settings: {url: "%s/%[1]s", idempotent: true, retries: 20, body: {run: "{{ run.id }}", cause: "{{ %[4]s }}"}}}
edges: [{from: in, to: send}]
`

func (c *cluster) publishTriggered(name, settings, cause string) {
	ctx, document := c.t.Context(), fmt.Sprintf(triggered, name, settings, c.receiver.URL, cause)
	check(c.t, c.call(ctx, "PUT", "/graphs/"+name, "", document, nil), c.call(ctx, "POST", "/graphs/"+name+"/publish", "", "", nil))
}

type tick struct {
	At           time.Time
	Outcome, Run string
}

// ticks returns the schedule's, newest first.
func (c *cluster) ticks() []tick {
	var schedule struct{ Ticks []tick }
	check(c.t, c.call(c.t.Context(), "GET", "/graphs/clock/schedule", "", "", &schedule))
	return schedule.Ticks
}

// awaitTicks returns once n more ticks have started a run.
func (c *cluster) awaitTicks(n int) {
	const runs = "SELECT count(*) FROM runs WHERE graph = 'clock'"
	n += c.count(runs)
	eventually(c.t, "the schedule has ticked", func() bool { return c.count(runs) >= n })
}

// deliver sends one delivery to every server at once, and returns the runs that those that answered named.
func deliver(servers []*process, path string, n int) (runs map[string]bool, err error) {
	var sends sync.WaitGroup
	var mu sync.Mutex
	runs = map[string]bool{}
	for _, p := range servers {
		sends.Go(func() {
			response, lost := http.Post(p.url+path, "application/json", strings.NewReader(fmt.Sprintf(`{"n":%d}`, n)))
			if lost != nil {
				return
			}
			_ = response.Body.Close()
			mu.Lock()
			defer mu.Unlock()
			if runs[response.Header.Get("Tenon-Run")] = true; response.StatusCode != http.StatusAccepted {
				err = errors.New(response.Status)
			}
		})
	}
	sends.Wait()
	return runs, err
}

// runsByCause returns the runs whose write reached a path, by the delivery or the tick that it names.
func (c *cluster) runsByCause(path string) map[string]map[string]bool {
	causes := map[string]map[string]bool{}
	for _, a := range c.received(func(a arrival) bool { return a.path == path }) {
		cause, _, _ := strings.Cut(strings.TrimPrefix(a.body, `{"cause":`), ",")
		if cause = strings.Trim(cause, `"`); causes[cause] == nil {
			causes[cause] = map[string]bool{}
		}
		causes[cause][a.run] = true
	}
	return causes
}

func TestEachTickAndDeliveryMakesOneRunThoughAServerDies(t *testing.T) {
	t.Parallel()
	c := newCluster(t, setup{database: storetest.Database(t), commands: []string{"serve", "serve", "serve"}, lease: time.Second})
	ctx, servers := t.Context(), c.processes()
	const schedule, at = `schedule: "*/2 * * * * *"`, "trigger.scheduled_at"
	c.publishTriggered("clock", schedule, at)
	c.publishTriggered("hook", `webhook: none, delivery_id: "{{ input.n }}"`, "input.n")
	var hook struct {
		Path    string
		Capture struct{ Input struct{ N int } }
	}
	check(t, c.call(ctx, "POST", "/graphs/hook/webhook/capture", "", "", &hook))

	// Deliveries go on until the kill is well past.
	var accepted []map[string]bool
	enough, sent := make(chan struct{}), make(chan error, 1)
	go func() {
		for {
			runs, err := deliver(servers, hook.Path, len(accepted)+1)
			accepted = append(accepted, runs)
			select {
			case <-time.After(25 * time.Millisecond):
				if err == nil {
					continue
				}
			case <-enough:
			case <-ctx.Done():
			}
			sent <- err
			return
		}
	}()
	c.awaitTicks(1)
	c.publishTriggered("clock", schedule, at)
	// The first server, which may be the queue's leader, dies as a tick comes.
	time.Sleep(time.Until(time.Now().Truncate(tickEvery).Add(tickEvery)))
	c.withdraw("").kill()
	c.awaitTicks(2)
	close(enough)
	check(t, <-sent)

	// A worker keeps the schedule with no server left.
	c.add("worker")
	c.withdraw("").kill()
	c.withdraw("").kill()
	c.awaitTicks(1)
	c.add("serve")
	c.publishTriggered("clock", "", at)
	eventually(t, "every run has ended", func() bool { return c.count("SELECT count(*) FROM runs WHERE finished_at IS NULL") == 0 })

	delivered := c.runsByCause("/hook")
	for i, named := range accepted {
		if got := delivered[fmt.Sprint(i+1)]; len(named) != 1 || fmt.Sprint(got) != fmt.Sprint(named) {
			t.Errorf("delivery %d was answered with the runs %v, and ran as %v", i+1, named, got)
		}
	}
	ticks, ran, started := c.ticks(), c.runsByCause("/clock"), 0
	for i, tick := range ticks {
		// Only on a starved machine is a tick skipped or missed, and then it says so.
		if i > 0 && tick.Outcome != runtime.TickMissed && ticks[i-1].At.Sub(tick.At) != tickEvery {
			t.Errorf("the tick after %s is %s", tick.At, ticks[i-1].At)
		}
		switch got := ran[tick.At.Format(time.RFC3339)]; {
		case tick.Outcome == runtime.TickStarted && len(got) == 1 && got[tick.Run]:
			started++
		case tick.Outcome == runtime.TickStarted || tick.Outcome == runtime.TickRefused || len(got) > 0:
			t.Errorf("%+v ran as %v", tick, got)
		}
	}
	t.Logf("%d deliveries, each sent three times; %d of %d ticks started a run", len(accepted), started, len(ticks))
	if runs := c.count("SELECT count(*) FROM runs"); runs != len(accepted)+len(ran) {
		t.Errorf("there are %d runs, for %d deliveries and %d ticks", runs, len(accepted), len(ran))
	}
	if check(t, c.call(ctx, "GET", "/graphs/hook/webhook", "", "", &hook)); hook.Capture.Input.N != 1 {
		t.Errorf("delivery %d was captured, not the first", hook.Capture.Input.N)
	}
}
