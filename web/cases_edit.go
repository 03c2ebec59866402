package web

import (
	"context"
	"net/http"
	"slices"
	"strconv"

	"tenon/fixtures"
	"tenon/fixtures/yamledit"
	"tenon/graph"
)

type deleteCaseInput struct {
	Name    string `path:"name"`
	Case    string `query:"case" required:"true" doc:"The case's name."`
	IfMatch string `header:"If-Match" doc:"The fixture's ETag: if it has changed since, the answer is 412."`
}

// deleteCase deletes the fixture with its last case, since one with no cases fails.
func (s *Server) deleteCase(ctx context.Context, in *deleteCaseInput) (*casesReply, error) {
	return s.changeFixture(ctx, in.Name, in.IfMatch, func(old []byte) ([]byte, error) {
		cases, _ := fixtures.Contents(old)
		at := slices.IndexFunc(cases, func(c fixtures.Heading) bool { return c.Name == in.Case })
		if at < 0 {
			return nil, notFound(noCase, in.Name, in.Case)
		}
		if len(cases) == 1 {
			return nil, nil
		}
		fixture, err := yamledit.Apply(old, yamledit.Edit{Path: []string{"cases", strconv.Itoa(at)}, Old: &graph.Tree{}})
		if err != nil {
			return nil, refuse(http.StatusConflict, "case_shared",
				"the case cannot be cut out alone, as when others use its anchors: edit the fixture's text, at line %d", cases[at].Line)
		}
		return fixture, nil
	})
}

// keepRun records a run, and adds it to its graph's fixture.
func (t tester) keepRun(ctx context.Context, in *idInput) (*casesReply, error) {
	run, err := t.engine.Get(ctx, in.ID, 0)
	if err != nil {
		return nil, err
	}
	recording, err := t.record(ctx, in.ID, false)
	if err != nil {
		return nil, err
	}
	return t.changeFixture(ctx, run.Graph, "", func(old []byte) ([]byte, error) {
		if len(old)+len(recording.Fixture) > graph.MaxFileSize {
			return nil, refuse(http.StatusUnprocessableEntity, "invalid_fixture",
				"with this run the fixture would be larger than %d MiB: delete a case, or download this one", graph.MaxFileSize>>20)
		}
		fixture, err := fixtures.AddCase(old, []byte(recording.Fixture))
		if err != nil {
			return nil, refuse(http.StatusUnprocessableEntity, "invalid_fixture", "%v", err)
		}
		return fixture, nil
	})
}
