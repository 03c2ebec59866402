package runtime

import (
	"cmp"
	"context"
	"errors"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// Save stores a connection, encrypted. An empty secret keeps the stored one, unless
// the type, the address or the way of sending it changed: a secret never follows an edit to another place.
// It refuses with a *nodes.Error: invalid_connection or connection_in_file.
func (c *Connections) Save(ctx context.Context, name string, conn nodes.Connection) error {
	if err := c.refuseFile(name); err != nil {
		return err
	}
	if !graph.ValidName(name) {
		return invalidConnection(name, connectionNameRule)
	}
	r := tidy(conn)
	r.stored = true

	c.changing.Lock()
	defer c.changing.Unlock()
	old, err := c.stored(ctx, name)
	switch {
	case errors.Is(err, store.ErrWrongKey) && r.APIKey+r.SigningSecret+r.Password+r.ClientSecret == "":
		return invalidConnection(name, wrongKeyProblem)
	case err != nil && !errors.Is(err, store.ErrNotFound) && !errors.Is(err, store.ErrWrongKey):
		return err
	}
	keepSecrets(&r.Connection, old)
	if r.check(); r.faults != nil {
		return invalidConnection(name, r.faults[0].Message)
	}
	defer c.forget()
	keepTokens := old.Kind != nodes.AuthOAuth2 || c.basis(old) == c.basis(r.Connection)
	return c.store.SaveConnection(ctx, name, graph.JSON(r.Connection), keepTokens)
}

// keepSecrets fills in the secrets that an edit left empty, where each would still go to the same place in the same way.
func keepSecrets(conn *nodes.Connection, old nodes.Connection) {
	if old.Type != conn.Type || old.Address() != conn.Address() {
		return
	}
	conn.SigningSecret = cmp.Or(conn.SigningSecret, old.SigningSecret)
	if conn.PerRun || secretRoute(old) != secretRoute(*conn) {
		return
	}
	conn.APIKey, conn.Password = cmp.Or(conn.APIKey, old.APIKey), cmp.Or(conn.Password, old.Password)
	conn.ClientSecret = cmp.Or(conn.ClientSecret, old.ClientSecret)
}

// secretRoute names all that decides who gets a connection's credential. Behind one address, a user or a client may choose the tenant.
func secretRoute(c nodes.Connection) string {
	return digest(c.Type, c.Address(), c.AuthKind(), c.AuthName, c.TokenURL, c.Username, c.ClientID)
}

// Delete removes a stored connection. It refuses with a *nodes.Error: not_found or connection_in_file.
func (c *Connections) Delete(ctx context.Context, name string) error {
	if err := c.refuseFile(name); err != nil {
		return err
	}
	c.changing.Lock()
	defer c.changing.Unlock()
	defer c.forget()
	err := c.store.DeleteConnection(ctx, name)
	if _, ok := c.environment[name]; ok && errors.Is(err, store.ErrNotFound) {
		return nodes.Errorf("not_found", "connection %q is not stored: it comes from a key in Tenon's environment", name)
	}
	if errors.Is(err, store.ErrNotFound) {
		return nodes.Errorf("not_found", "there is no connection %q", name)
	}
	return err
}

// forget follows a change made here. On a shared database the revision shows it, and what is known must outlast an outage.
func (c *Connections) forget() {
	if !c.store.Shared() {
		c.known.Store(nil)
	}
}

func (c *Connections) refuseFile(name string) error {
	if _, ok := c.file[name]; ok {
		return nodes.Errorf("connection_in_file", "connection %q comes from the connections file: change it there, and restart Tenon", name)
	}
	return nil
}
