package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"tenon/fixtures/yamledit"
	"tenon/graph"
)

type importInput struct {
	Name    string `path:"name"`
	RawBody []byte `contentType:"application/yaml"`
}

type exportInput struct {
	Name   string `path:"name"`
	Format string `query:"format" enum:"yaml,json" default:"yaml"`
}

type parsed struct {
	Value json.RawMessage `json:"value"`
}

func (s *Server) graphFileRoutes(api huma.API) {
	handle(s, api, takesDocument(viewers(operation("parseDocument", "POST /parse", "Read YAML as JSON, and save nothing"))), parseDocument)
	handle(s, api, takesDocument(builders(operation("importGraph", "POST /graphs/{name}/import", "Store a file as a new graph, under this name"))), s.importGraph)
	handle(s, api, givesSource(api, viewers(operation("exportGraph", "GET /graphs/{name}/export", "Read a draft as a YAML or JSON file"))), s.exportGraph)
}

func parseDocument(_ context.Context, in *checkInput) (*reply[parsed], error) {
	tree, problems := graph.Parse(in.RawBody)
	if problems != nil {
		return nil, refuseDocument("invalid_document", "it is not YAML or JSON", problems)
	}
	return &reply[parsed]{parsed{tree.JSON()}}, nil
}

func (s *Server) importGraph(ctx context.Context, in *importInput) (*draftReply, error) {
	source := bytes.Clone(in.RawBody)
	tree, problems := graph.Parse(source)
	if problems == nil && (tree.Get("nodes") == nil || tree.Get("nodes").Kind == graph.List) {
		problems = graph.Problems{{Code: "syntax", Line: tree.Line, Message: notAGraph(tree)}}
	}
	if problems != nil {
		return nil, refuseDocument("invalid_document", "nothing was imported", problems)
	}
	if old := tree.Get("name"); old.Value() != in.Name {
		var err error
		source, err = yamledit.Apply(source, yamledit.Edit{Path: []string{"name"}, Old: old, New: &graph.Tree{Scalar: in.Name}})
		if err != nil {
			return nil, refuse(http.StatusUnprocessableEntity, "name_mismatch", "nothing was imported: the file's name cannot be changed, since %v", err)
		}
	}
	return s.saveGraph(ctx, &saveGraphInput{Name: in.Name, IfNoneMatch: "*", RawBody: source})
}

func notAGraph(tree *graph.Tree) string {
	switch {
	case tree.Get("cases") != nil:
		return "this is a fixture; import its graph, and put this under Cases"
	case tree.Get("nodes") != nil:
		return "its nodes are a list, as another tool writes them; a Tenon graph has its nodes by id"
	}
	return "a graph is an object with version, name, nodes and edges"
}

func (s *Server) exportGraph(ctx context.Context, in *exportInput) (*sourceReply, error) {
	g, err := s.graph(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	file := &sourceReply{ETag: etag(g.Revision), ContentType: plainText}
	tree, problems := graph.ParseStored(g.Source)
	switch {
	case problems != nil:
		return nil, errors.New(problems.In(g.Name))
	case in.Format == "json":
		file.Body = yamledit.JSON(tree)
	case isJSON(g.Source):
		file.Body = yamledit.YAML(tree)
	default:
		file.Body, err = graph.Text(g.Source)
	}
	return file, err
}

func isJSON(source []byte) bool {
	text, _ := graph.Text(source)
	return json.Valid(text)
}
