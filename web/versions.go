package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/store"
)

type versionList struct {
	Versions []versionSummary `json:"versions" doc:"Newest first."`
}

type versionSummary struct {
	Version   int           `json:"version"`
	CreatedAt time.Time     `json:"created_at"`
	Override  *caseOverride `json:"override,omitempty" doc:"Set if it was published though its cases failed."`
}

type version struct {
	Version   int             `json:"version"`
	CreatedAt time.Time       `json:"created_at"`
	Override  *caseOverride   `json:"override,omitempty" doc:"Set if it was published though its cases failed."`
	Document  json.RawMessage `json:"document"`
}

type versionInput struct {
	Name    string `path:"name"`
	Version int    `path:"n" minimum:"1"`
}

func (s *Server) versionRoutes(api huma.API) {
	handle(s, api, viewers(operation("listVersions", "GET /graphs/{name}/versions", "List a graph's versions")), s.listVersions)
	handle(s, api, viewers(operation("getVersion", "GET /graphs/{name}/versions/{n}", "Read a version")), s.getVersion)
}

func summarizeVersion(v store.Version) versionSummary {
	summary := versionSummary{Version: v.Number, CreatedAt: v.CreatedAt}
	if len(v.Override) > 0 {
		_ = json.Unmarshal(v.Override, &summary.Override) // publish wrote it.
	}
	return summary
}

func (s *Server) listVersions(ctx context.Context, in *graphInput) (*reply[versionList], error) {
	if _, err := s.graph(ctx, in.Name); err != nil {
		return nil, err
	}
	stored, err := s.store.Versions(ctx, in.Name)
	versions := make([]versionSummary, len(stored))
	for i, v := range stored {
		versions[i] = summarizeVersion(v)
	}
	return &reply[versionList]{versionList{versions}}, err
}

func (s *Server) getVersion(ctx context.Context, in *versionInput) (*reply[version], error) {
	v, err := s.version(ctx, in.Name, in.Version)
	if err != nil {
		return nil, err
	}
	document, err := documentJSON(v.Source)
	return &reply[version]{version{Version: v.Number, CreatedAt: v.CreatedAt, Override: summarizeVersion(v).Override, Document: document}}, err
}

// version returns a version, or for 0 the latest. It reads the graph only to explain a miss.
func (s *Server) version(ctx context.Context, name string, number int) (store.Version, error) {
	v, err := s.store.Version(ctx, name, number)
	if !errors.Is(err, store.ErrNotFound) {
		return v, err
	}
	g, err := s.graph(ctx, name)
	switch {
	case err != nil:
		return v, err
	case number == 0:
		return v, refuse(http.StatusConflict, "not_published",
			`the graph %q has no version yet: publish it (POST %s/graphs/%s/publish), or pass "draft": true`, name, prefix, name)
	case g.Version == 0:
		return v, notFound("the graph %q has no version %d: it has not been published", name, number)
	}
	return v, notFound("the graph %q has no version %d: the latest is %d", name, number, g.Version)
}
