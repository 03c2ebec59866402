package web

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"tenon/runtime"
)

type eventList struct {
	Events []runtime.Event `json:"events"`
}

type eventsInput struct {
	ID          string `path:"id"`
	After       int    `query:"after" minimum:"0" doc:"Leave out the events up to this seq."`
	LastEventID int    `header:"Last-Event-ID" minimum:"0" doc:"As after; the greater counts."`
	Accept      string `header:"Accept" hidden:"true"`
}

func (s *Server) eventRoutes(api huma.API) {
	op := orLimited(ownRun, viewers(operation("listEvents", "GET /runs/{id}/events", "Read a run's journal, or follow it as server-sent events")))
	journal := response[eventList](api, "The journal so far. With Accept: text/event-stream, each event until the run ends.", "application/json")
	journal.Content[eventStream] = describeStream()
	op.Responses["200"] = journal
	op.Responses["204"] = &huma.Response{Description: "A stream was asked for, but the run has ended and no event is left."}
	handle(s, api, op, s.events)
}

func (s *Server) events(ctx context.Context, in *eventsInput) (*huma.StreamResponse, error) {
	after := max(in.After, in.LastEventID)
	if !strings.Contains(in.Accept, eventStream) {
		events, err := s.engine.Events(ctx, in.ID, after)
		return raw(func(c *gin.Context) { c.PureJSON(http.StatusOK, eventList{list(events)}) }), err
	}
	return s.streamAfter(ctx, in.ID, after, func(c *gin.Context) {
		// A stream that stops before run.finished is resumed by its reader.
		_ = s.follow(ctx, c, in.ID, after, openEvents(c))
	})
}

// streamAfter answers with a stream, unless the run has no event past a seq and never
// will: a 204 then stops an EventSource from reconnecting.
func (s *Server) streamAfter(ctx context.Context, id string, after int, stream gin.HandlerFunc) (*huma.StreamResponse, error) {
	run, next, _, err := s.store.JournalPage(ctx, id, after, 1)
	if runtime.Status(run.Status).Ended() && len(next) == 0 {
		stream = func(c *gin.Context) { c.Status(http.StatusNoContent) }
	}
	return raw(stream), missing(err, noRun, id)
}
