package runtime_test

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/nodes"
	"tenon/runtime"
)

func (r *rig) connectionC() nodes.Connection {
	r.t.Helper()
	conn, err := r.connections.Get(r.t.Context(), "c", nodes.ForHTTP)
	r.must(err)
	return conn
}

func (r *rig) wantAuthorization(want string) {
	r.t.Helper()
	infos, err := r.connections.List(r.t.Context())
	if r.must(err); infos[0].Authorization != want {
		r.t.Errorf("the authorization is %q, want %q", infos[0].Authorization, want)
	}
}

func (r *rig) wantFailure(run *runtime.Run, code, words string) {
	r.t.Helper()
	if run.Error.Code != code || !strings.Contains(run.Error.Message, words) {
		r.t.Errorf("the run failed with %+v, want %s with %q", run.Error, code, words)
	}
}

func TestClientCredentialsGetATokenAndAfterA401Another(t *testing.T) {
	t.Parallel()
	r, p := newRig(t), newOAuthProvider(t)
	r.must(r.connections.Save(t.Context(), "c", p.connection(false)))
	p.change(func() { p.outages = 1 })
	unsent := r.run(p.calling("method: POST, retries: 0"), runtime.Failed)
	r.wantFailure(unsent, "no_token", "temporarily_unavailable")
	r.wantEffects(unsent, "n failed")
	retry, err := r.Retry(t.Context(), unsent.ID, runtime.Retry{}, patience) // It was transient, so the gate lets it by.
	r.must(err)
	r.wantStatus(retry, runtime.Succeeded)
	r.run(p.calling(""), runtime.Succeeded)
	p.want(t, "client_credentials client_credentials", "POST GET")

	p.change(func() { p.access, p.grants, p.served = "", nil, nil })
	again := r.run(p.calling("method: POST"), runtime.Succeeded)
	p.want(t, "client_credentials", "POST")
	if journal := r.journalWithout(again.ID, "hush-"); strings.Count(journal, "effect.intended") != 2 {
		t.Errorf("the ledger must have both attempts: %s", journal)
	}
	denied := r.run(p.calling("query: {forbidden: 1}, retries: 5"), runtime.Failed)
	r.wantFailure(denied, "http_status", "401")
	p.want(t, "client_credentials client_credentials", "POST")

	wrong := p.connection(false)
	wrong.ClientSecret = "wrong/hush-"
	r.must(r.connections.Save(t.Context(), "c", wrong))
	refused := r.run(p.calling(""), runtime.Failed)
	r.wantFailure(refused, "no_token", "invalid_client")
	r.journalWithout(refused.ID, base64.RawStdEncoding.EncodeToString([]byte("tenon:"+url.QueryEscape(wrong.ClientSecret))))
	p.want(t, "client_credentials client_credentials client_credentials", "POST")
}

func TestAnAuthorizationLastsUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	r, p := newRig(t), newOAuthProvider(t)
	r.must(r.connections.Save(t.Context(), "c", p.connection(true)))
	r.wantAuthorization("needed")
	_, err := r.Start(t.Context(), runtime.Start{Source: []byte(p.calling(""))}, 0)
	r.wantCode(err, "not_connected")

	p.change(func() { p.life = -1 })
	p.connect(r, r)
	p.change(func() { p.life = 3600 })
	waiting := r.run(p.calling("method: POST, approval: always"), runtime.Waiting)
	r.journalWithout(r.run(p.calling(""), runtime.Succeeded).ID, "hush-")
	r.restart()
	r.must(r.decide(waiting, runtime.Approve, ""))
	r.until(waiting.ID, func(run *runtime.Run) bool { return run.Status == runtime.Succeeded }) // The refresh has not voided the approval.
	p.want(t, "authorization_code refresh_token", "GET POST")
	r.wantAuthorization("connected")

	p.change(func() { p.access, p.refresh = "", "revoked" })
	for range 2 {
		lapsed := r.run(p.calling(""), runtime.Failed)
		r.wantFailure(lapsed, "not_connected", "connect it again")
		r.journalWithout(lapsed.ID, "hush-")
	}
	p.want(t, "authorization_code refresh_token refresh_token", "GET POST")
	r.wantAuthorization("expired")

	before := r.connectionC()
	p.connect(r, r)
	if _, err := before.Tokens.Token(t.Context()); err == nil || r.connectionC().Revision == before.Revision {
		t.Error("what was approved for one authorization can be sent with the next")
	}
	r.must(r.connections.Save(t.Context(), "c", p.connection(true)))
	r.wantAuthorization("connected")
	moved := p.connection(true)
	moved.BaseURL = r.receiver.URL
	r.must(r.connections.Save(t.Context(), "c", moved))
	r.wantAuthorization("needed")
}

func TestAnMCPServerGetsTheSameCredentials(t *testing.T) {
	t.Parallel()
	r, p := newRig(t), newOAuthProvider(t)
	server, calls := mcp.NewServer(&mcp.Implementation{Name: "desk"}, nil), 0
	mcp.AddTool(server, &mcp.Tool{Name: "echo"}, func(_ context.Context, req *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		p.change(func() { calls++ })
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: req.Extra.Header.Get("Authorization")}}}, nil, nil
	})
	serve := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	mux := http.NewServeMux()
	mux.Handle("/hush-key/mcp", serve)
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, req *http.Request) {
		var valid bool
		if p.change(func() { valid = req.Header.Get("Authorization") == "Bearer "+p.access }); !valid {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		serve.ServeHTTP(w, req)
	})
	desk := httptest.NewServer(mux)
	defer desk.Close()
	oauth := p.connection(false)
	oauth.Type, oauth.BaseURL = "mcp", desk.URL+"/mcp"
	for _, conn := range []nodes.Connection{oauth, oauth, {Type: "mcp", BaseURL: desk.URL + "/{secret}/mcp", APIKey: "hush-key"}} {
		r.must(r.connections.Save(t.Context(), "c", conn))
		r.journalWithout(r.run(document("n: {type: mcp, settings: {connection: c, tool: echo}}", "in n"), runtime.Succeeded).ID, "hush-")
		p.change(func() { p.access = "revoked" })
	}
	if p.want(t, "client_credentials client_credentials", ""); calls != 3 {
		t.Errorf("the tool ran %d times, want 3", calls)
	}
}
