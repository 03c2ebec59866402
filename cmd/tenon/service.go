package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"tenon/runtime/telemetry"
	"tenon/web"
)

// A service is a system that works the queue, with all that an operator has asked for around it.
type service struct {
	*system
	flags operatorFlags
	// These are nil if they are off.
	metrics *telemetry.Metrics
	monitor net.Listener
	tracer  *telemetry.Tracer
}

// operate must come before the system runs anything.
func (f operatorFlags) operate(ctx context.Context, sys *system) (s *service, err error) {
	s = &service{system: sys, flags: f}
	sys.observers = append(sys.observers, telemetry.Logs(sys.log))
	if f.MetricsAddr != "" {
		if s.monitor, err = listen("--metrics-addr", f.MetricsAddr); err != nil {
			return nil, err
		}
		s.metrics = telemetry.NewMetrics(sys.store, version())
		sys.observers = append(sys.observers, s.metrics.Observe)
	}
	// The OTEL_ variables are often set for a whole cluster, so one that does not suit Tenon stops only its traces.
	collector, err := telemetry.CollectorFrom(os.Getenv)
	if collector != nil {
		s.tracer, err = telemetry.NewTracer(ctx, sys.store, collector, version(), sys.log)
	}
	if err != nil {
		sys.log.Warn("traces are off", "error", err)
	} else if s.tracer != nil {
		sys.observers = append(sys.observers, s.tracer.Observe)
	}
	return s, nil
}

// untilSignal keeps a log of JSON free of other text.
func (s *service) untilSignal(parent context.Context) (context.Context, context.CancelFunc) {
	if s.flags.LogFormat == "json" {
		return onSignal(parent, func() { s.log.Info("stopping once the writes in flight are recorded") })
	}
	return untilSignal(parent, "Stopping")
}

// warnOfConnections names the connections that no run can use.
func (s *service) warnOfConnections(ctx context.Context) error {
	connections, err := s.connections.List(ctx)
	for _, connection := range connections {
		switch {
		case connection.Problem == "":
		case s.flags.LogFormat == "json":
			s.log.Warn("no run can use a connection", "connection", connection.Name, "problem", connection.Problem)
		default:
			stderr.printf("warning: connection %q: %s\n", connection.Name, connection.Problem)
		}
	}
	return err
}

// watched adds to a site only what is turned on.
func (s *service) watched(site http.Handler) http.Handler {
	if s.tracer != nil {
		site = s.tracer.Continuing(site)
	}
	if s.metrics != nil {
		site = s.metrics.Counting(site)
	}
	return site
}

// work is the engine's Serve. The monitor answers until the last run has been handed over.
// Nothing is printed before the process is ready and hears signals, since scripts wait for its first line.
func (s *service) work(ctx context.Context, greeting string) error {
	ctx, stop := context.WithCancel(ctx)
	var beside sync.WaitGroup
	defer beside.Wait()
	defer stop()
	if s.monitor != nil {
		routes := http.NewServeMux()
		routes.Handle("GET /metrics", s.metrics.Handler())
		routes.Handle("GET /readyz", web.Ready(ctx, s.engine))
		routes.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
		server := s.httpServer(routes)
		beside.Go(func() { _ = server.Serve(s.monitor) }) // Only Close ends it.
		defer func() { _ = server.Close() }()
		greeting = fmt.Sprintf("Metrics are at http://%s/metrics\n", s.monitor.Addr()) + greeting
	}
	beside.Go(func() { releaseWhenQuiet(ctx) })
	err := s.engine.Serve(ctx, func() {
		stdout.printf("%s", greeting)
		if s.flags.Retention.Duration > 0 {
			beside.Go(func() { s.engine.Retain(ctx, s.flags.Retention.Duration) })
		}
	})
	if s.tracer != nil {
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestGrace)
		defer cancel()
		if err := s.tracer.Close(grace); err != nil {
			s.log.Warn("cannot send the last traces", "error", err)
		}
	}
	return err
}

func (s *service) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
}

func listen(flag, addr string) (net.Listener, error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w; choose another address with %s", addr, cmp.Or(errors.Unwrap(err), err), flag)
	}
	return listener, nil
}
