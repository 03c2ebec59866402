package runtime

import (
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
	// changing orders loads, saves and deletes, and guards keepers.
	changing sync.Mutex
	// keepers has those of the last load, by revision and name.
	keepers map[string]*keeper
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
	// keeper is conn.Tokens, or nil.
	keeper *keeper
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

// Get returns a connection that can serve the purpose. It refuses with a *nodes.Error:
// unknown_connection, invalid_connection, secret_required, invalid_secret or not_connected.
func (c *Connections) Get(ctx context.Context, name string, purpose nodes.Purpose) (nodes.Connection, error) {
	conn, err := c.find(ctx, name)
	switch token, given := runToken(ctx); {
	case err != nil:
		return nodes.Connection{}, err
	case connectionPurposes[conn.Type] != purpose:
		return nodes.Connection{}, invalidConnection(name, fmt.Sprintf("its type is %s, and %s calls need %s", conn.Type, purpose, connectionTypesFor(purpose)))
	case given:
		return c.standIn(name, conn, token)
	case conn.PerRun:
		return nodes.Connection{}, nodes.Errorf("secret_required", "connection %q has no credential of its own: start the run with a token for it in secrets", name)
	case conn.AuthorizeURL != "" && conn.Tokens == nil:
		return nodes.Connection{}, nodes.Errorf("not_connected", "connection %q has no authorization: connect it under Connections in the browser", name)
	}
	return conn, nil
}

// find returns a connection whose settings are sound.
func (c *Connections) find(ctx context.Context, name string) (nodes.Connection, error) {
	known, err := c.all(ctx)
	if err != nil {
		return nodes.Connection{}, err
	}
	found, ok := known[name]
	switch {
	case !ok:
		hint := graph.DidYouMean(name, slices.Collect(maps.Keys(known)))
		return nodes.Connection{}, nodes.Errorf("unknown_connection",
			"unknown connection %q%s: add it under Connections in the browser, or to the file given with --connections", name, hint)
	case found.info.Problem != "":
		return nodes.Connection{}, invalidConnection(name, found.info.Problem)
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
		info := known[name].info
		if info.Authorization, err = known[name].authorization(ctx); err != nil {
			return nil, err
		}
		infos = append(infos, info)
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
	if err := c.giveKeepers(ctx, known); err != nil {
		return nil, err
	}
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
