package web

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	password = "a long enough password"
	signIn   = `{"email":"admin@example.com","password":"` + password + `"}`
)

func setupBody(token, email, password string) string {
	return fmt.Sprintf(`{"token":%q,"email":%q,"password":%q}`, token, email, password)
}

func (s *site) setupToken() string {
	s.t.Helper()
	token, err := s.server.SetupToken(s.t.Context())
	must(s.t, err)
	return token
}

// setUp makes the first admin, and returns the headers of that session.
func (s *site) setUp() headers {
	s.t.Helper()
	a := s.expect(call{route: "POST /setup", header: anonymous, body: setupBody(s.setupToken(), "admin@example.com", password), status: 200})
	return s.sessionOf(a)
}

func cookieOf(t *testing.T, a answer) *http.Cookie {
	t.Helper()
	cookie, err := http.ParseSetCookie(a.header.Get("Set-Cookie"))
	must(t, err)
	return cookie
}

// notOnDisk fails the test if a file of the database holds a secret.
func (s *site) notOnDisk(secrets ...string) {
	s.t.Helper()
	files, err := filepath.Glob(filepath.Join(s.dir, "*"))
	if err != nil || len(files) == 0 {
		s.t.Fatalf("no files in %s: %v", s.dir, err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(s.t, err)
		for _, secret := range secrets {
			if bytes.Contains(data, []byte(secret)) {
				s.t.Errorf("%s holds %q", filepath.Base(file), secret)
			}
		}
	}
}

func TestSetup(t *testing.T) {
	s := newSite(t)
	earlier, token := s.setupToken(), s.setupToken()
	setup := func(name, token, email, password string, status int, code, detail string) call {
		return call{name: name, route: "POST /setup", header: anonymous, body: setupBody(token, email, password), status: status, code: code, detail: detail}
	}
	s.table([]call{
		{name: "before", route: "GET /session", header: anonymous, status: 200, want: fields{"needs_setup": "true", "user": ""}},
		setup("no token", "", "a@example.com", password, 403, "invalid_setup_token", ""),
		setup("an earlier start's token", earlier, "a@example.com", password, 403, "invalid_setup_token", ""),
		setup("not an email", token, "admin", password, 422, "invalid_request", "body.email"),
		setup("short password", token, "a@example.com", "short", 422, "invalid_request", "body.password"),
		setup("the token outlived those", token, "a@example.com", password, 200, "", ""),
		setup("and works once", token, "b@example.com", password, 409, "already_set_up", ""),
		{name: "after", route: "GET /session", header: anonymous, status: 200, want: fields{"needs_setup": "false", "user": ""}},
	})
	if again := s.setupToken(); again != "" {
		t.Errorf("with an admin, the token is %q", again)
	}
}

func TestSigningInAndOut(t *testing.T) {
	s := newSite(t)
	first := s.setUp()
	for _, wrong := range []string{strings.Replace(signIn, "long", "wrong", 1), strings.Replace(signIn, "admin@", "nobody@", 1)} {
		s.expect(call{route: "POST /session", header: anonymous, body: wrong, status: 401, code: "invalid_credentials", wantHeader: headers{"Set-Cookie": ""}})
	}
	cookie := cookieOf(t, s.expect(call{route: "POST /session", header: anonymous, body: strings.Replace(signIn, "admin@", "Admin@", 1), status: 200}))
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Secure {
		t.Errorf("over HTTP the cookie is %s", cookie)
	}
	proxied := s.expect(call{route: "POST /session", header: headers{"Authorization": "", "Origin": "https://tenon.example", "Sec-Fetch-Site": "same-origin"}, body: signIn, status: 200})
	if !cookieOf(t, proxied).Secure {
		t.Error("over TLS the cookie is not Secure")
	}

	second := headers{"Authorization": "", "Cookie": sessionCookie + "=" + cookie.Value}
	s.table([]call{
		{name: "who", route: "GET /session", header: second, status: 200, want: fields{"user.email": `"admin@example.com"`}},
		{name: "sign out", route: "DELETE /session", header: second, status: 204},
		{name: "a kept copy of the cookie is void", route: "GET /graphs", header: second, status: 401, code: "unauthorized", detail: "sign in"},
		{name: "the other session goes on", route: "GET /graphs", header: first, status: 200},
	})
	s.notOnDisk(password, cookie.Value)
	admin, err := s.config.Store.UserByEmail(t.Context(), "admin@example.com")
	if err != nil || !strings.HasPrefix(admin.PasswordHash, "$argon2id$v=19$") {
		t.Errorf("the stored hash is %q: %v", admin.PasswordHash, err)
	}
}

func TestAHashKeepsItsOwnCost(t *testing.T) {
	p := newPasswords()
	older := p.derive(password, []byte("sixteen bytes..."), argonCost{memoryKiB: 64, passes: 1, threads: 1})
	if !p.verify(password, older) || p.verify(password+"!", older) || p.verify("", "") {
		t.Errorf("%s is not checked rightly", older)
	}
	if a, b := p.hash(password), p.hash(password); a == b {
		t.Error("two hashes share a salt")
	}
}

func TestKeys(t *testing.T) {
	s := newSite(t)
	made := s.expect(call{route: "POST /keys", header: s.setUp(), body: `{"name":"deploy"}`, status: 201})
	withKey := headers{"Authorization": "bearer " + made.text("key")}
	listed := s.expect(call{route: "GET /keys", header: withKey, status: 200, want: fields{"keys.#.name": `["deploy"]`, "keys.0.created_by": `"admin@example.com"`}})
	if strings.Contains(listed.body, made.text("key")) {
		t.Errorf("the list shows the key: %s", listed.body)
	}
	s.notOnDisk(made.text("key"), adminKey)
	s.table([]call{
		{name: "no name", route: "POST /keys", body: `{"name":""}`, status: 422, code: "invalid_request", detail: "body.name"},
		{name: "who", route: "GET /session", header: withKey, status: 200, want: fields{"key": `"deploy"`, "user": ""}},
		{name: "revoke", route: "DELETE /keys/" + made.text("id"), status: 204},
		{name: "void at once", route: "GET /keys", header: withKey, status: 401, code: "unauthorized", detail: "revoked"},
		{name: "revoke again", route: "DELETE /keys/" + made.text("id"), status: 404, code: "not_found"},
	})
}
