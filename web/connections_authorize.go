package web

import (
	"context"
	"fmt"

	"github.com/danielgtaylor/huma/v2"

	"tenon/runtime"
)

type beginAuthorizationRequest struct {
	RedirectURI string `json:"redirect_uri" doc:"Where the provider sends the person back to, as it is registered there. The canvas uses its own /connections."`
}

type beginAuthorizationInput struct {
	Name string `path:"name"`
	Body beginAuthorizationRequest
}

type begunAuthorization struct {
	URL string `json:"url" doc:"Where to send the person. It is good for 10 minutes."`
}

type completeAuthorizationRequest struct {
	State string `json:"state" minLength:"1" writeOnly:"true"`
	Code  string `json:"code" minLength:"1" writeOnly:"true"`
}

func (s *Server) authorizationRoutes(api huma.API) {
	handle(s, api, operation("beginAuthorization", "POST /connections/{name}/authorization", "Begin to connect an OAuth2 connection"), s.beginAuthorization)
	handle(s, api, audited("connection.authorized", operation("completeAuthorization", "POST /authorizations", "Complete it, with what the provider sent back, as the caller that began it")), s.completeAuthorization)
	handle(s, api, audited("connection.disconnected", operation("disconnect", "DELETE /connections/{name}/authorization", "Erase a connection's OAuth2 tokens")), s.disconnect)
}

// authorizer names a caller for an authorization. A person's is that of one browser.
func authorizer(ctx context.Context) string {
	who := callerOf(ctx)
	return fmt.Sprintf("%q %q", who.id(), who.session)
}

func (s *Server) beginAuthorization(ctx context.Context, in *beginAuthorizationInput) (*reply[begunAuthorization], error) {
	address, err := s.connections.BeginAuthorization(ctx, in.Name, in.Body.RedirectURI, authorizer(ctx))
	return &reply[begunAuthorization]{begunAuthorization{address}}, err
}

func (s *Server) completeAuthorization(ctx context.Context, in *struct{ Body completeAuthorizationRequest }) (*reply[runtime.ConnectionInfo], error) {
	name, err := s.connections.CompleteAuthorization(ctx, in.Body.State, in.Body.Code, authorizer(ctx))
	if err != nil {
		return nil, err
	}
	info, err := s.connection(ctx, name)
	return &reply[runtime.ConnectionInfo]{info}, err
}

func (s *Server) disconnect(ctx context.Context, in *connectionInput) (*nothing, error) {
	return nil, s.connections.Disconnect(ctx, in.Name)
}
