package web

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"tenon/graph"
	"tenon/runtime"
	"tenon/store"
)

const (
	// chatPrefix is where OpenAI's protocol is served.
	chatPrefix = "/v1"
	// chatBody has room for the largest file, in base64.
	chatBody = 40 << 20
)

func (s *Server) chatRoutes() {
	route := func(method, path string, role store.Role, handler func(*gin.Context) error) {
		s.gate.allow(method, chatPrefix+path, access{Role: role, Limited: byHandler})
		s.router.Handle(method, chatPrefix+path, func(c *gin.Context) {
			if err := handler(c); err != nil {
				s.deny(c, err)
			}
		})
	}
	route(http.MethodGet, "/models", store.Viewer, s.listModels)
	route(http.MethodGet, "/models/:id", store.Viewer, s.getModel)
	route(http.MethodPost, "/chat/completions", store.Builder, s.completeChat)
}

type chatModel struct {
	ID          string `json:"id"`
	Object      string `json:"object"`
	Created     int64  `json:"created"`
	OwnedBy     string `json:"owned_by"`
	Description string `json:"description,omitempty"`
}

func modelOf(name string, created time.Time, plan *graph.Plan) chatModel {
	return chatModel{ID: name, Object: "model", Created: created.Unix(), OwnedBy: "tenon", Description: plan.Description}
}

func (s *Server) listModels(c *gin.Context) error {
	offered, err := s.offerings(c.Request.Context())
	if err != nil {
		return err
	}
	models := []chatModel{}
	for _, o := range offered {
		if _, err := chatFormOf(o.plan); err == nil {
			models = append(models, modelOf(o.Name, o.UpdatedAt, o.plan))
		}
	}
	c.PureJSON(http.StatusOK, gin.H{"object": "list", "data": models})
	return nil
}

func (s *Server) getModel(c *gin.Context) error {
	ctx := c.Request.Context()
	v, form, err := s.chatGraph(ctx, c.Param("id"))
	if err != nil {
		return err
	}
	g, err := s.graph(ctx, v.Graph)
	if err == nil {
		c.PureJSON(http.StatusOK, modelOf(g.Name, g.UpdatedAt, form.plan))
	}
	return err
}

func (s *Server) chatGraph(ctx context.Context, name string) (store.Version, chatForm, error) {
	v, plan, err := s.latest(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		err = refuse(http.StatusNotFound, "model_not_found", "there is no published graph %.80q: GET %s/models lists them", name, chatPrefix)
	}
	if err != nil {
		return v, chatForm{}, err
	}
	form, err := chatFormOf(plan)
	return v, form, err
}

func (s *Server) completeChat(c *gin.Context) error {
	ctx := c.Request.Context()
	req, err := readChatRequest(c)
	if err != nil {
		return err
	}
	v, form, err := s.chatGraph(ctx, req.Model)
	if err != nil {
		return err
	}
	start, err := form.start(ctx, req, s.engine.Files())
	if err != nil {
		return err
	}
	start.Graph, start.Version, start.Source, start.IdempotencyKey = v.Graph, v.Number, v.Source, c.GetHeader("Idempotency-Key")

	limited, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	patience := wait{maxWait}
	if req.Stream {
		patience = noWait
	}
	begun, err := s.start(ctx, start, patience)
	if err != nil {
		return err
	}
	run := begun.Body
	c.Header(runHeader, run.ID)
	if req.Stream {
		s.streamChat(c, run, form.speaker(), req.StreamOptions.IncludeUsage)
		return nil
	}
	if !atRest(run) {
		run = s.attend(limited, c, run, attendant{})
	}
	text, problem := chatAnswer(run)
	if problem != nil {
		return problem
	}
	whole := completionOf(run, "chat.completion", chatChoice{Message: &chatText{Role: "assistant", Content: &text}, FinishReason: new("stop")})
	whole.Usage = chatUsageOf(run.Usage)
	c.PureJSON(http.StatusOK, whole)
	return nil
}

func readChatRequest(c *gin.Context) (req chatRequest, err error) {
	body, err := readBody(c, chatBody)
	if err != nil {
		return req, err
	}
	if err := unmarshalBody(body, &req); err != nil {
		return req, badBody("body: %v", err)
	}
	return req, req.check()
}

// chatAnswer is what the assistant says of a run. Chat pages show errors to end users, so a failure gives only its code.
func chatAnswer(run *runtime.Run) (string, *httpProblem) {
	switch {
	case run.Status == runtime.Succeeded:
		return outputText(run), nil
	case run.Status == runtime.Cancelled:
		return "", refuse(http.StatusConflict, "cancelled", "run %s was cancelled", run.ID)
	case run.Error != nil && run.Error.Code == "policy_blocked":
		return "", refuse(http.StatusBadRequest, run.Error.Code, "a guard stopped run %s", run.ID)
	case run.Error != nil:
		return "", refuse(http.StatusInternalServerError, run.Error.Code, "run %s failed (%s): the run has the cause", run.ID, run.Error.Code)
	case atRest(run):
		return unfinished(run), nil
	}
	return "", refuse(http.StatusGatewayTimeout, "unfinished", "%s", unfinished(run))
}
