package runtime

import (
	"context"
	"strings"

	"tenon/nodes"
)

// Reach lends use what a run's read would be given for a connection: the same world, clients and credential.
// A token, if there is one, stands in for the connection's own, as a run's secret does.
func (e *Engine) Reach(ctx context.Context, of ConnectionInfo, token string, use func(nodes.Attempt) error) error {
	if token = strings.TrimSpace(token); !fitsHeader(token) {
		return nodes.Errorf("invalid_secret", "the secret %s", unfitForHeader)
	} else if token != "" {
		ctx = context.WithValue(ctx, runTokenKey{}, token)
	}
	conn, err := e.world.Connection(ctx, of.Name, connectionPurposes[of.Type])
	if err != nil {
		return err
	}
	var sessions kept
	defer sessions.close()
	return use(nodes.Attempt{World: e.world, Site: nodes.Site{Act: nodes.ActRead}, Connection: conn, Keep: sessions.get})
}
