package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/nodes/model/modeltest"
	"tenon/nodes/tool/smtptest"
	"tenon/store/storetest"
)

const rightSecret, wrongSecret = "the-right-secret", "the-wrong-secret"

// guarded serves each API to the right secret, and quotes any other.
func guarded(t *testing.T) string {
	tools := mcp.NewServer(&mcp.Implementation{Name: "tools"}, nil)
	tools.AddTool(&mcp.Tool{Name: "erase", InputSchema: map[string]any{"type": "object"}}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		t.Error("a test called a tool")
		return &mcp.CallToolResult{}, nil
	})
	mux := http.NewServeMux()
	mux.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, nil))
	for route, body := range map[string]string{
		"GET /v1/models": `{"data":[{"id":"small"},{"id":"models/large"}]}`, "POST /api/auth.test": `{"ok":true,"team":"Desk","user":"bot"}`, "GET /shop/me": "{}",
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if r.Header.Get("Anthropic-Version") != "" {
			given = r.Header.Get("X-Api-Key")
		}
		switch {
		case given == rightSecret:
			mux.ServeHTTP(w, r)
		case r.URL.Path == "/api/auth.test":
			_, _ = io.WriteString(w, `{"ok":false,"error":"invalid_auth"}`)
		default:
			http.Error(w, "no such key as "+given, http.StatusUnauthorized)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAConnectionIsTestedWithNoSideEffect(t *testing.T) {
	s, far := newSite(t, modeltest.Reply{Text: "OK"}), guarded(t)
	mail := smtptest.New(t, smtptest.Options{Username: "desk", Password: rightSecret})
	database, err := url.Parse(storetest.Database(t))
	must(t, err)
	absent := *database
	absent.Path = "/absent"

	keyed := func(kind, address, key string) string {
		return fmt.Sprintf(`{"type":%q,"base_url":%q,"api_key":%q}`, kind, address, key)
	}
	signedIn := func(password string) string {
		return fmt.Sprintf(`{"type":"smtp","base_url":%q,"username":"desk","password":%q}`, mail.URL, password)
	}
	perRun := fmt.Sprintf(`{"type":"http","base_url":%q,"per_run":true}`, far+"/shop")
	for _, c := range []struct{ connection, request, code, says, names string }{
		{connection: keyed("openai", far+"/v1", rightSecret), says: "lists 2 models", names: `["large","small"]`},
		{connection: keyed("anthropic", far, rightSecret), says: "lists 2 models", names: `["large","small"]`},
		{connection: keyed("openai_compatible", far+"/v1", wrongSecret), code: "http_status", says: "check the connection's credential"},
		{connection: keyed("openai_compatible", far, rightSecret), code: "http_status", says: "usually ends in /v1"},
		{connection: keyed("openai_compatible", modeltest.Down(t), rightSecret), code: "no_connection", says: "connection refused"},
		{connection: keyed("openai_compatible", s.model.URL, rightSecret), request: `{"model":"small"}`, says: "small answers"},
		{connection: keyed("openai_compatible", far+"/v1", wrongSecret), request: `{"model":"small"}`, code: "model_error", says: "no such key"},
		{connection: keyed("http", far+"/shop", rightSecret), says: "says nothing of the credential"},
		{connection: keyed("http", far+"/shop", rightSecret), request: `{"path":"me"}`, says: "/shop/me answered 200"},
		{connection: keyed("http", far+"/shop", wrongSecret), code: "http_status", says: "HEAD " + far + "/shop answered 401"},
		{connection: perRun, code: "secret_required", says: "no credential of its own"},
		{connection: perRun, request: `{"path":"/me","secret":"` + rightSecret + `"}`, says: "answered 200"},
		{connection: keyed("slack", far+"/api", rightSecret), says: "Signed in to Desk as bot"},
		{connection: keyed("slack", far+"/api", wrongSecret), code: "slack_error", says: "invalid_auth"},
		{connection: keyed("mcp", far+"/mcp", rightSecret), says: "lists 1 tool.", names: `["erase"]`},
		{connection: keyed("mcp", far+"/mcp", wrongSecret), code: "http_status", says: "401"},
		{connection: signedIn(rightSecret), says: "Signed in to the mail server as desk"},
		{connection: signedIn(wrongSecret), code: "smtp_error", says: "the username and password were refused"},
		{connection: fmt.Sprintf(`{"type":"postgres","base_url":%q}`, database), says: "Signed in to Postgres"},
		{connection: fmt.Sprintf(`{"type":"postgres","base_url":%q}`, &absent), code: "sql_error", says: `"absent" does not exist`},
	} {
		s.expect(call{route: "PUT /connections/c", body: c.connection, status: 200})
		a := s.expect(call{route: "POST /connections/c/test", body: c.request, status: 200})
		if a.raw("ok") != fmt.Sprint(c.code == "") || a.text("code") != c.code || !strings.Contains(a.text("message"), c.says) || a.raw("names") != c.names {
			t.Errorf("%s %s: got %s", c.connection, c.request, a.body)
		}
		if strings.Contains(a.body, rightSecret) || strings.Contains(a.body, wrongSecret) {
			t.Errorf("%s shows its secret: %s", c.connection, a.body)
		}
		s.expect(call{route: "DELETE /connections/c", status: 204})
	}
	if s.expect(call{route: "POST /connections/c/test", status: 404, code: "not_found"}); len(mail.Mails()) > 0 {
		t.Error("a test sent mail")
	}
}
