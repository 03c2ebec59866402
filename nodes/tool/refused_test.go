package tool_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"tenon/nodes"
	"tenon/nodes/outbound"
)

// A connection's own address is refused only if it is link-local, which no test may dial. So the dialler here is the one that refuses loopback.
func TestARefusedAddressFailsAWriteOverEachProtocolAtOnce(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	defer server.Close()
	at := server.Listener.Addr().String()
	for _, c := range []struct {
		conn           nodes.Connection
		node, settings string
	}{
		{nodes.Connection{Type: "smtp", BaseURL: "smtp://" + at, From: "a@example.com"}, "email", plainMail},
		{nodes.Connection{Type: "postgres", BaseURL: "postgres://" + at + "/db?sslmode=disable", Username: "me"}, "sql", "query: DELETE FROM t, effect: write"},
		{nodes.Connection{Type: "mcp", BaseURL: server.URL}, "mcp", "tool: buy"},
	} {
		var errands atomic.Int32
		r := newErrandRig(t, c.conn)
		r.world.dial = func(nodes.Dial) nodes.Dial {
			errands.Add(1)
			return outbound.FromData(nil).Dial
		}
		if r.want(r.run(c.node, c.settings+", timeout: 5s", "{}"), "failed address_refused …"); errands.Load() != 1 {
			t.Errorf("%s made %d attempts", c.node, errands.Load())
		}
	}
}
