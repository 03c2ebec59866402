//go:build linux

package bench

import (
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// scaled makes a size small under -short, which only shows that the benchmarks work.
func scaled(size int) int {
	if testing.Short() {
		return min(size, 12)
	}
	return size
}

// load makes a number of runs, each with a number of its own, from clients that wait for one before they start the next.
func (s *server) load(clients, runs int, run func(n int) error) (latencies []time.Duration) {
	latencies = make([]time.Duration, runs)
	var next atomic.Int64
	var group errgroup.Group
	for range clients {
		group.Go(func() error {
			for n := int(next.Add(1)); n <= runs; n = int(next.Add(1)) {
				began := time.Now()
				if err := run(n); err != nil {
					return err
				}
				latencies[n-1] = time.Since(began)
			}
			return nil
		})
	}
	s.must(group.Wait())
	slices.Sort(latencies)
	return latencies
}

// adds returns a run that must answer with its number and more, in a format.
func (s *server) adds(more int, format string) func(int) error {
	return func(n int) error {
		_, err := s.run(n, "succeeded", fmt.Sprintf(format, n+more))
		return err
	}
}

// measure reports on a load.
func (s *server) measure(clients, runs int, run func(n int) error) {
	began, spent := time.Now(), s.cpu()
	latencies := s.load(clients, runs, run)
	took := time.Since(began)
	s.b.ReportMetric(0, "ns/op")
	if clients == runs {
		s.b.ReportMetric(took.Seconds(), "s")
	} else {
		s.b.ReportMetric(float64(runs)/took.Seconds(), "runs/s")
	}
	s.b.ReportMetric(milliseconds(latencies[runs/2]), "ms-p50")
	s.b.ReportMetric(milliseconds(latencies[runs*99/100]), "ms-p99")
	s.b.ReportMetric(milliseconds(s.cpu()-spent)/float64(runs), "cpu-ms/run")
	s.b.ReportMetric(s.mebibytes("VmHWM"), "peak-MiB")
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// sizes runs a benchmark at each size.
func sizes(b *testing.B, bench func(b *testing.B, size int), each ...int) {
	if testing.Short() {
		each = each[:1]
	}
	for _, size := range each {
		b.Run(strconv.Itoa(size), func(b *testing.B) { bench(b, scaled(size)) })
	}
}

// noModel stands for the address of a model that a graph never calls.
const noModel = "http://127.0.0.1:1"

// BenchmarkChain is by the number of clients.
func BenchmarkChain(b *testing.B) {
	sizes(b, func(b *testing.B, clients int) {
		s := serve(b, noModel)
		s.publish(chain(10))
		s.load(clients, scaled(500), s.adds(10, "%d"))
		s.measure(clients, scaled(2000+500*clients), s.adds(10, "%d"))
	}, 16, 1)
}

// BenchmarkAgent is by the number of clients.
func BenchmarkAgent(b *testing.B) {
	sizes(b, func(b *testing.B, clients int) {
		o := startOutside(b, 3, 0)
		s := serve(b, o.URL)
		s.publish(agent(o, 1))
		s.load(clients, scaled(200), s.adds(3, `"%d"`))
		s.measure(clients, scaled(4000), s.adds(3, `"%d"`))
		o.check(b, scaled(200)+scaled(4000))
	}, 16)
}

// BenchmarkSlowAgents is by the number of runs, which all start at once. Each needs 4 seconds of its model.
func BenchmarkSlowAgents(b *testing.B) {
	sizes(b, func(b *testing.B, runs int) {
		o := startOutside(b, 3, time.Duration(scaled(1000))*time.Millisecond)
		s := serve(b, o.URL)
		s.publish(agent(o, 1))
		s.measure(runs, runs, s.adds(3, `"%d"`))
		o.check(b, runs)
	}, 200, 5000)
}

func BenchmarkStart(b *testing.B) {
	s := serve(b, noModel)
	b.ReportMetric(milliseconds(s.ready), "ms-ready")
	s.idle()
}

// idle reports what a server uses while nothing is asked of it.
func (s *server) idle() {
	time.Sleep(time.Duration(scaled(2000)) * time.Millisecond)
	spent, span := s.cpu(), time.Duration(scaled(10_000))*time.Millisecond
	time.Sleep(span)
	s.b.ReportMetric(0, "ns/op")
	s.b.ReportMetric(milliseconds(s.cpu()-spent)/span.Seconds(), "idle-cpu-ms/s")
	s.b.ReportMetric(s.mebibytes("VmRSS"), "idle-MiB")
	s.b.ReportMetric(s.mebibytes("RssAnon"), "idle-private-MiB")
}
