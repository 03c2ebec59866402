package web

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"tenon/fixtures"
	"tenon/graph"
)

type publishRequest struct {
	Override string `json:"override,omitempty" maxLength:"2000" doc:"A reason to publish even if cases fail. If they do, it is kept with the version."`
}

type publishInput struct {
	Name    string `path:"name"`
	IfMatch string `header:"If-Match" doc:"The draft's ETag: if it has been saved since, the answer is 412."`
	Body    *publishRequest
}

type caseOverride struct {
	By     string    `json:"by" doc:"A person's email, or key:NAME."`
	At     time.Time `json:"at"`
	Reason string    `json:"reason"`
	Cases  []string  `json:"cases" doc:"Those that failed. \"\" stands for the whole fixture, which could not be read or ran out of time."`
}

// publish tests and publishes one reading of the draft, whatever is saved meanwhile.
func (t tester) publish(ctx context.Context, in *publishInput) (*reply[versionSummary], error) {
	g, err := t.graphAt(ctx, in.Name, in.IfMatch)
	if err != nil {
		return nil, err
	}
	plan, compiled := graph.Compile(g.Source, t.types, t.engine.Published(ctx))
	if plan == nil {
		return nil, refuseDocument("invalid_graph", "the draft cannot be published", compiled.Problems)
	}
	var override []byte
	if len(g.Fixture) > 0 {
		report, err := t.runSuite(ctx, g, plan.CalledGraph, fixtures.Options{})
		if err != nil {
			return nil, err
		}
		if override, err = judgeReport(report, callerOf(ctx).name(), cmp.Or(in.Body, &publishRequest{}).Override); err != nil {
			return nil, err
		}
	}
	v, err := t.engine.Publish(ctx, in.Name, g.Source, plan, override)
	return &reply[versionSummary]{summarizeVersion(v)}, missing(err, noGraph, in.Name)
}

// judgeReport refuses a report with failures, or if there is a reason to go on, returns the override to keep.
func judgeReport(report fixtures.Report, by, reason string) ([]byte, error) {
	override, first := caseOverride{By: by, At: time.Now().UTC(), Reason: strings.TrimSpace(reason)}, ""
	for _, result := range report.Results {
		if len(result.Failures) > 0 {
			override.Cases, first = append(override.Cases, result.Case), cmp.Or(first, result.Failures[0])
		}
	}
	switch {
	case override.Cases == nil:
		return nil, nil
	case override.Reason != "":
		return graph.JSON(override), nil
	}
	first, _, _ = strings.Cut(first, "\n")
	refusal := refuse(http.StatusUnprocessableEntity, "cases_failed",
		`the draft was not published, since its cases fail: %s; mend the draft or the cases, or pass {"override": "REASON"}`, first)
	refusal.Details = graph.JSON(report)
	return nil, refusal
}
