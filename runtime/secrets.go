package runtime

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

const maxSecretSize = 16 << 10

func secretNames(secrets map[string]string) []string { return slices.Sorted(maps.Keys(secrets)) }

// runSecret is a token, and the address that it was given for. It is stored, so it only gains fields.
type runSecret struct {
	Token   string `json:"token"`
	Address string `json:"address"`
	// Route is the connection's secretRoute. Runs of earlier versions have none.
	Route string `json:"route,omitempty"`
}

// sealSecrets checks a request's secrets against its plan, and seals them into the run's row. No message quotes one.
func (e *Engine) sealSecrets(ctx context.Context, b *birth, s Start) error {
	purposes := map[string]nodes.Purpose{}
	for _, use := range b.plan.Connections {
		purposes[use.Connection] = nodes.Purpose(use.Purpose)
	}
	secrets := map[string]runSecret{}
	for _, name := range secretNames(s.Secrets) {
		token := strings.TrimSpace(s.Secrets[name])
		switch {
		case purposes[name] == "":
			// The name is not quoted either, since it and its token may have been swapped.
			used := cmp.Or(strings.Join(slices.Sorted(maps.Keys(purposes)), ", "), "none")
			return nodes.Errorf("invalid_secret", "secrets names a connection that the graph does not use; it uses %s", used)
		case token == "":
			return nodes.Errorf("invalid_secret", "the secret for %q is empty", name)
		case len(token) > maxSecretSize:
			return nodes.Errorf("invalid_secret", "the secret for %q is longer than %d KiB", name, maxSecretSize>>10)
		case !fitsHeader(token):
			return nodes.Errorf("invalid_secret", "the secret for %q %s", name, unfitForHeader)
		}
		conn, err := e.world.Connection(context.WithValue(ctx, runTokenKey{}, token), name, purposes[name])
		if err != nil {
			return err
		}
		secrets[name] = runSecret{token, conn.Address(), secretRoute(conn)}
	}
	for _, name := range s.owed {
		if _, given := secrets[name]; !given && purposes[name] != "" {
			return nodes.Errorf("secret_required", "the run had its own token for connection %q, which was erased when it ended: give one again in secrets", name)
		}
	}
	// A name stays owed even through a retry that does not use it, since the next one may.
	names := append(secretNames(s.Secrets), s.owed...)
	slices.Sort(names)
	if b.row.SecretNames = strings.Join(slices.Compact(names), " "); len(secrets) > 0 {
		b.row.Secrets = e.store.SealSecrets(b.row.ID, graph.JSON(secrets))
	}
	return nil
}

// actingWorld is the world of a run that has secrets.
type actingWorld struct {
	nodes.World
	secrets func() (map[string]runSecret, error)
}

// withSecrets returns the real world, as a run is to see it.
func (e *Engine) withSecrets(row store.Run) nodes.World {
	if len(row.Secrets) == 0 {
		return e.world
	}
	return actingWorld{e.world, sync.OnceValues(func() (secrets map[string]runSecret, err error) {
		data, err := e.store.OpenSecrets(row)
		if err == nil {
			err = json.Unmarshal(data, &secrets)
		}
		return secrets, err
	})}
}

// runTokenKey carries a run's token to Connections.Get, through whatever worlds lie between.
type runTokenKey struct{}

func runToken(ctx context.Context) (token string, given bool) {
	token, given = ctx.Value(runTokenKey{}).(string)
	return token, given
}

func (w actingWorld) Connection(ctx context.Context, name string, purpose nodes.Purpose) (nodes.Connection, error) {
	secrets, err := w.secrets()
	if err != nil {
		return nodes.Connection{}, nodes.Errorf("secret_required", "the run's secrets were stored under another secret key: retry it, and give them again")
	}
	secret, given := secrets[name]
	if !given {
		return w.World.Connection(ctx, name, purpose)
	}
	conn, err := w.World.Connection(context.WithValue(ctx, runTokenKey{}, secret.Token), name, purpose)
	if err == nil && (conn.Address() != secret.Address || secret.Route != "" && secretRoute(conn) != secret.Route) {
		return nodes.Connection{}, nodes.Errorf("secret_required", "connection %q has another address or way of signing in than the run's token was given for: retry the run, and give one again", name)
	}
	return conn, err
}

// standIn returns a connection that has a run's token in place of its own credential, and a revision of its own.
func (c *Connections) standIn(name string, conn nodes.Connection, token string) (nodes.Connection, error) {
	switch {
	case conn.Address() == "", conn.Type == "smtp" && conn.Username == "":
		return nodes.Connection{}, nodes.Errorf("invalid_secret", "connection %q sends no credential, so a secret has nothing to stand in for", name)
	case conn.Username != "":
		conn.Password = token
	case conn.Kind == nodes.AuthOAuth2:
		conn.APIKey, conn.Auth, conn.Tokens = token, nodes.Auth{}, nil
	default:
		conn.APIKey = token
	}
	conn.Revision = c.store.Fingerprint(graph.JSON(conn))
	return conn, nil
}
