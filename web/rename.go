package web

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"tenon/fixtures"
	"tenon/graph"
)

type renaming struct {
	Document json.RawMessage   `json:"document" doc:"A graph, or only some nodes and edges. It may have problems."`
	IDs      map[string]string `json:"ids" doc:"By a node's path, such as each/helper, its new id."`
}

type renamed struct {
	Document json.RawMessage `json:"document"`
	Unsure   []string        `json:"unsure" doc:"The nodes with an expression that finds a node or a tool by a computed name, which no rename can follow."`
}

type fixtureRenaming struct {
	Node string `json:"node" minLength:"1" doc:"The node's old path, such as each/helper."`
	ID   string `json:"id" pattern:"^[\\p{L}_][\\p{L}\\p{M}\\p{Nd}_]*$" doc:"Its new id."`
}

type renameInFixtureInput struct {
	Name string `path:"name"`
	Body fixtureRenaming
}

func (s *Server) renameRoutes(api huma.API) {
	op := builders(operation("renameNodes", "POST /rename", "Give nodes other ids, rewrite what refers to them, and save nothing"))
	op.MaxBodyBytes = 2 * graph.MaxFileSize
	handle(s, api, op, s.rename)
	handle(s, api, builders(operation("renameInFixture", "POST /graphs/{name}/fixture/rename", "Make a graph's fixture follow a node that has a new id")), s.renameInFixture)
}

func (s *Server) rename(_ context.Context, in *struct{ Body renaming }) (*reply[renamed], error) {
	tree, problems := graph.Parse(in.Body.Document)
	if problems != nil {
		return nil, refuseDocument("invalid_document", "nothing was renamed", problems)
	}
	unsure, err := graph.Rename(tree, s.types, in.Body.IDs)
	if err != nil {
		return nil, refuse(http.StatusUnprocessableEntity, "invalid_rename", "nothing was renamed: %v", err)
	}
	return &reply[renamed]{renamed{Document: tree.JSON(), Unsure: list(unsure)}}, nil
}

func (s *Server) renameInFixture(ctx context.Context, in *renameInFixtureInput) (*casesReply, error) {
	return s.changeFixture(ctx, in.Name, "", func(old []byte) ([]byte, error) {
		if len(old) == 0 {
			return nil, notFound(noFixture, in.Name)
		}
		fixture, err := fixtures.Rename(old, in.Body.Node, in.Body.ID)
		if err != nil {
			return nil, refuse(http.StatusUnprocessableEntity, "invalid_fixture", "the fixture was not changed: %v", err)
		}
		return fixture, nil
	})
}
