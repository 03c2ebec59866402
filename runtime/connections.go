package runtime

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// Connections are those of the operator's file and those in the store. Where
// both have a name, the file's is used.
type Connections struct {
	store *store.Store
	file  connectionSet
	// environment has those that a provider's key alone makes. Any other of the same name wins.
	environment connectionSet

	// known is the file's and the stored together, so that a model call decrypts
	// nothing. It is nil until first needed, and on SQLite after each change.
	known atomic.Pointer[loadedConnections]
	// changing orders loads, saves and deletes.
	changing sync.Mutex
}

type connectionSet map[string]knownConnection

// loadedConnections are the connections at one of the store's revisions.
type loadedConnections struct {
	set      connectionSet
	revision string
}

type knownConnection struct {
	conn nodes.Connection
	info ConnectionInfo
}

// NewConnections reads the operator's file, which may be nil. If the file has
// problems it returns only those. lookupEnv gives the file's variables.
func NewConnections(s *store.Store, file []byte, lookupEnv func(string) (string, bool)) (*Connections, graph.Problems) {
	c := &Connections{store: s, file: connectionSet{}}
	if problems := c.readFile(file, lookupEnv); problems != nil {
		return nil, problems
	}
	c.environment = c.fromEnvironment(lookupEnv)
	return c, nil
}

// Get returns a connection that can serve the purpose. It refuses with a
// *nodes.Error: unknown_connection or invalid_connection.
func (c *Connections) Get(ctx context.Context, name string, purpose nodes.Purpose) (nodes.Connection, error) {
	known, err := c.all(ctx)
	if err != nil {
		return nodes.Connection{}, err
	}
	found, ok := known[name]
	switch {
	case !ok:
		hint := ""
		if nearest := graph.Nearest(name, slices.Collect(maps.Keys(known))); nearest != "" {
			hint = fmt.Sprintf(" (did you mean %q?)", nearest)
		}
		return nodes.Connection{}, nodes.Errorf("unknown_connection",
			"unknown connection %q%s: add it under Connections in the browser, or to the file given with --connections", name, hint)
	case found.info.Problem != "":
		return nodes.Connection{}, invalidConnection(name, found.info.Problem)
	case connectionPurposes[found.conn.Type] != purpose:
		return nodes.Connection{}, invalidConnection(name,
			fmt.Sprintf("its type is %s, and %s calls need %s", found.conn.Type, purpose, connectionTypesFor(purpose)))
	}
	return found.conn, nil
}

func invalidConnection(name, problem string) *nodes.Error {
	return nodes.Errorf("invalid_connection", "connection %q: %s", name, problem)
}

// List describes every connection, in the order of their names.
func (c *Connections) List(ctx context.Context) ([]ConnectionInfo, error) {
	known, err := c.all(ctx)
	infos := make([]ConnectionInfo, 0, len(known))
	for _, name := range slices.Sorted(maps.Keys(known)) {
		infos = append(infos, known[name].info)
	}
	return infos, err
}

// all asks a shared database for its revision each time, so that a change made by another process holds at once.
func (c *Connections) all(ctx context.Context) (connectionSet, error) {
	known := c.known.Load()
	if known != nil && !c.store.Shared() {
		return known.set, nil
	}
	revision, err := c.store.ConnectionsRevision(ctx)
	switch {
	case known != nil && (err == nil && revision == known.revision || errors.Is(err, store.ErrUnavailable)): // An outage fails no node.
		return known.set, nil
	case err != nil:
		return nil, fmt.Errorf("reading the connections: %w", err)
	}
	return c.load(ctx, revision)
}

func (c *Connections) load(ctx context.Context, revision string) (connectionSet, error) {
	c.changing.Lock()
	defer c.changing.Unlock()
	if known := c.known.Load(); known != nil && known.revision == revision {
		return known.set, nil
	}
	names, err := c.store.ConnectionNames(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the connections: %w", err)
	}
	known := maps.Clone(c.environment)
	for _, name := range names {
		conn, err := c.stored(ctx, name)
		if errors.Is(err, store.ErrNotFound) { // Another process has just deleted it.
			continue
		}
		problem := ""
		if errors.Is(err, store.ErrWrongKey) {
			problem = wrongKeyProblem
		} else if err != nil {
			return nil, fmt.Errorf("reading the connection %q: %w", name, err)
		}
		known[name] = c.describe(name, "stored", conn, conn, problem)
	}
	maps.Copy(known, c.file)
	c.known.Store(&loadedConnections{known, revision})
	return known, nil
}

const wrongKeyProblem = "it was saved under another secret key: start Tenon with the earlier TENON_SECRET_KEY or secret.key, " +
	"or save it with its secret again, or delete it"

func (c *Connections) stored(ctx context.Context, name string) (conn nodes.Connection, err error) {
	settings, err := c.store.Connection(ctx, name)
	if err == nil {
		err = json.Unmarshal(settings, &conn)
	}
	return conn, err
}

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
	return c.store.SaveConnection(ctx, name, graph.JSON(r.Connection))
}

// keepSecrets fills in the secrets that an edit left empty, where each would still go to the same place in the same way.
func keepSecrets(conn *nodes.Connection, old nodes.Connection) {
	if old.Type != conn.Type || old.Address() != conn.Address() {
		return
	}
	conn.SigningSecret = cmp.Or(conn.SigningSecret, old.SigningSecret)
	if conn.PerRun || old.AuthKind() != conn.AuthKind() || old.AuthName != conn.AuthName || old.TokenURL != conn.TokenURL ||
		(old.Username == "") != (conn.Username == "") {
		return
	}
	conn.APIKey, conn.Password = cmp.Or(conn.APIKey, old.APIKey), cmp.Or(conn.Password, old.Password)
	conn.ClientSecret = cmp.Or(conn.ClientSecret, old.ClientSecret)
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
