package web

import (
	"context"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"tenon/nodes"
	"tenon/runtime"
)

type connectionList struct {
	Connections []runtime.ConnectionInfo `json:"connections"`
}

type connectionRequest struct {
	Type          string       `json:"type" enum:"openai_compatible,http,openai,anthropic"`
	Preset        string       `json:"preset,omitempty" enum:"gemini,ollama,openrouter" doc:"For openai_compatible: a known server, which gives the address and the prices."`
	BaseURL       string       `json:"base_url,omitempty" doc:"The credential is sent to this origin only. Optional for openai, anthropic and a preset."`
	APIKey        string       `json:"api_key,omitempty" writeOnly:"true" doc:"Left out, the stored one stays, unless the type or the address changes."`
	SigningSecret string       `json:"signing_secret,omitempty" writeOnly:"true" doc:"Kept as api_key is."`
	Price         *nodes.Price `json:"price,omitempty" doc:"US dollars for a million tokens, of the models that the catalogue lacks."`
	ContextTokens int          `json:"context_tokens,omitempty" doc:"The context window of the models that the catalogue lacks."`
}

type saveConnectionInput struct {
	Name string `path:"name"`
	Body connectionRequest
}

type connectionInput struct {
	Name string `path:"name"`
}

func (s *Server) connectionRoutes(api huma.API) {
	handle(s, api, operation("listConnections", "GET /connections", "List the connections, without their secrets"), s.listConnections)
	handle(s, api, operation("saveConnection", "PUT /connections/{name}", "Store a connection, encrypted"), s.saveConnection)
	handle(s, api, operation("deleteConnection", "DELETE /connections/{name}", "Delete a stored connection"), s.deleteConnection)
}

func (s *Server) listConnections(ctx context.Context, _ *nothing) (*reply[connectionList], error) {
	all, err := s.connections.List(ctx)
	return &reply[connectionList]{connectionList{list(all)}}, err
}

func (s *Server) saveConnection(ctx context.Context, in *saveConnectionInput) (*reply[runtime.ConnectionInfo], error) {
	conn := nodes.Connection{
		Type: in.Body.Type, Preset: in.Body.Preset, BaseURL: in.Body.BaseURL, APIKey: in.Body.APIKey, SigningSecret: in.Body.SigningSecret,
		Price: in.Body.Price, ContextTokens: in.Body.ContextTokens,
	}
	if err := s.connections.Save(ctx, in.Name, conn); err != nil {
		return nil, err
	}
	all, err := s.connections.List(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(all, func(c runtime.ConnectionInfo) bool { return c.Name == in.Name })
	if i < 0 {
		return nil, notFound("the connection %q was deleted meanwhile", in.Name)
	}
	return &reply[runtime.ConnectionInfo]{all[i]}, nil
}

func (s *Server) deleteConnection(ctx context.Context, in *connectionInput) (*nothing, error) {
	return nil, s.connections.Delete(ctx, in.Name)
}
