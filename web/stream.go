package web

import (
	"cmp"
	"context"
	"fmt"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"tenon/graph"
	"tenon/runtime"
)

type streamInput struct {
	ID          string `path:"id"`
	After       string `query:"after" doc:"The id of the last event that the reader has. Left out, it gets all."`
	LastEventID string `header:"Last-Event-ID" doc:"As after, and goes before it."`
}

func (s *Server) streamRoutes(api huma.API) {
	op := orLimited(ownRun, viewers(operation("streamRun", "GET /runs/{id}/stream", "Follow a run as its end user may see it")))
	op.Responses["200"] = &huma.Response{
		Description: "Server-sent events: text.delta, text.withdrawn, progress, pending and, last, done.",
		Content:     map[string]*huma.MediaType{eventStream: describeStream()},
	}
	op.Responses["204"] = &huma.Response{Description: "The reader has had done."}
	handle(s, api, op, s.streamRun)
}

func (s *Server) streamRun(ctx context.Context, in *streamInput) (*huma.StreamResponse, error) {
	public, err := runtime.ResumePublic(in.ID, cmp.Or(in.LastEventID, in.After))
	if err != nil {
		return nil, err
	}
	return s.streamAfter(ctx, in.ID, public.After(), func(c *gin.Context) { s.streamPublic(c, in.ID, public) })
}

func (s *Server) streamPublic(c *gin.Context, id string, public *runtime.Public) {
	// A stream that stops before done is resumed by its reader.
	_ = s.follow(c.Request.Context(), c, id, 0, publicViewer{openEvents(c), public})
}

// publicViewer writes the events that are for a run's end user.
type publicViewer struct {
	sseViewer
	public *runtime.Public
}

func (v publicViewer) send(update runtime.Update) error {
	var text []byte
	for _, event := range v.public.Apply(update) {
		text = fmt.Appendf(text, "id: %s\nevent: %s\ndata: %s\n\n", event.ID, event.Type, graph.JSON(event.Data))
	}
	return v.write(text)
}
