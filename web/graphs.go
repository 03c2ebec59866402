package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/store"
)

type graphList struct {
	Graphs []graphSummary `json:"graphs"`
}

type graphSummary struct {
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Version     int       `json:"version" doc:"The latest published version, or 0."`
	UpdatedAt   time.Time `json:"updated_at"`
	Cases       []string  `json:"cases" doc:"The cases of its fixture, which can be played."`
	Example     bool      `json:"example" doc:"It is one of the examples that ship with Tenon, and still has cases."`
}

type draft struct {
	Name      string          `json:"name"`
	Document  json.RawMessage `json:"document"`
	Revision  int             `json:"revision" doc:"Rises with each save. Quoted, it is the ETag."`
	Version   int             `json:"version" doc:"The latest published version, or 0."`
	Published bool            `json:"published" doc:"The draft equals that version."`
	Cases     []string        `json:"cases" doc:"The cases of its fixture, which can be played."`
	Report    graph.Report    `json:"report"`
}

type draftReply struct {
	ETag string `header:"ETag"`
	Body draft
}

type graphInput struct {
	Name string `path:"name"`
}

type guardedInput struct {
	Name    string `path:"name"`
	IfMatch string `header:"If-Match" doc:"The draft's ETag: if it has been saved since, the answer is 412."`
}

type saveGraphInput struct {
	Name        string `path:"name"`
	IfMatch     string `header:"If-Match" doc:"The draft's ETag: if it has been saved since, the answer is 412."`
	IfNoneMatch string `header:"If-None-Match" enum:"*" doc:"Only create: if the graph exists, the answer is 412."`
	InPlace     bool   `query:"in_place" doc:"With If-Match: a draft that is stored as YAML takes the changed values and keeps its comments. If it cannot, the answer is 409."`
	RawBody     []byte `contentType:"application/yaml"`
}

func (s *Server) graphRoutes(api huma.API) {
	handle(s, api, viewers(operation("listGraphs", "GET /graphs", "List the graphs")), s.listGraphs)
	handle(s, api, viewers(operation("getGraph", "GET /graphs/{name}", "Read a graph's draft")), s.getGraph)
	handle(s, api, takesDocument(builders(operation("saveGraph", "PUT /graphs/{name}", "Save a graph's draft, which may have problems"))), s.saveGraph)
	handle(s, api, audited("graph.deleted", builders(operation("deleteGraph", "DELETE /graphs/{name}", "Delete a graph with its versions, webhook and schedule; its runs stay"))), s.deleteGraph)
	handle(s, api, givesSource(api, viewers(operation("getGraphSource", "GET /graphs/{name}/source", "Read a draft's bytes as they were saved"))), s.getGraphSource)
}

func (s *Server) listGraphs(ctx context.Context, _ *nothing) (*reply[graphList], error) {
	stored, err := s.store.Graphs(ctx)
	slices.SortStableFunc(stored, func(a, b store.Graph) int { return exampleRank(a) - exampleRank(b) })
	graphs := make([]graphSummary, len(stored))
	for i, g := range stored {
		graphs[i] = graphSummary{Name: g.Name, Description: g.Description, Version: g.Version, UpdatedAt: g.UpdatedAt, Cases: caseNames(g.Fixture)}
		graphs[i].Example = exampleRank(g) < len(fixtures.Examples()) && len(graphs[i].Cases) > 0
	}
	return &reply[graphList]{graphList{graphs}}, err
}

func (s *Server) getGraph(ctx context.Context, in *graphInput) (*draftReply, error) {
	g, err := s.graph(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	return s.showDraft(ctx, g)
}

func (s *Server) getGraphSource(ctx context.Context, in *graphInput) (*sourceReply, error) {
	g, err := s.graph(ctx, in.Name)
	return &sourceReply{ETag: etag(g.Revision), ContentType: plainText, Body: g.Source}, err
}

func (s *Server) saveGraph(ctx context.Context, in *saveGraphInput) (*draftReply, error) {
	draft, err := readDraft(in.Name, bytes.Clone(in.RawBody))
	if err != nil {
		return nil, err
	}
	expect := store.AnyRevision
	if in.IfMatch != "" {
		g, err := s.graphAt(ctx, in.Name, in.IfMatch)
		if err != nil {
			return nil, err
		}
		if expect = g.Revision; in.InPlace {
			if draft, err = inPlace(g.Source, draft); err != nil {
				return nil, err
			}
		}
	}
	if in.IfNoneMatch != "" {
		expect = store.NoRevision
	}
	g, err := s.store.SaveGraph(ctx, draft, expect)
	switch {
	case errors.Is(err, store.ErrConflict) && expect == store.NoRevision:
		return nil, refuse(http.StatusPreconditionFailed, "graph_exists", "a graph named %q exists already", in.Name)
	case errors.Is(err, store.ErrConflict):
		return nil, stale(changedMeanwhile, in.Name)
	case err != nil:
		return nil, err
	}
	return s.showDraft(ctx, g)
}

func (s *Server) deleteGraph(ctx context.Context, in *guardedInput) (*nothing, error) {
	g, err := s.graphAt(ctx, in.Name, in.IfMatch)
	if err != nil {
		return nil, err
	}
	expect := store.AnyRevision
	if in.IfMatch != "" {
		expect = g.Revision
	}
	if err = s.store.DeleteGraph(ctx, in.Name, expect); errors.Is(err, store.ErrConflict) {
		return nil, stale(changedMeanwhile, in.Name)
	}
	return nil, missing(err, noGraph, in.Name)
}

const (
	noGraph          = "there is no graph %q"
	changedMeanwhile = "the draft of %q was changed at the same moment"
)

func (s *Server) graph(ctx context.Context, name string) (store.Graph, error) {
	g, err := s.store.Graph(ctx, name)
	return g, missing(err, noGraph, name)
}

// graphAt returns a graph if ifMatch is empty or names its revision.
func (s *Server) graphAt(ctx context.Context, name, ifMatch string) (store.Graph, error) {
	if ifMatch == "" {
		return s.graph(ctx, name)
	}
	g, err := s.store.Graph(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return g, stale("the graph %q was deleted, or never saved", name)
	}
	if err == nil && !matches(ifMatch, strconv.Itoa(g.Revision)) {
		return g, stale("the draft of %q is at revision %d, and If-Match is %s", name, g.Revision, ifMatch)
	}
	return g, err
}

func (s *Server) showDraft(ctx context.Context, g store.Graph) (*draftReply, error) {
	document, err := documentJSON(g.Source)
	if err != nil {
		return nil, err
	}
	_, report := graph.Compile(g.Source, s.types, s.engine.Published(ctx))
	return &draftReply{ETag: etag(g.Revision), Body: draft{
		Name: g.Name, Document: document, Revision: g.Revision, Version: g.Version,
		Published: g.Published == store.Digest(g.Source), Cases: caseNames(g.Fixture), Report: report,
	}}, nil
}
