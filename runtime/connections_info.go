package runtime

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
)

// ConnectionInfo is what may be shown of a connection. It holds no secret.
type ConnectionInfo struct {
	Name    string `json:"name"`
	Type    string `json:"type" doc:"Empty if the connection cannot be decrypted."`
	Preset  string `json:"preset,omitempty"`
	BaseURL string `json:"base_url" doc:"As written, without a user or password: a variable in the file is not expanded."`
	Source  string `json:"source" enum:"file,stored,environment"`
	nodes.Auth
	Username         string       `json:"username,omitempty"`
	HasAPIKey        bool         `json:"has_api_key"`
	HasSigningSecret bool         `json:"has_signing_secret"`
	HasPassword      bool         `json:"has_password,omitempty"`
	HasClientSecret  bool         `json:"has_client_secret,omitempty"`
	Authorization    string       `json:"authorization,omitempty" enum:"needed,connected,expired" doc:"For oauth2 with an authorize_url."`
	From             string       `json:"from,omitempty"`
	Command          string       `json:"command,omitempty" doc:"Without its arguments."`
	EnvNames         []string     `json:"env_names,omitempty" doc:"Of the command's variables."`
	TrustHints       bool         `json:"trust_hints,omitempty"`
	Price            *nodes.Price `json:"price,omitempty"`
	ContextTokens    int          `json:"context_tokens,omitempty"`
	Problem          string       `json:"problem,omitempty" doc:"Why a run cannot use it."`
}

// describe pairs a connection with what may be shown of it as it was written.
func (c *Connections) describe(name, source string, written, conn nodes.Connection, problem string) knownConnection {
	conn.Revision = c.store.Fingerprint(graph.JSON(conn))
	user := userInAddress
	if problem != "" {
		user = userInBrokenAddress
	}
	// A variable that is unset has stayed as it was written.
	has := func(secret string) bool {
		return secret != "" && (problem == "" || !connectionVariable.MatchString(secret))
	}
	written.Kind = conn.Kind
	return knownConnection{conn: conn, info: ConnectionInfo{
		Name: name, Type: written.Type, Preset: written.Preset, Source: source, Problem: problem,
		BaseURL: withoutSignIn(written.Type, strings.TrimSpace(written.BaseURL), user), Auth: written.Auth, Username: cmp.Or(written.Username, conn.Username),
		HasAPIKey: has(conn.APIKey), HasSigningSecret: has(conn.SigningSecret),
		HasPassword: has(conn.Password), HasClientSecret: has(conn.ClientSecret),
		From: written.From, Command: written.Command, EnvNames: slices.Sorted(maps.Keys(written.Env)), TrustHints: written.TrustHints,
		Price: written.Price, ContextTokens: written.ContextTokens,
	}}
}
