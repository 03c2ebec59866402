package web

import (
	"context"
	"encoding/json"
	"errors"

	"tenon/graph"
	"tenon/store"
)

// ways is what a caller must know to write a request that starts a graph.
type ways struct {
	Version     int             `json:"version" doc:"The latest, which this describes. With 0, it describes the draft."`
	Schema      json.RawMessage `json:"schema,omitempty" doc:"Of the input."`
	ChatProblem string          `json:"chat_problem,omitempty" doc:"Why it cannot be chatted with."`
	ChatField   string          `json:"chat_field,omitempty" doc:"The property of the input that takes a chat's message. With none, and no problem, the input is that text."`
	MCPTool     string          `json:"mcp_tool" doc:"Its name as a tool."`
	MCPWraps    bool            `json:"mcp_wraps" doc:"The tool's arguments hold the input as their property input."`
}

type waysInput struct {
	Name  string `path:"name"`
	Draft bool   `query:"draft" doc:"Describe the draft, even if there is a version."`
}

func (s *Server) getWays(ctx context.Context, in *waysInput) (*reply[ways], error) {
	g, err := s.graph(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	version, err := s.store.Version(ctx, in.Name, 0)
	if in.Draft || errors.Is(err, store.ErrNotFound) {
		version = store.Version{Source: g.Source}
	} else if err != nil {
		return nil, err
	}
	source := version.Source
	w := ways{Version: version.Number, Schema: graph.EntryOf(source, s.types).Input.JSON(), MCPTool: mcpName(in.Name)}
	if plan, _ := graph.CompileStored(source, s.types, s.engine.Published(ctx)); plan != nil {
		_, w.MCPWraps = mcpSchema(plan)
		form, err := chatFormOf(plan)
		if w.ChatField = form.field; err != nil {
			w.ChatProblem = err.Error()
		}
	}
	return &reply[ways]{w}, nil
}
