package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/store"
)

const (
	maxSuites = 2
	// suiteLimit bounds the wait for a slot, and then the suite.
	suiteLimit = time.Minute
)

type testRequest struct {
	Case  string `json:"case,omitempty" doc:"One case's name. Left out, all run."`
	Crash bool   `json:"crash,omitempty" doc:"Run each case that passes again, with a crash at every point where one could matter."`
}

type testInput struct {
	Name    string `path:"name"`
	IfMatch string `header:"If-Match" doc:"The draft's ETag: if it has been saved since, the answer is 412."`
	Body    *testRequest
}

// testReport has a name of its own in the API, where Report is what compiling found.
type testReport fixtures.Report

// tester runs stored fixtures. They take the processor from real runs, so only a few run at once.
type tester struct {
	*Server
	slots chan struct{}
	limit time.Duration
}

func newTester(s *Server) tester { return tester{s, make(chan struct{}, maxSuites), suiteLimit} }

func (t tester) test(ctx context.Context, in *testInput) (*reply[testReport], error) {
	g, err := t.graphAt(ctx, in.Name, in.IfMatch)
	if err != nil {
		return nil, err
	}
	if len(g.Fixture) == 0 {
		return nil, notFound(noFixture, in.Name)
	}
	req := cmp.Or(in.Body, &testRequest{})
	options := fixtures.Options{Crash: req.Crash}
	if req.Case != "" {
		if options.Match, err = regexp.Compile("^" + regexp.QuoteMeta(req.Case) + "$"); err != nil {
			return nil, err
		}
	}
	report, err := t.runSuite(ctx, g, t.engine.Published(ctx), options)
	if err == nil && len(report.Results) == 0 {
		err = notFound(noCase, in.Name, req.Case)
	}
	return &reply[testReport]{testReport(report)}, err
}

// runSuite runs a graph's cases against its draft. To run out of time is a failure in the report, which a person can override.
func (t tester) runSuite(ctx context.Context, g store.Graph, called graph.Library, options fixtures.Options) (report fixtures.Report, err error) {
	suite := fixtures.Suite{File: g.Name + ".test.yaml", GraphFile: g.Name, Fixture: g.Fixture, Source: g.Source, Graphs: called}
	err = t.bounded(ctx, func(ctx context.Context) error {
		// A runner keeps the runs that it made, so none outlives its suite.
		runner, err := fixtures.NewRunner(ctx, t.types)
		if err != nil {
			return err
		}
		report = runner.Run(ctx, suite, options)
		return runner.Close()
	})
	if errors.Is(err, errOutOfTime) {
		text := fmt.Sprintf("%s:1: the cases were stopped after %s, which is all that a server gives them; tenon test has no limit", suite.File, t.limit)
		report.Results, err = append([]fixtures.Result{{File: suite.File, Line: 1, Failures: []string{text}, Nodes: []string{""}}}, report.Results...), nil
	}
	return report, err
}

var errOutOfTime = errors.New("out of time")

// bounded does work in a slot, until the limit, a hang-up or the server's end.
func (t tester) bounded(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	interrupted := refuse(http.StatusServiceUnavailable, "interrupted", "the request ended, or the server stopped, before the cases had run")
	select {
	case t.slots <- struct{}{}:
		defer func() { <-t.slots }()
	case <-time.After(t.limit):
		return refuse(http.StatusTooManyRequests, "queue_full", "the server is busy with other cases: try again")
	case <-ctx.Done():
		return interrupted
	}
	limited, stop := context.WithTimeout(ctx, t.limit)
	defer stop()
	switch err := work(limited); {
	case ctx.Err() != nil:
		return interrupted
	case limited.Err() != nil:
		return errOutOfTime
	default:
		return err
	}
}
