package web

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"tenon/fixtures"
)

type recordInput struct {
	ID     string `path:"id"`
	Beside bool   `query:"beside" doc:"Also give what belongs beside the fixture in a folder: the graphs, and large files, which it then names and does not hold."`
}

func (s *Server) recordRoutes(api huma.API) {
	handle(s, api, operation("recordRun", "GET /runs/{id}/fixture", "Write a fixture that replays a run"), s.recordRun)
}

func (s *Server) recordRun(ctx context.Context, in *recordInput) (*reply[fixtures.Recording], error) {
	recording, err := fixtures.Record(ctx, s.engine, s.types, in.ID, in.Beside)
	return &reply[fixtures.Recording]{recording}, err
}
