package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/graph"
	"tenon/store"
)

type keyList struct {
	Keys []apiKey `json:"keys" doc:"Newest first. An admin gets all, and anyone else their own."`
}

type apiKey struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Prefix    string     `json:"prefix" doc:"The key's first characters."`
	Role      store.Role `json:"role" enum:"viewer,approver,builder,admin" doc:"The role that it was given, or its owner's while that is lower."`
	Graphs    []string   `json:"graphs,omitempty" doc:"What it is limited to."`
	Decides   bool       `json:"decides,omitempty"`
	Owner     string     `json:"owner,omitempty" doc:"The person whom it never outranks, and is removed with."`
	CreatedBy string     `json:"created_by"`
	CreatedAt time.Time  `json:"created_at"`
	Key       string     `json:"key,omitempty" doc:"Shown only when it is made."`
}

type keyRequest struct {
	Name    string     `json:"name" minLength:"1" maxLength:"100" doc:"What it is for."`
	Role    store.Role `json:"role,omitempty" enum:"viewer,approver,builder,admin" doc:"At most the caller's, which is the default."`
	Graphs  graphNames `json:"graphs,omitempty" minItems:"1" maxItems:"200" doc:"Limit it to running these graphs' versions, and reading those runs. null is refused."`
	Decides bool       `json:"decides,omitempty" doc:"With graphs: it may also answer those runs' questions."`
}

type graphNames []string

// UnmarshalJSON refuses null, which is how some clients write an empty list, and would make a key with no limits.
func (g *graphNames) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return errors.New("graphs cannot be null: leave it out for a key that is not limited")
	}
	return json.Unmarshal(text, (*[]string)(g))
}

func (s *Server) keyRoutes(api huma.API) {
	create := audited("key.created", peopleOrAdmins(operation("createKey", "POST /keys", "Make an API key")))
	create.DefaultStatus = http.StatusCreated
	handle(s, api, create, s.createKey)
	handle(s, api, peopleOrAdmins(operation("listKeys", "GET /keys", "List the API keys")), s.listKeys)
	handle(s, api, audited("key.revoked", peopleOrAdmins(operation("deleteKey", "DELETE /keys/{id}", "Revoke an API key"))), s.deleteKey)
}

func apiKeyOf(k store.APIKey) apiKey {
	return apiKey{
		ID: k.ID, Name: k.Name, Prefix: k.Prefix, Role: k.Effective(), Graphs: k.Graphs, Decides: k.Decides,
		Owner: k.OwnerEmail, CreatedBy: k.CreatedBy, CreatedAt: k.CreatedAt,
	}
}

// keyFor describes the key that a request asks for, if its maker may have it.
func keyFor(who caller, req keyRequest) (store.APIKey, error) {
	k := store.APIKey{Name: strings.TrimSpace(req.Name), Role: cmp.Or(req.Role, who.role), Decides: req.Decides, OwnerID: who.owner(), CreatedBy: who.name()}
	if req.Graphs != nil {
		k.Graphs, k.Role = slices.Compact(slices.Sorted(slices.Values(req.Graphs))), k.Role.AtMost(store.Builder)
	}
	switch bad := slices.IndexFunc(k.Graphs, func(name string) bool { return !graph.ValidName(name) }); {
	case k.Name == "" || k.Name == adminKeyName:
		return k, invalidRequest("body.name: a key cannot be called %q", k.Name)
	case bad >= 0:
		return k, invalidRequest("body.graphs: %.80q cannot name a graph", k.Graphs[bad])
	case !who.role.Covers(req.Role):
		return k, forbidden("a key cannot outrank its maker, who has the role %s", who.role)
	case k.Decides && k.Graphs == nil:
		return k, invalidRequest("body.decides: it goes with graphs; a key that is not limited decides if its role does")
	case k.Decides && !k.Role.Covers(store.Approver):
		return k, invalidRequest("body.decides: a key with the role %s cannot decide", k.Role)
	}
	return k, nil
}

func (s *Server) createKey(ctx context.Context, in *struct{ Body keyRequest }) (*reply[apiKey], error) {
	wanted, err := keyFor(callerOf(ctx), in.Body)
	if err != nil {
		return nil, err
	}
	k, secret, err := s.store.CreateAPIKey(ctx, wanted)
	if errors.Is(err, store.ErrNotFound) {
		return nil, sessionEnded()
	}
	made := apiKeyOf(k)
	made.Key = secret
	return &reply[apiKey]{made}, err
}

// keysOwner says whose keys a caller manages: "" is everyone's.
func keysOwner(who caller) string {
	if who.role == store.Admin {
		return ""
	}
	return who.userID
}

func (s *Server) listKeys(ctx context.Context, _ *nothing) (*reply[keyList], error) {
	stored, err := s.store.APIKeys(ctx, keysOwner(callerOf(ctx)))
	keys := make([]apiKey, len(stored))
	for i, k := range stored {
		keys[i] = apiKeyOf(k)
	}
	return &reply[keyList]{keyList{keys}}, err
}

func (s *Server) deleteKey(ctx context.Context, in *idInput) (*nothing, error) {
	return nil, missing(s.store.DeleteAPIKey(ctx, keysOwner(callerOf(ctx)), in.ID), "there is no API key with the id %.80q", in.ID)
}
