package runtime

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"golang.org/x/oauth2"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// authorizationLife is how long a person has to give consent.
const authorizationLife = 10 * time.Minute

// begun is what completing an authorization needs to know of its beginning.
type begun struct {
	Name     string `json:"name"`
	Basis    string `json:"basis"`
	Verifier string `json:"verifier"`
	Redirect string `json:"redirect"`
}

// BeginAuthorization returns the address at which a person gives consent. The provider then sends them to
// redirect, with a state and a code that only who can use. It refuses with a *nodes.Error.
func (c *Connections) BeginAuthorization(ctx context.Context, name, redirect, who string) (address string, err error) {
	client, err := c.authorizable(ctx, name)
	if err != nil {
		return "", err
	}
	var r review
	if r.checkWebAddress("redirect_uri", redirect); r.faults != nil {
		return "", nodes.Errorf("invalid_request", "%s", r.faults[0].Message)
	}
	state, b := rand.Text(), begun{Name: name, Basis: c.basis(client.conn), Verifier: oauth2.GenerateVerifier(), Redirect: redirect}
	if err := c.store.BeginAuthorization(ctx, digest(state, who), graph.JSON(b), authorizationLife); err != nil {
		return "", err
	}
	return client.config(redirect).AuthCodeURL(state, client.params(oauth2.S256ChallengeOption(b.Verifier))...), nil
}

// CompleteAuthorization trades a code for tokens, and returns the name of their connection, whose revision it changes.
// It refuses with a *nodes.Error: invalid_state or authorization_failed.
func (c *Connections) CompleteAuthorization(ctx context.Context, state, code, who string) (name string, err error) {
	ctx = context.WithoutCancel(ctx)
	data, err := c.store.TakeAuthorization(ctx, digest(state, who))
	if errors.Is(err, store.ErrNotFound) {
		return "", nodes.Errorf("invalid_state", "this authorization was begun by someone else, is older than %.0f minutes, or was used: connect again", authorizationLife.Minutes())
	}
	var b begun
	if err == nil {
		err = json.Unmarshal(data, &b)
	}
	if err != nil {
		return "", err
	}
	client, err := c.authorizable(ctx, b.Name)
	if err != nil {
		return "", err
	}
	if c.basis(client.conn) != b.Basis {
		return "", nodes.Errorf("invalid_state", "connection %q has changed since this authorization began: connect again", b.Name)
	}
	tokens, failure := client.exchange(code, b.Verifier, b.Redirect)
	if failure != nil {
		return "", nodes.Errorf("authorization_failed", "%s", failure.Cause.Message)
	}
	c.changing.Lock()
	defer c.changing.Unlock()
	defer c.forget()
	return b.Name, c.store.Authorize(ctx, b.Name, b.Basis, graph.JSON(tokens))
}

// Disconnect erases a connection's authorization. It does not tell the provider.
func (c *Connections) Disconnect(ctx context.Context, name string) error {
	if _, err := c.authorizable(ctx, name); err != nil {
		return err
	}
	c.changing.Lock()
	defer c.changing.Unlock()
	defer c.forget()
	return c.store.DropTokens(ctx, name)
}

func (c *Connections) authorizable(ctx context.Context, name string) (oauthClient, error) {
	conn, err := c.find(ctx, name)
	if refusal, ok := errors.AsType[*nodes.Error](err); ok && refusal.Code == "unknown_connection" {
		refusal.Code = "not_found"
	}
	if err == nil && conn.AuthorizeURL == "" {
		err = invalidConnection(name, "only the auth oauth2 with an authorize_url takes a person's consent")
	}
	return oauthClient{name, conn}, err
}

// basis names what a connection's tokens are good for. A person's consent outlives a new client secret.
func (c *Connections) basis(conn nodes.Connection) string {
	terms := nodes.Connection{Type: conn.Type, BaseURL: conn.BaseURL, Auth: conn.Auth}
	if terms.ClientAuth = ""; conn.AuthorizeURL == "" {
		terms.ClientSecret = conn.ClientSecret
	}
	return c.store.Fingerprint(graph.JSON(terms))
}

// giveKeepers gives each OAuth2 connection that can get tokens its keeper, and puts its consent in its revision.
func (c *Connections) giveKeepers(ctx context.Context, known connectionSet) error {
	keepers := map[string]*keeper{}
	for name, k := range known {
		if k.conn.Kind != nodes.AuthOAuth2 || k.info.Problem != "" {
			continue
		}
		row, err := c.store.Token(ctx, name, c.basis(k.conn))
		if err != nil {
			return fmt.Errorf("reading the tokens of the connection %q: %w", name, err)
		}
		if k.conn.AuthorizeURL != "" && row.Consent == "" {
			continue
		}
		k.conn.Revision = digest(k.conn.Revision, row.Consent)
		id := k.conn.Revision + name
		if keepers[id] = c.keepers[id]; keepers[id] == nil {
			keepers[id] = &keeper{store: c.store, oauthClient: oauthClient{name, k.conn}, basis: row.Basis, consent: row.Consent, turn: make(chan struct{}, 1)}
		}
		k.keeper, k.conn.Tokens = keepers[id], keepers[id]
		known[name] = k
	}
	c.keepers = keepers
	return nil
}

// authorization is the status of ConnectionInfo.
func (k knownConnection) authorization(ctx context.Context) (string, error) {
	switch {
	case k.conn.AuthorizeURL == "":
		return "", nil
	case k.keeper == nil:
		return "needed", nil
	}
	now, err := k.keeper.read(ctx)
	if _, replaced := errors.AsType[*nodes.Failure](err); replaced {
		return "needed", nil
	}
	if now.lapsed() {
		return "expired", err
	}
	return "connected", err
}
