package telemetry

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"tenon/runtime"
	"tenon/store"
)

const (
	// maxNames is how many graphs, and how many models, get a label of their own in a process's life.
	maxNames = 200
	// otherName stands for the rest. No graph or model can have it.
	otherName = "(other)"
)

// Metrics counts what the real runs of one process do.
type Metrics struct {
	registry       *prometheus.Registry
	graphs, models names

	runs, modelCalls, tokens, cost, toolCalls, writes, requests *prometheus.CounterVec
	runSeconds, modelSeconds                                    *prometheus.HistogramVec
}

// NewMetrics also reports the unfinished runs in a database, which it counts at each scrape.
func NewMetrics(db *store.Store, version string) *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		c := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
		m.registry.MustRegister(c)
		return c
	}
	histogram := func(name, help, label string, buckets ...float64) *prometheus.HistogramVec {
		h := prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, []string{label})
		m.registry.MustRegister(h)
		return h
	}
	m.runs = counter("tenon_runs_finished_total", "Runs that have ended.", "graph", "status")
	m.runSeconds = histogram("tenon_run_duration_seconds", "From a run's creation to its end, waits included.", "graph",
		.005, .025, .1, .5, 1, 2.5, 5, 10, 30, 60, 300, 3600, 86400)
	m.modelCalls = counter("tenon_model_calls_total", "Attempts at a model.", "model", "outcome")
	m.modelSeconds = histogram("tenon_model_call_duration_seconds", "How long an attempt at a model took.", "model", .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 120)
	m.tokens = counter("tenon_model_tokens_total", "Tokens that providers have reported.", "model", "direction")
	m.cost = counter("tenon_model_cost_usd_total", "What the calls with a known price have cost.", "model")
	m.toolCalls = counter("tenon_tool_calls_total", "Calls of agents' tools.", "graph", "outcome")
	m.writes = counter("tenon_writes_total", "Attempts at a write.", "graph", "status")
	m.requests = counter("tenon_http_requests_total", "Requests that have been answered.", "code")

	build := prometheus.NewGauge(prometheus.GaugeOpts{Name: "tenon_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version}})
	build.Set(1)
	m.registry.MustRegister(build, unfinished{db, &m.graphs}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Handler serves the metrics. While the database is away, it serves those that do not need it.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError, MaxRequestsInFlight: 4})
}

// Counting counts a handler's answers.
func (m *Metrics) Counting(next http.Handler) http.Handler {
	return promhttp.InstrumentHandlerCounter(m.requests, next)
}

// Observe is a runtime.Observer. It decodes only the events of models and tools.
func (m *Metrics) Observe(run store.Run, c store.Commit) {
	if !runtime.Real(run) {
		return
	}
	graph := m.graphs.label(run.Graph)
	for _, e := range c.Events {
		switch {
		case endsModelCall(e.Type):
			m.countModelCall(factsOf(e))
		case endsWrite(e.Type):
			m.writes.WithLabelValues(graph, strings.TrimPrefix(e.Type, "effect.")).Inc()
		case e.Type == "tool.refused":
			m.toolCalls.WithLabelValues(graph, "refused").Inc()
		case e.Type == "tool.finished" && factsOf(e).Error != nil:
			m.toolCalls.WithLabelValues(graph, "failed").Inc()
		case e.Type == "tool.finished":
			m.toolCalls.WithLabelValues(graph, "ok").Inc()
		}
	}
	if runtime.Status(c.Status).Ended() {
		m.runs.WithLabelValues(graph, c.Status).Inc()
		m.runSeconds.WithLabelValues(graph).Observe(c.At.Sub(run.CreatedAt).Seconds())
	}
}

func (m *Metrics) countModelCall(f facts) {
	name := m.models.label(f.Model)
	m.modelCalls.WithLabelValues(name, cmp.Or(f.Kind, "ok")).Inc()
	m.modelSeconds.WithLabelValues(name).Observe(f.took().Seconds())
	if f.Usage == nil {
		return
	}
	// A counter panics at a negative number, and these come from a provider.
	m.tokens.WithLabelValues(name, "input").Add(float64(max(f.Usage.InputTokens, 0)))
	m.tokens.WithLabelValues(name, "output").Add(float64(max(f.Usage.OutputTokens, 0)))
	if f.Usage.USD != nil {
		m.cost.WithLabelValues(name).Add(max(*f.Usage.USD, 0))
	}
}

// names bounds the values of a label.
type names struct {
	mu    sync.Mutex
	known map[string]bool
}

func (n *names) label(name string) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.known[name] {
		if len(n.known) >= maxNames {
			return otherName
		}
		if n.known == nil {
			n.known = map[string]bool{}
		}
		n.known[name] = true
	}
	return name
}

// unfinished is a prometheus.Collector of what is in the database, whichever process put it there.
type unfinished struct {
	db     *store.Store
	graphs *names
}

func (unfinished) desc() *prometheus.Desc {
	return prometheus.NewDesc("tenon_runs", "Unfinished runs in the database. Every process reports the same.", []string{"graph", "status"}, nil)
}

func (u unfinished) Describe(descs chan<- *prometheus.Desc) { descs <- u.desc() }

func (u unfinished) Collect(metrics chan<- prometheus.Metric) {
	desc := u.desc()
	tallies, err := u.db.Unfinished(context.Background())
	if err != nil {
		metrics <- prometheus.NewInvalidMetric(desc, err)
	}
	sums := map[[2]string]int{}
	for _, t := range tallies {
		sums[[2]string{u.graphs.label(t.Graph), t.Status}] += t.Runs
	}
	for labels, sum := range sums {
		metrics <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(sum), labels[:]...)
	}
}
