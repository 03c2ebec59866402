//go:build unix

package mcpclient

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tenon/nodes"
)

// scripted is a shell script that opens a session and lists one tool, with more before and after.
func scripted(before, rest string, args ...string) Server {
	script := before + `
		read -r _; echo '{"jsonrpc":"2.0","id":1,"error":{"code":-32601,"message":"too new"}}'
		read -r _; echo '{"jsonrpc":"2.0","id":2,"result":{"protocolVersion":"2025-06-18"}}'
		read -r _
		read -r _; echo '{"jsonrpc":"2.0","id":3,"result":{"tools":[{"name":"buy"}]}}'
		` + rest
	return Server{Connection: nodes.Connection{Command: "sh", Args: append([]string{"-c", script}, args...), Env: map[string]string{"TOKEN": apiKey}}}
}

func open(t *testing.T) *Client {
	t.Parallel()
	client := New()
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func TestAFailedStartIsExplained(t *testing.T) {
	client := open(t)
	_, err := client.Call(t.Context(), scripted(`echo "bad token $TOKEN" >&2; exit 3`, ""), buy)
	if fate(err) != "try again: no_connection" || !strings.Contains(err.Error(), "(exit status 3); it last wrote: bad token [secret]") {
		t.Error(err)
	}
	_, err = client.Call(t.Context(), Server{Connection: nodes.Connection{Command: filepath.Join(t.TempDir(), "missing")}}, buy)
	if fate(err) != "refused: no_connection" || !strings.Contains(err.Error(), "no such file") {
		t.Error(err)
	}
}

func TestAServerThatDiesInACallIsStartedAgain(t *testing.T) {
	client := open(t)
	if _, err := client.Call(t.Context(), scripted("", `read -r _; echo halfway >&2`), buy); fate(err) != "in doubt: no_reply" || !strings.Contains(err.Error(), "halfway") {
		t.Error(err)
	}
	const result = `{"content":[{"type":"hologram"}]}`
	got, err := client.Call(t.Context(), scripted("echo Welcome", `read -r _; echo '{"jsonrpc":"2.0","id":4,"result":`+result+`}'`), buy)
	if string(got) != result {
		t.Errorf("a banner and an unknown kind of content gave %s, %v", got, err)
	}
}

func TestAStubbornServerIsEndedWithAllThatItStarted(t *testing.T) {
	client := open(t)
	alive := filepath.Join(t.TempDir(), "alive")
	if err := syscall.Mkfifo(alive, 0o600); err != nil {
		t.Fatal(err)
	}
	server := scripted("", `(trap '' TERM; exec sleep 600 >"$0") & wait`, alive)
	if _, err := client.List(t.Context(), server); err != nil {
		t.Fatal(err)
	}
	held, err := os.Open(alive)
	if err != nil {
		t.Fatal(err)
	}
	defer closeAll(held)

	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	overflows := Call{Tool: "buy", Args: json.RawMessage(`{"a":"` + strings.Repeat("x", 1<<17) + `"}`)}
	if _, err := client.Call(ctx, server, overflows); fate(err) != "in doubt: timeout" {
		t.Errorf("a call that it does not read gave %v", err)
	}
	_ = client.Close()
	_ = held.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(held); err != nil {
		t.Errorf("its child lives on: %v", err)
	}
}

func TestTheEverythingServerOverHTTP(t *testing.T) {
	const script = "../../../web/ui/node_modules/@modelcontextprotocol/server-everything/dist/index.js"
	if _, err := os.Stat(script); err != nil && os.Getenv("CI") == "" {
		t.Skip("the reference servers are missing: run npm ci in web/ui")
	}
	socket := filepath.Join(t.TempDir(), "s")
	node := exec.CommandContext(t.Context(), "node", script, "streamableHttp")
	node.Env = append(os.Environ(), "PORT="+socket)
	stderr, _ := node.StderrPipe()
	client := open(t)
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() })
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if strings.Contains(lines.Text(), "listening") {
			break
		}
	}
	server := Server{Connection: nodes.Connection{BaseURL: "http://localhost/mcp"}, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
	result, err := client.Call(t.Context(), server, Call{Tool: "get-sum", Args: json.RawMessage(`{"a":2,"b":3}`), Key: "k"})
	if !strings.Contains(string(result), "is 5") {
		t.Errorf("%s, %v", result, err)
	}
}
