package web

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"tenon/fixtures"
	"tenon/runtime"
)

type runRequest struct {
	Input        json.RawMessage   `json:"input,omitempty" doc:"Left out, {}."`
	User         string            `json:"user,omitempty" maxLength:"255"`
	Conversation string            `json:"conversation,omitempty" maxLength:"255"`
	Version      int               `json:"version,omitempty" minimum:"0" doc:"Left out, the latest."`
	Draft        bool              `json:"draft,omitempty" doc:"Run the draft instead of a version."`
	Secrets      map[string]string `json:"secrets,omitempty" doc:"By connection: an end user's token, which this run sends in place of the connection's own. It is kept encrypted, and erased when the run ends."`
}

type startInput struct {
	Name           string `path:"name"`
	Wait           wait   `query:"wait"`
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" doc:"Quoted or bare. A repeat gets the same run; another body gets 422."`
	Body           *runRequest
}

type playRequest struct {
	Case string `json:"case,omitempty" doc:"One of the graph's cases. Left out, the first."`
}

type playInput struct {
	Name string `path:"name"`
	Wait wait   `query:"wait"`
	Body *playRequest
}

type startReply struct {
	Status   int
	Location string `header:"Location"`
	Body     *runtime.Run
}

func (s *Server) startRoutes(api huma.API) {
	handle(s, api, starts(api, operation("startRun", "POST /graphs/{name}/runs", "Start a run")), s.startRun)
	handle(s, api, starts(api, operation("playCase", "POST /graphs/{name}/play", "Run the draft on a case of its fixture, with the outside scripted")), s.play)
}

// starts completes the declaration of an operation that makes a run.
func starts(api huma.API, op huma.Operation) huma.Operation {
	op.MaxBodyBytes = largeBody
	op.Responses["200"] = &huma.Response{Description: "The run has ended, or is waiting for a person or a time"}
	op.Responses["202"] = response[runtime.Run](api, "The run is stored, and goes on", "application/json")
	return op
}

func (s *Server) startRun(ctx context.Context, in *startInput) (*startReply, error) {
	req := cmp.Or(in.Body, &runRequest{})
	key := in.IdempotencyKey
	if bare, err := strconv.Unquote(key); err == nil && key[0] == '"' {
		if key = bare; key == "" {
			return nil, refuse(http.StatusUnprocessableEntity, "invalid_request", "header.Idempotency-Key: the key is empty")
		}
	}
	start := runtime.Start{Graph: in.Name, Input: req.Input, User: req.User, Conversation: req.Conversation, IdempotencyKey: key, Secrets: req.Secrets}
	// A repeat needs no document, so it gets its run even after the graph is deleted.
	if err := s.chooseDocument(ctx, req, &start); err != nil && !s.repeats(ctx, start) {
		return nil, err
	}
	return s.start(ctx, start, in.Wait)
}

// chooseDocument puts in start what the request asks to run.
func (s *Server) chooseDocument(ctx context.Context, req *runRequest, start *runtime.Start) error {
	if req.Draft && req.Version != 0 {
		return refuse(http.StatusUnprocessableEntity, "invalid_request", "body: give version or draft, not both")
	}
	if req.Draft {
		g, err := s.graph(ctx, start.Graph)
		start.Asked, start.Source = "draft", g.Source
		return err
	}
	if req.Version != 0 {
		start.Asked = strconv.Itoa(req.Version)
	}
	v, err := s.version(ctx, start.Graph, req.Version)
	start.Version, start.Source = v.Number, v.Source
	return err
}

func (s *Server) repeats(ctx context.Context, start runtime.Start) bool {
	if start.IdempotencyKey == "" {
		return false
	}
	_, err := s.store.RunByKey(ctx, start.Graph, start.IdempotencyKey)
	return err == nil
}

func (s *Server) play(ctx context.Context, in *playInput) (*startReply, error) {
	g, err := s.graph(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	if len(g.Fixture) == 0 {
		return nil, notFound("the graph %q has no fixture to play", in.Name)
	}
	start, err := fixtures.Play(g.Fixture, cmp.Or(in.Body, &playRequest{}).Case)
	if err != nil {
		return nil, err
	}
	start.Graph, start.Source = g.Name, g.Source
	return s.start(ctx, start, in.Wait)
}

func (s *Server) start(ctx context.Context, start runtime.Start, w wait) (*startReply, error) {
	ctx, patience, done := s.waiting(ctx, w)
	defer done()
	return started(s.engine.Start(ctx, start, patience))
}

func started(run *runtime.Run, err error) (*startReply, error) {
	if err != nil {
		return nil, err
	}
	status := http.StatusAccepted
	if run.Status.Ended() || run.Status == runtime.Waiting {
		status = http.StatusOK
	}
	return &startReply{Status: status, Location: prefix + "/runs/" + run.ID, Body: run}, nil
}
