package web

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/store"
)

type caseList struct {
	Cases    []fixtures.Heading `json:"cases"`
	Problems graph.Problems     `json:"problems" doc:"What is wrong with the fixture, as far as shows without running it."`
	Text     string             `json:"text" doc:"The fixture with no byte order mark, or \"\" if there is none."`
	Revision string             `json:"revision" doc:"Names the fixture's bytes, or is \"\" if there is none. Quoted, it is the ETag."`
}

type casesReply struct {
	ETag string `header:"ETag"`
	Body caseList
}

type guardedFixtureInput struct {
	Name    string `path:"name"`
	IfMatch string `header:"If-Match" doc:"The fixture's ETag: if it has changed since, the answer is 412."`
}

type saveFixtureInput struct {
	Name        string `path:"name"`
	IfMatch     string `header:"If-Match" doc:"The fixture's ETag: if it has changed since, the answer is 412."`
	IfNoneMatch string `header:"If-None-Match" enum:"*" doc:"Only create: if the graph has a fixture, the answer is 412."`
	RawBody     []byte `contentType:"application/yaml"`
}

const (
	noFixture = "the graph %q has no fixture"
	noCase    = "the fixture of %q has no case %.200q"
)

func (s *Server) caseRoutes(api huma.API) {
	handle(s, api, givesSource(api, viewers(operation("getFixture", "GET /graphs/{name}/fixture", "Read a graph's fixture as it was saved"))), s.getFixture)

	save := takesDocument(builders(operation("saveFixture", "PUT /graphs/{name}/fixture", "Save a graph's fixture, which may have problems")))
	save.RequestBody.Description = "A fixture, in JSON or YAML."
	handle(s, api, save, s.saveFixture)
	handle(s, api, builders(operation("deleteFixture", "DELETE /graphs/{name}/fixture", "Delete a graph's fixture")), s.deleteFixture)
	handle(s, api, viewers(operation("listCases", "GET /graphs/{name}/cases", "List the cases of a graph's fixture, and its problems")), s.listCases)
	handle(s, api, builders(operation("deleteCase", "DELETE /graphs/{name}/cases", "Delete one case of a graph's fixture")), s.deleteCase)

	t := newTester(s)
	handle(s, api, viewers(operation("recordRun", "GET /runs/{id}/fixture", "Write a fixture that replays a run")), t.recordRun)
	handle(s, api, builders(operation("keepRun", "POST /runs/{id}/case", "Record a run, as the last case of its graph's fixture")), t.keepRun)
	handle(s, api, builders(operation("testGraph", "POST /graphs/{name}/test", "Run a graph's cases against its draft")), t.test)
	handle(s, api, audited("graph.published", builders(operation("publishGraph", "POST /graphs/{name}/publish", "Run the draft's cases, and compile it into the next version"))), t.publish)
}

func (s *Server) getFixture(ctx context.Context, in *graphInput) (*sourceReply, error) {
	g, err := s.graph(ctx, in.Name)
	if err == nil && len(g.Fixture) == 0 {
		err = notFound(noFixture, in.Name)
	}
	return &sourceReply{ETag: etag(store.Digest(g.Fixture)), ContentType: plainText, Body: g.Fixture}, err
}

func (s *Server) listCases(ctx context.Context, in *graphInput) (*casesReply, error) {
	g, err := s.graph(ctx, in.Name)
	return showCases(g.Fixture), err
}

func (s *Server) saveFixture(ctx context.Context, in *saveFixtureInput) (*casesReply, error) {
	return s.changeFixture(ctx, in.Name, in.IfMatch, func(old []byte) ([]byte, error) {
		if in.IfNoneMatch != "" && len(old) > 0 {
			return nil, stale("the graph %q has a fixture already", in.Name)
		}
		if _, err := graph.Text(in.RawBody); err != nil {
			return nil, refuse(http.StatusUnprocessableEntity, "invalid_fixture", "the fixture was not saved: %v", err)
		}
		return bytes.Clone(in.RawBody), nil
	})
}

func (s *Server) deleteFixture(ctx context.Context, in *guardedFixtureInput) (*nothing, error) {
	_, err := s.changeFixture(ctx, in.Name, in.IfMatch, func(old []byte) ([]byte, error) {
		if len(old) == 0 {
			return nil, notFound(noFixture, in.Name)
		}
		return nil, nil
	})
	return nil, err
}

// changeFixture stores what change makes of a graph's fixture. If another change came between, it starts again from that.
func (s *Server) changeFixture(ctx context.Context, name, ifMatch string, change func(old []byte) ([]byte, error)) (*casesReply, error) {
	for {
		g, err := s.graph(ctx, name)
		if err != nil {
			return nil, err
		}
		if ifMatch != "" && (len(g.Fixture) == 0 || !matches(ifMatch, store.Digest(g.Fixture))) {
			return nil, stale("the fixture of %q has changed since it was read", name)
		}
		fixture, err := change(g.Fixture)
		if err != nil {
			return nil, err
		}
		if err := s.store.SaveFixture(ctx, name, g.Fixture, fixture); !errors.Is(err, store.ErrConflict) {
			return showCases(fixture), err
		}
	}
}

func showCases(fixture []byte) *casesReply {
	if len(fixture) == 0 {
		return &casesReply{Body: caseList{Cases: []fixtures.Heading{}, Problems: graph.Problems{}}}
	}
	cases, problems := fixtures.Contents(fixture)
	text, _ := graph.Text(fixture) // Only text is stored.
	revision := store.Digest(fixture)
	return &casesReply{ETag: etag(revision), Body: caseList{Cases: list(cases), Problems: list(problems), Text: string(text), Revision: revision}}
}
