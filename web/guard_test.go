package web

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
)

func TestNoRouteIsOpen(t *testing.T) {
	s := newSite(t)
	s.server.router.GET("/added-later", func(c *gin.Context) { c.Status(http.StatusOK) })
	for name, credentials := range map[string]headers{
		"nothing":      anonymous,
		"empty key":    {"Authorization": "Bearer"},
		"wrong key":    {"Authorization": "Bearer " + adminKey + "x"},
		"other scheme": {"Authorization": "Basic " + adminKey},
		"wrong cookie": {"Authorization": "", "Cookie": sessionCookie + "=" + adminKey},
	} {
		var open []string
		for _, route := range s.server.router.Routes() {
			c := call{route: route.Method + " /" + regexp.MustCompile(`:\w+`).ReplaceAllString(route.Path, "1"), header: credentials}
			a := s.send(t.Context(), c)
			if a.status != http.StatusUnauthorized {
				open = append(open, route.Method+" "+route.Path)
			} else if a.header.Get("WWW-Authenticate") != "Bearer" || (a.header.Get("Content-Type") == problemType) == strings.HasPrefix(route.Path, chatPrefix+"/") {
				t.Errorf("%s: %s answers with the headers %v", name, c.route, a.header)
			}
		}
		slices.Sort(open)
		want := []string{
			"DELETE /api/v1/session", "GET /api/v1/openapi.json", "GET /api/v1/session", "GET /healthz",
			"HEAD /api/v1/openapi.json", "HEAD /healthz", "POST /api/v1/session", "POST /api/v1/setup", "POST /hooks/:token",
		}
		if !slices.Equal(open, want) {
			t.Errorf("with %s, the open routes are %q, want %q", name, open, want)
		}
	}
}

func TestAdminKeyHoldsOnlyWhileSet(t *testing.T) {
	s := newSite(t)
	s.config.AdminKey = ""
	var err error
	s.server, err = New(t.Context(), s.config)
	must(t, err)
	s.table([]call{
		{name: "the old key", route: "GET /graphs", status: 401, code: "unauthorized"},
		{name: "an empty key", route: "GET /graphs", header: headers{"Authorization": "Bearer "}, status: 401, code: "unauthorized"},
	})
}

func TestACookieWorksOnlyFromTheCanvas(t *testing.T) {
	s := newSite(t)
	cookie := s.setUp()["Cookie"]
	from := func(name, value string) headers { return headers{"Authorization": "", "Cookie": cookie, name: value} }
	const key = `{"name":"ci"}`
	s.table([]call{
		{name: "another site", route: "POST /keys", body: key, header: from("Sec-Fetch-Site", "cross-site"), status: 403, code: "cross_origin"},
		{name: "another port", route: "POST /keys", body: key, header: from("Sec-Fetch-Site", "same-site"), status: 403, code: "cross_origin"},
		{name: "an older browser", route: "POST /keys", body: key, header: from("Origin", "https://other.example"), status: 403, code: "cross_origin"},
		{name: "signing in", route: "POST /session", body: signIn, header: from("Sec-Fetch-Site", "cross-site"), status: 403, code: "cross_origin"},
		{name: "nothing was made", route: "GET /keys", status: 200, want: fields{"keys": "[]"}},
		{name: "the canvas", route: "POST /keys", body: key, header: from("Origin", s.url), status: 201},
		{name: "a key, from anywhere", route: "POST /keys", body: key, header: headers{"Sec-Fetch-Site": "cross-site"}, status: 201},
	})
}
