package runtime_test

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"tenon/nodes"
)

const (
	oauthSecret   = "client/hush-+"
	oauthRedirect = "https://tenon.example/connections"
)

// oauthProvider is an OAuth2 server that is as strict as any: it needs PKCE, a code or a refresh token is
// good once, and only the latest access token is. Its API at /api echoes the credential.
type oauthProvider struct {
	*httptest.Server
	mu sync.Mutex
	// challenges has the PKCE challenge of each unused code.
	challenges      map[string]string
	access, refresh string
	// grants has the grant_type of each request for a token, and served the methods that the API accepted.
	grants, served []string
	// outages is how many more requests for a token get a 503. life is a token's, in seconds.
	outages, life int
	// beforeAnswer, if set, is called once a request for a token has had its effect.
	beforeAnswer func()
}

func newOAuthProvider(t *testing.T) *oauthProvider {
	p, mux := &oauthProvider{challenges: map[string]string{}, life: 3600}, http.NewServeMux()
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		status, answer, hook := p.grant(r)
		if hook != nil {
			hook()
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer)
	})
	mux.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.access == "" || r.Header.Get("Authorization") != "Bearer "+p.access || r.URL.Query().Has("forbidden") {
			w.WriteHeader(http.StatusUnauthorized)
		} else {
			p.served = append(p.served, r.Method)
		}
		_, _ = fmt.Fprint(w, r.Header.Get("Authorization"), " ", p.refresh)
	})
	p.Server = httptest.NewServer(mux)
	t.Cleanup(p.Close)
	return p
}

func (p *oauthProvider) grant(r *http.Request) (status int, answer map[string]any, hook func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	grant, code := r.PostFormValue("grant_type"), r.PostFormValue("code")
	p.grants = append(p.grants, grant)
	proof, challenge := sha256.Sum256([]byte(r.PostFormValue("code_verifier"))), p.challenges[code]
	delete(p.challenges, code)
	refuse := func(status int, code string) (int, map[string]any, func()) {
		return status, map[string]any{"error": code, "error_description": r.Header.Get("Authorization") + " " + r.PostForm.Get("refresh_token")}, nil
	}
	switch id, secret, _ := r.BasicAuth(); {
	case p.outages > 0:
		p.outages--
		return refuse(http.StatusServiceUnavailable, "temporarily_unavailable")
	case id != "tenon" || secret != url.QueryEscape(oauthSecret):
		return refuse(http.StatusUnauthorized, "invalid_client")
	case grant == "client_credentials" && r.PostFormValue("audience")+r.PostFormValue("scope") != "deskread write",
		grant == "refresh_token" && r.PostFormValue("refresh_token") != p.refresh,
		grant == "authorization_code" && (challenge != base64.RawURLEncoding.EncodeToString(proof[:]) || r.PostFormValue("redirect_uri") != oauthRedirect):
		return refuse(http.StatusBadRequest, "invalid_grant")
	}
	p.access = "access-hush-" + rand.Text()
	if grant != "client_credentials" {
		p.refresh = "refresh-hush-" + rand.Text()
	}
	return http.StatusOK, map[string]any{"access_token": p.access, "refresh_token": p.refresh, "token_type": "bearer", "expires_in": p.life}, p.beforeAnswer
}

func (p *oauthProvider) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
}

// consent is a person saying yes at an address.
func (p *oauthProvider) consent(address string) (state, code string) {
	asked, _ := url.Parse(address)
	query, code := asked.Query(), rand.Text()
	if query.Get("code_challenge_method") == "S256" && query.Get("redirect_uri") == oauthRedirect && query.Get("audience") == "desk" {
		p.change(func() { p.challenges[code] = query.Get("code_challenge") })
	}
	return query.Get("state"), code
}

func (p *oauthProvider) connection(withConsent bool) nodes.Connection {
	conn := nodes.Connection{Type: "http", BaseURL: p.URL, ClientSecret: oauthSecret, Auth: nodes.Auth{
		Kind: "oauth2", TokenURL: p.URL + "/token", ClientID: "tenon", Scope: "read write", OAuthParams: map[string]string{"audience": "desk"},
	}}
	if withConsent {
		conn.AuthorizeURL = p.URL + "/authorize"
	}
	return conn
}

// connect begins an authorization of the connection c on one server, and completes it on another.
func (p *oauthProvider) connect(begins, completes *rig) {
	begins.t.Helper()
	address, err := begins.connections.BeginAuthorization(begins.t.Context(), "c", oauthRedirect, "tester")
	begins.must(err)
	state, code := p.consent(address)
	_, err = completes.connections.CompleteAuthorization(begins.t.Context(), state, code, "tester")
	begins.must(err)
}

// calling is a graph of one request to the API.
func (p *oauthProvider) calling(settings string) string {
	return document("n: {type: http, settings: {connection: c, url: '"+p.URL+"/api', "+settings+"}}", "in n")
}

func (p *oauthProvider) want(t *testing.T, grants, served string) {
	t.Helper()
	p.change(func() {
		if !slices.Equal(p.grants, strings.Fields(grants)) || !slices.Equal(p.served, strings.Fields(served)) {
			t.Errorf("the provider was asked for %q and served %q, want %q and %q", p.grants, p.served, grants, served)
		}
	})
}
