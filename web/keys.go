package web

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

type keyList struct {
	Keys []keySummary `json:"keys"`
}

type keySummary struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Prefix    string    `json:"prefix" doc:"The key's first characters."`
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
}

type keyRequest struct {
	Name string `json:"name" minLength:"1" maxLength:"100" doc:"What it is for."`
}

type newKey struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Prefix    string    `json:"prefix"`
	CreatedAt time.Time `json:"created_at"`
	Key       string    `json:"key" doc:"Shown only here."`
}

type keyInput struct {
	ID string `path:"id"`
}

func (s *Server) keyRoutes(api huma.API) {
	create := audited("key.created", operation("createKey", "POST /keys", "Make an API key"))
	create.DefaultStatus = http.StatusCreated
	handle(s, api, create, s.createKey)
	handle(s, api, operation("listKeys", "GET /keys", "List the API keys"), s.listKeys)
	handle(s, api, audited("key.revoked", operation("deleteKey", "DELETE /keys/{id}", "Revoke an API key")), s.deleteKey)
}

func (s *Server) createKey(ctx context.Context, in *struct{ Body keyRequest }) (*reply[newKey], error) {
	k, secret, err := s.store.CreateAPIKey(ctx, in.Body.Name, callerOf(ctx).name())
	return &reply[newKey]{newKey{ID: k.ID, Name: k.Name, Prefix: k.Prefix, CreatedAt: k.CreatedAt, Key: secret}}, err
}

func (s *Server) listKeys(ctx context.Context, _ *nothing) (*reply[keyList], error) {
	stored, err := s.store.APIKeys(ctx)
	keys := make([]keySummary, len(stored))
	for i, k := range stored {
		keys[i] = keySummary{ID: k.ID, Name: k.Name, Prefix: k.Prefix, CreatedBy: k.CreatedBy, CreatedAt: k.CreatedAt}
	}
	return &reply[keyList]{keyList{keys}}, err
}

func (s *Server) deleteKey(ctx context.Context, in *keyInput) (*nothing, error) {
	return nil, missing(s.store.DeleteAPIKey(ctx, in.ID), "there is no API key with the id %q", in.ID)
}
