package modeltest

import (
	"net"
	"testing"
)

// Down returns the origin of a server that refuses connections. A port that is merely closed may go to
// another test's server, so one open connection keeps it until the test ends.
func Down(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	keep := func(conn net.Conn, err error) {
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
	}
	keep(net.Dial("tcp", listener.Addr().String()))
	keep(listener.Accept())
	return "http://" + listener.Addr().String()
}
