package web

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"tenon/graph"
)

type nodeTypeList struct {
	Types []nodeType `json:"types"`
}

type nodeType struct {
	Name  string      `json:"name"`
	Title string      `json:"title"`
	Help  string      `json:"help"`
	Group string      `json:"group" enum:"flow,agent,tool,output"`
	Form  *graph.Form `json:"form" doc:"The JSON Schema of its settings."`
	Blank graph.Blank `json:"blank" doc:"A node of this type before it has settings."`
}

type checkInput struct {
	RawBody []byte `contentType:"application/yaml"`
}

func (s *Server) checkRoutes(api huma.API) {
	handle(s, api, viewers(operation("listNodeTypes", "GET /node-types", "List the node types, with their settings")), s.listNodeTypes)
	handle(s, api, takesDocument(viewers(operation("checkDocument", "POST /check", "Compile a document, and save nothing"))), s.check)
}

func (s *Server) listNodeTypes(context.Context, *nothing) (*reply[nodeTypeList], error) {
	var types []nodeType
	for _, t := range s.types.Types() {
		types = append(types, nodeType{Name: t.Name, Title: t.Title, Help: t.Help, Group: t.Group, Form: t.Form(), Blank: graph.BlankOf(s.types.New(t.Name))})
	}
	return &reply[nodeTypeList]{nodeTypeList{list(types)}}, nil
}

func (s *Server) check(ctx context.Context, in *checkInput) (*reply[graph.Report], error) {
	_, report := graph.Compile(in.RawBody, s.types, s.engine.Published(ctx))
	return &reply[graph.Report]{report}, nil
}
