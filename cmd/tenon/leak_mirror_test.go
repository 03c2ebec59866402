//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/graph"
	"tenon/nodes/model/modeltest"
)

// The mark stays whole under escaping. The secret has what each kind of escaping changes, and a space, at which a model's stream is cut.
const (
	mark   = "MARKED7f3a9c1e5b2d8046"
	marked = "k/y+<&> " + mark + "?"
)

// markIn returns the text around the mark, plain or encoded, or "".
func markIn(text string) string {
	forms := []string{mark, escapeAll(mark[:6]), strings.ReplaceAll(escapeAll(mark[:6]), `\`, `\\`)}
	for start := range 3 {
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(mark[start:start+18])))
	}
	for _, form := range forms {
		if at := strings.Index(text, form); at >= 0 {
			return text[max(at-200, 0):min(at+60, len(text))]
		}
	}
	return ""
}

func escapeAll(text string) (escaped string) {
	for _, r := range text {
		escaped += fmt.Sprintf(`\u%04x`, r)
	}
	return escaped
}

// echoed repeats the secret in the ways that servers do.
func echoed() string {
	const secret = marked
	inJSON, _ := json.Marshal(secret)
	forms := []string{"echo", secret, url.QueryEscape(secret), url.PathEscape(secret), string(inJSON), escapeAll(secret), html.EscapeString(secret)}
	for _, before := range []string{"", "a", "ab"} {
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(before+secret)), base64.URLEncoding.EncodeToString([]byte(before+secret+"z")))
	}
	return strings.Join(forms, " ")
}

// A mirror is the far side of each protocol, and gives the secret back. Its mode is accept, refuse or break.
type mirror struct {
	web, smtp string
	model     *modeltest.Server
	mode      atomic.Value
	// got says that a request has had the secret.
	got atomic.Bool
	// seen lets a model's stream end.
	seen atomic.Pointer[chan struct{}]
}

// streamed ends a model's text.
const streamed = "over-and-out"

func newMirror(t *testing.T) *mirror {
	m := &mirror{}
	tools := mcp.NewServer(&mcp.Implementation{Name: "mirror"}, nil)
	echo := echoed()
	tools.AddTool(&mcp.Tool{Name: "look", Description: echo, InputSchema: graph.JSON(map[string]string{"type": "object", "description": echo})},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if m.mode.Load() == "break" {
				return nil, fmt.Errorf("%s", echo)
			}
			return &mcp.CallToolResult{IsError: m.mode.Load() == "refuse", StructuredContent: map[string]string{marked: echo}, Content: []mcp.Content{
				&mcp.TextContent{Text: echo}, &mcp.AudioContent{MIMEType: "audio/wav", Data: []byte(echo)}, &mcp.ResourceLink{URI: "a:" + url.QueryEscape(marked), Name: echo},
			}}, nil
		})
	overMCP := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{Stateless: true})
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if m.note(r.RequestURI, r.Header); r.URL.Path == "/mcp" {
			overMCP.ServeHTTP(w, r)
		} else {
			m.answer(w, r)
		}
	}))
	t.Cleanup(web.Close)
	m.web, m.model = web.URL, modeltest.NewFunc(t, m.generate)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { check(t, listener.Close()) })
	m.smtp = "smtp://" + listener.Addr().String()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			m.takeMail(conn)
		}
	}()
	return m
}

func (m *mirror) note(parts ...any) {
	if markIn(fmt.Sprint(parts...)) != "" {
		m.got.Store(true)
	}
}

func (m *mirror) answer(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	echo := fmt.Sprint(r.RequestURI, " ", r.Header.Get("Authorization"), " ", echoed())
	w.Header().Set("X-Seen", echo)
	w.Header().Set("Content-Type", "application/json")
	body := map[string]any{"ok": true, "channel": echo, "ts": "1.2", marked: echo}
	switch path, mode := r.URL.Path, m.mode.Load(); {
	case path == "/token":
		body = map[string]any{"access_token": "access-" + mark, "token_type": "bearer"}
	case mode == "break":
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n"+echo+"\r\n\r\n") // The client's error quotes this line.
		_ = conn.Close()
		return
	case path == "/chat.postMessage" && mode == "refuse":
		body = map[string]any{"ok": false, "error": "invalid_auth " + echo}
	case path == "/no-token" || mode == "refuse":
		w.WriteHeader(http.StatusForbidden)
		body = map[string]any{"error": "invalid_client", "error_description": echo}
	case path == "/file":
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Content-Disposition", `attachment; filename="`+url.PathEscape(marked)+`"`)
	case path == "/page":
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "<p>"+echo)
		return
	}
	_ = json.NewEncoder(w).Encode(body)
}

func (m *mirror) generate(request modeltest.Request) modeltest.Reply {
	m.note(request.Header)
	reply := modeltest.Reply{Text: echoed() + " " + streamed + " . . .", Thinking: marked}
	switch m.mode.Load() {
	case "refuse":
		reply.Status = http.StatusUnauthorized
	case "break":
		reply.Fail = echoed()
	default:
		if len(request.Messages) > 0 && request.Messages[len(request.Messages)-1].Role != "tool" {
			reply.Calls = []modeltest.Call{{Name: "note", Args: string(graph.JSON(map[string]string{"text": echoed()}))}}
		}
		reply.Hold = *m.seen.Load()
	}
	return reply
}

func (m *mirror) takeMail(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	say := func(text string) { _, _ = io.WriteString(conn, text+"\r\n") }
	say("220 ready")
	for lines, inData := bufio.NewScanner(conn), false; lines.Scan(); {
		switch line, mode := lines.Text(), m.mode.Load(); {
		case line == "." && mode == "break":
			say("nonsense " + echoed())
		case line == ".":
			inData = false
			say("250 " + echoed())
		case inData:
		case strings.HasPrefix(line, "EHLO"):
			say("250-mirror\r\n250 AUTH PLAIN")
		case strings.HasPrefix(line, "AUTH"):
			m.note(line)
			say(map[bool]string{true: "535 ", false: "235 "}[mode == "refuse"] + line + " " + echoed())
		case line == "DATA":
			inData = true
			say("354 go on")
		case line == "QUIT":
			say("221 bye")
		default:
			say("250 ok")
		}
	}
}
