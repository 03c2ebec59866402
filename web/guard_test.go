package web

import "testing"

func TestAdminKeyHoldsOnlyWhileSet(t *testing.T) {
	s := newSite(t).with(func(c *Config) { c.AdminKey = "" })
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
