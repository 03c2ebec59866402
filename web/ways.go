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
	MCPTool     string          `json:"mcp_tool" doc:"Its name as a tool."`
	MCPWraps    bool            `json:"mcp_wraps" doc:"The tool's arguments hold the input as their property input."`
}

func (s *Server) getWays(ctx context.Context, in *graphInput) (*reply[ways], error) {
	g, err := s.graph(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	source := g.Source
	version, err := s.store.Version(ctx, in.Name, 0)
	if err == nil {
		source = version.Source
	} else if !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	w := ways{Version: version.Number, Schema: graph.EntryOf(source, s.types).Input.JSON(), MCPTool: mcpName(in.Name)}
	if plan, _ := graph.CompileStored(source, s.types, s.engine.Published(ctx)); plan != nil {
		_, w.MCPWraps = mcpSchema(plan)
		if _, err := chatFormOf(plan); err != nil {
			w.ChatProblem = err.Error()
		}
	}
	return &reply[ways]{w}, nil
}
