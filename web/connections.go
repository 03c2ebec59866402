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
	Type    string `json:"type" enum:"openai_compatible,http,openai,anthropic,mcp,postgres,smtp,slack"`
	Preset  string `json:"preset,omitempty" enum:"gemini,ollama,openrouter" doc:"For openai_compatible: a known server, which gives the address and the prices."`
	BaseURL string `json:"base_url,omitempty" doc:"The credential is sent to this origin only. Optional for openai, anthropic, slack and a preset. A user and password in it are moved to their fields."`
	nodes.Auth
	Username      string       `json:"username,omitempty" doc:"For postgres, smtp and the auth basic."`
	APIKey        string       `json:"api_key,omitempty" writeOnly:"true" doc:"Left out, the stored one stays, unless the type, the address or the way of sending it changes."`
	Password      string       `json:"password,omitempty" writeOnly:"true" doc:"Kept as api_key is."`
	ClientSecret  string       `json:"client_secret,omitempty" writeOnly:"true" doc:"Kept as api_key is."`
	SigningSecret string       `json:"signing_secret,omitempty" writeOnly:"true" doc:"Left out, the stored one stays, unless the type or the address changes."`
	From          string       `json:"from,omitempty" doc:"For smtp: the sender, unless a node names another."`
	TrustHints    bool         `json:"trust_hints,omitempty" doc:"For mcp: a tool that the server marks read-only counts as a read."`
	Price         *nodes.Price `json:"price,omitempty" doc:"US dollars for a million tokens, of the models that the catalogue lacks."`
	ContextTokens int          `json:"context_tokens,omitempty" doc:"The context window of the models that the catalogue lacks."`

	// These are read only to be refused with the reason.
	Command string            `json:"command,omitempty" hidden:"true"`
	Args    []string          `json:"args,omitempty" hidden:"true"`
	Env     map[string]string `json:"env,omitempty" hidden:"true"`
}

type saveConnectionInput struct {
	Name string `path:"name"`
	Body connectionRequest
}

type connectionInput struct {
	Name string `path:"name"`
}

func (s *Server) connectionRoutes(api huma.API) {
	handle(s, api, viewers(operation("listConnections", "GET /connections", "List the connections, without their secrets")), s.listConnections)
	handle(s, api, audited("connection.saved", operation("saveConnection", "PUT /connections/{name}", "Store a connection, encrypted")), s.saveConnection)
	handle(s, api, audited("connection.deleted", operation("deleteConnection", "DELETE /connections/{name}", "Delete a stored connection")), s.deleteConnection)
	handle(s, api, operation("testConnection", "POST /connections/{name}/test", "Test a connection, with no side effect"), s.testConnection)
}

func (s *Server) listConnections(ctx context.Context, _ *nothing) (*reply[connectionList], error) {
	all, err := s.connections.List(ctx)
	return &reply[connectionList]{connectionList{list(all)}}, err
}

func (s *Server) saveConnection(ctx context.Context, in *saveConnectionInput) (*reply[runtime.ConnectionInfo], error) {
	b := in.Body
	conn := nodes.Connection{
		Type: b.Type, Preset: b.Preset, BaseURL: b.BaseURL, Auth: b.Auth, Username: b.Username,
		APIKey: b.APIKey, Password: b.Password, ClientSecret: b.ClientSecret, SigningSecret: b.SigningSecret,
		From: b.From, TrustHints: b.TrustHints, Price: b.Price, ContextTokens: b.ContextTokens, Command: b.Command, Args: b.Args, Env: b.Env,
	}
	if err := s.connections.Save(ctx, in.Name, conn); err != nil {
		return nil, err
	}
	info, err := s.connection(ctx, in.Name)
	return &reply[runtime.ConnectionInfo]{info}, err
}

func (s *Server) connection(ctx context.Context, name string) (runtime.ConnectionInfo, error) {
	all, err := s.connections.List(ctx)
	if err != nil {
		return runtime.ConnectionInfo{}, err
	}
	i := slices.IndexFunc(all, func(c runtime.ConnectionInfo) bool { return c.Name == name })
	if i < 0 {
		return runtime.ConnectionInfo{}, notFound("there is no connection %q", name)
	}
	return all[i], nil
}

func (s *Server) deleteConnection(ctx context.Context, in *connectionInput) (*nothing, error) {
	return nil, s.connections.Delete(ctx, in.Name)
}
