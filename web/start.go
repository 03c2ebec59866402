package web

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"tenon/fixtures"
	"tenon/runtime"
)

// runHeader names the run in the answer to a delivery or a chat.
const runHeader = "Tenon-Run"

type runRequest struct {
	Input        json.RawMessage       `json:"input,omitempty" doc:"Left out, {}."`
	User         string                `json:"user,omitempty" maxLength:"255"`
	Conversation string                `json:"conversation,omitempty" maxLength:"255"`
	Version      int                   `json:"version,omitempty" minimum:"0" doc:"Left out, the latest."`
	Draft        bool                  `json:"draft,omitempty" doc:"Run the draft instead of a version."`
	Secrets      map[string]string     `json:"secrets,omitempty" doc:"By connection: an end user's token, which this run sends in place of the connection's own. It is kept encrypted, and erased when the run ends."`
	Trial        *runtime.TrialRequest `json:"trial,omitempty" doc:"With draft: preview the writes, pin results, or run one node."`
	Trigger      json.RawMessage       `json:"trigger,omitempty" doc:"With draft: what expressions read as trigger, such as a webhook's headers and query."`
}

type startInput struct {
	Name           string `path:"name"`
	Wait           wait   `query:"wait"`
	Stream         bool   `query:"stream" doc:"Answer with server-sent events, as GET /runs/{id}/stream does. wait then means nothing."`
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" doc:"Quoted or bare. A repeat gets the same run; another body gets 422."`
	Body           *runRequest
}

type playRequest struct {
	Case string `json:"case,omitempty" doc:"One of the graph's cases. Left out, the first."`
}

type playInput struct {
	Name   string `path:"name"`
	Wait   wait   `query:"wait"`
	Stream bool   `query:"stream" doc:"As for a start."`
	Body   *playRequest
}

type startReply struct {
	Status   int
	Location string `header:"Location"`
	Body     *runtime.Run
}

func (s *Server) startRoutes(api huma.API) {
	handle(s, api, startsOrStreams(api, orLimited(ownGraph, builders(operation("startRun", "POST /graphs/{name}/runs", "Start a run")))), s.startRun)
	handle(s, api, startsOrStreams(api, builders(operation("playCase", "POST /graphs/{name}/play", "Run the draft on a case of its fixture, with the outside scripted"))), s.play)
}

// starts completes the declaration of an operation that makes a run.
func starts(api huma.API, op huma.Operation) huma.Operation {
	op.MaxBodyBytes = largeBody
	op.Responses["200"] = &huma.Response{Description: "The run has ended, or is waiting for a person or a time"}
	op.Responses["202"] = response[runtime.Run](api, "The run is stored, and goes on", "application/json")
	return op
}

// startsOrStreams is starts, for a handler whose type does not tell what it answers with.
func startsOrStreams(api huma.API, op huma.Operation) huma.Operation {
	op = starts(api, op)
	op.Responses["200"].Content = map[string]*huma.MediaType{"application/json": op.Responses["202"].Content["application/json"], eventStream: describeStream()}
	op.Responses["200"].Headers = map[string]*huma.Header{"Location": {Schema: &huma.Schema{Type: huma.TypeString}}}
	return op
}

func (s *Server) startRun(ctx context.Context, in *startInput) (*huma.StreamResponse, error) {
	req := cmp.Or(in.Body, &runRequest{})
	if err := s.mayGiveFiles(ctx, req.Input); err != nil {
		return nil, err
	}
	key := in.IdempotencyKey
	if bare, err := strconv.Unquote(key); err == nil && key[0] == '"' {
		if key = bare; key == "" {
			return nil, invalidRequest("header.Idempotency-Key: the key is empty")
		}
	}
	start := runtime.Start{Graph: in.Name, Input: req.Input, User: req.User, Conversation: req.Conversation, IdempotencyKey: key, Secrets: req.Secrets, Trial: req.Trial, Trigger: req.Trigger}
	if (req.Trial != nil || req.Trigger != nil) && !req.Draft {
		return nil, refuse(http.StatusUnprocessableEntity, "invalid_trial", "body: trial and trigger go only with draft; a published version runs with no pins, and sends its writes")
	}
	// A repeat needs no document, so it gets its run even after the graph is deleted.
	if err := s.chooseDocument(ctx, req, &start); err != nil && !s.repeats(ctx, start) {
		return nil, err
	}
	return s.startOrStream(ctx, start, in.Wait, in.Stream)
}

// chooseDocument puts in start what the request asks to run.
func (s *Server) chooseDocument(ctx context.Context, req *runRequest, start *runtime.Start) error {
	if req.Draft && req.Version != 0 {
		return invalidRequest("body: give version or draft, not both")
	}
	if req.Draft && callerOf(ctx).limited() {
		return forbidden("this key is limited to published versions")
	}
	if req.Draft {
		g, err := s.graph(ctx, start.Graph)
		start.Asked, start.Source = "draft", g.Source
		return err
	}
	if req.Version != 0 {
		start.Asked = strconv.Itoa(req.Version)
	}
	number := req.Version
	if callerOf(ctx).limited() { // An older version may lack an approval or a guard that was added since.
		number = 0
	}
	v, err := s.version(ctx, start.Graph, number)
	if err == nil && req.Version != 0 && req.Version != v.Number {
		return forbidden("this key is limited to the latest version")
	}
	start.Version, start.Source = v.Number, v.Source
	return err
}

func (s *Server) repeats(ctx context.Context, start runtime.Start) bool {
	if start.IdempotencyKey == "" {
		return false
	}
	run, err := s.store.RunByKey(ctx, start.Graph, start.IdempotencyKey)
	return err == nil && callerOf(ctx).readsRun(run)
}

func (s *Server) play(ctx context.Context, in *playInput) (*huma.StreamResponse, error) {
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
	for _, upload := range fixtures.PlayFiles(g.Fixture) {
		if _, err := s.engine.Files().Put(ctx, upload); err != nil {
			return nil, err
		}
	}
	start.Graph, start.Source = g.Name, g.Source
	return s.startOrStream(ctx, start, in.Wait, in.Stream)
}

func (s *Server) startOrStream(ctx context.Context, start runtime.Start, w wait, stream bool) (*huma.StreamResponse, error) {
	if stream {
		w = noWait
	}
	begun, err := s.start(ctx, start, w)
	return raw(func(c *gin.Context) {
		if c.Header("Location", begun.Location); stream {
			s.streamPublic(c, begun.Body.ID, runtime.NewPublic(begun.Body.ID))
			return
		}
		c.Header("Content-Type", "application/json")
		c.PureJSON(begun.Status, begun.Body)
	}), err
}

func (s *Server) start(ctx context.Context, start runtime.Start, w wait) (*startReply, error) {
	if callerOf(ctx).limited() && strings.HasPrefix(start.IdempotencyKey, deliveryKey) { // The delivery would be taken for a repeat.
		return nil, forbidden("an Idempotency-Key that starts with %q is kept for the graph's webhook", deliveryKey)
	}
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
