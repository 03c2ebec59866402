package web

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"

	"tenon/store"
	"tenon/web/ui"
)

func TestOpenAPIIsFresh(t *testing.T) {
	committed, err := os.ReadFile("openapi.json")
	must(t, err)
	generated, err := OpenAPI()
	must(t, err)
	if string(generated) != string(committed) {
		t.Error("web/openapi.json is stale: go run ./cmd/tenon openapi > web/openapi.json")
	}
	served := newSite(t).expect(call{route: "GET /openapi.json", header: anonymous, status: 200})
	if served.body != string(generated) {
		t.Error("the served document is not the generated one")
	}
}

func TestEveryErrorIsAProblem(t *testing.T) {
	s := newSite(t)
	s.table([]call{
		{name: "unknown route", route: "GET /grafs", status: 404, code: "not_found", detail: "GET /api/v1/grafs"},
		{name: "unknown API version", route: "GET //api/v2/graphs", status: 404, code: "not_found"},
		{name: "trailing slash", route: "GET /graphs/", status: 404, code: "not_found"},
		{name: "a write outside the API", route: "POST //graphs/a/runs", status: 404, code: "not_found"},
		{name: "wrong method", route: "DELETE /runs", status: 405, code: "method_not_allowed", detail: "takes GET", wantHeader: headers{"Allow": "GET"}},
		{name: "unknown parameter", route: "GET /runs?grpah=a", status: 422, code: "invalid_request", detail: "query.grpah"},
		{name: "bad parameter", route: "GET /runs?status=done", status: 422, code: "invalid_request", detail: "succeeded"},
		{name: "an Accept that cannot be met", route: "GET /runs/x", header: headers{"Accept": "text/html"}, status: 404, code: "not_found"},
		{name: "no body", route: "POST /keys", status: 400, code: "invalid_body", detail: "required"},
		{name: "not JSON", route: "POST /keys", body: "name=ci", status: 400, code: "invalid_body", detail: "not JSON at byte 2"},
		{name: "cut JSON", route: "POST /keys", body: `{"name":`, status: 400, code: "invalid_body", detail: "ends too soon"},
		{name: "two values", route: "POST /keys", body: `{"name":"a"} {}`, status: 400, code: "invalid_body", detail: "more text"},
		{name: "not UTF-8", route: "POST /keys", body: "{\"name\":\"\xe9\"}", status: 400, code: "invalid_body", detail: "UTF-8"},
		{name: "unknown field", route: "POST /keys", body: `{"name":"a","colour":"admin"}`, status: 422, code: "invalid_request", detail: "body.colour"},
		{name: "wrong type", route: "POST /keys", body: `{"name":5}`, status: 422, code: "invalid_request", detail: "body.name: expected string"},
		{name: "too large", route: "POST /keys", body: strings.Repeat(" ", smallBody+1), status: 413, code: "body_too_large", detail: "64 KiB"},
		{name: "no $schema", route: "GET /keys", status: 200, want: fields{"@keys": `["keys"]`, "keys": "[]"}},
	})
}

func TestInternalErrorsAreLoggedNotShown(t *testing.T) {
	s := newSite(t)
	s.server.router.GET(prefix+"/panic", func(*gin.Context) { panic("a private cause") })
	a := s.expect(call{route: "GET /panic", status: 500, code: "internal"})
	if strings.Contains(a.body, "private") || !strings.Contains(s.log.String(), "a private cause") {
		t.Errorf("the answer is %s and the log %s", a.body, s.log)
	}

	closed, err := store.OpenMemory(t.Context())
	must(t, err)
	must(t, closed.Close())
	broken := newSite(t)
	broken.server.store = closed
	a = broken.expect(call{route: "GET /graphs", status: 500, code: "internal"})
	if strings.Contains(a.body, "closed") || !strings.Contains(broken.log.String(), "closed") {
		t.Errorf("the answer is %s and the log %s", a.body, broken.log)
	}
	broken.expect(call{route: "GET /graphs", header: headers{"Authorization": "Bearer other"}, status: 500, code: "internal"})
}

func TestCanvasFiles(t *testing.T) {
	s := newSite(t)
	page, err := fs.ReadFile(ui.Files(), "index.html")
	must(t, err)
	for _, path := range []string{"//", "//setup", "//graphs/desk/runs/1", "//assets", "//apis", "//../go.mod"} {
		a := s.expect(call{route: "GET " + path, header: anonymous, status: 200, wantHeader: headers{"Cache-Control": "no-store", "X-Frame-Options": "DENY"}})
		policy, nonce, _ := strings.Cut(strings.TrimSuffix(a.header.Get("Content-Security-Policy"), "'"), " 'nonce-")
		if nonce == "" || a.body != strings.Replace(string(page), noncePlace, nonce, 1) {
			t.Errorf("%s is not the page with the nonce %q: %.200s", path, nonce, a.body)
		}
		if !strings.Contains(policy, "default-src 'self'") || !strings.Contains(policy, "frame-ancestors 'none'") {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
	scripts, err := fs.Glob(ui.Files(), "assets/*.js")
	if err != nil || len(scripts) == 0 {
		t.Fatalf("the canvas has no script: %v", err)
	}
	s.table([]call{
		{name: "asset", route: "GET //" + scripts[0], header: anonymous, status: 200, wantHeader: headers{
			"Cache-Control": "public, max-age=31536000, immutable", "Content-Type": "text/javascript; charset=utf-8",
		}},
		{name: "asset of an older build", route: "GET //assets/index-gone.js", status: 404, code: "not_found", wantHeader: headers{"Cache-Control": "no-store"}},
		{name: "health", route: "GET //healthz", header: anonymous, status: 200, want: fields{"status": `"ok"`}},
	})
}
