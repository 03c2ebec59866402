package web

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
)

func TestTheSenderIsTheLastHopThatIsNoProxy(t *testing.T) {
	p := proxies{trusted: []netip.Prefix{netip.MustParsePrefix("198.51.100.0/24")}}
	for hops, want := range map[string]string{
		"":                                     "198.51.100.1",
		"192.0.2.7":                            "192.0.2.7",
		"203.0.113.9, 192.0.2.7, 198.51.100.2": "192.0.2.7",
		"198.51.100.3,192.0.2.7:5000":          "192.0.2.7",
		"192.0.2.7, unknown":                   "198.51.100.1",
		"::ffff:192.0.2.7":                     "192.0.2.7",
		"[2001:db8:0:1:2::7]:443":              "2001:db8:0:1::/64",
	} {
		r := &http.Request{Header: http.Header{"X-Forwarded-For": {hops}}}
		if got := (arrival{address: p.sender(netip.MustParseAddr("198.51.100.1"), forwarded(r, "X-Forwarded-For"))}).network(); got != want {
			t.Errorf("%q gives %s, want %s", hops, got, want)
		}
	}
}

func TestForwardedHeadersFromAnyoneElseCountForNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	forged := headers{"X-Forwarded-For": "192.0.2.7", "X-Forwarded-Proto": "https", "X-Forwarded-Host": "other.example"}
	link := s.expect(call{route: "POST /invitations", header: forged, body: `{"email":"a@example.com","role":"viewer"}`, status: 201})
	s.expect(call{route: "GET /audit", status: 200, want: fields{"entries.0.address": `"127.0.0.1"`}})
	if !strings.HasPrefix(link.text("url"), s.url+"/") || !strings.Contains(s.log.String(), "--trusted-proxy") {
		t.Errorf("the link is %s, and the log %s", link.text("url"), s.log)
	}
	s.with(func(c *Config) { c.PublicURL = "https://tenon.example/" })
	link = s.expect(call{route: "POST /invitations", body: `{"email":"a@example.com","role":"viewer"}`, status: 201})
	if !strings.HasPrefix(link.text("url"), "https://tenon.example/join#") {
		t.Errorf("with a public URL, the link is %s", link.text("url"))
	}
}

func TestBehindATLSProxy(t *testing.T) {
	t.Parallel()
	s := newSite(t, sendAnswer).with(trustLoopback)
	path, _ := s.waitingRun()
	target, err := url.Parse(s.url)
	must(t, err)
	// It does not pass Host on, as nginx by default does not.
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.SetXForwarded()
	}})
	defer proxy.Close()
	client := proxy.Client()
	client.Jar, err = cookiejar.New(nil)
	must(t, err)
	post := func(path, origin, body string, status int) answer {
		t.Helper()
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, proxy.URL+prefix+path, strings.NewReader(body))
		must(t, err)
		if origin != "" {
			req.Header.Set("Origin", origin)
		}
		res, err := client.Do(req)
		must(t, err)
		defer func() { _ = res.Body.Close() }()
		text, err := io.ReadAll(res.Body)
		must(t, err)
		return call{route: path, status: status}.check(t, answer{res.StatusCode, res.Header, string(text)})
	}

	if cookie := cookieOf(t, post("/setup", "", setupBody(s.setupToken(), "admin@example.com", password), 200)); !cookie.Secure {
		t.Errorf("the cookie is %s", cookie)
	}
	const invitation = `{"email":"a@example.com","role":"viewer"}`
	if link := post("/invitations", proxy.URL, invitation, 201).text("url"); !strings.HasPrefix(link, proxy.URL+"/join#") {
		t.Errorf("the link is %s", link)
	}
	post("/invitations", "https://other.example", invitation, 403)

	dialer := websocket.Dialer{TLSClientConfig: client.Transport.(*http.Transport).TLSClientConfig, Jar: client.Jar}
	for origin, want := range map[string]int{proxy.URL: 101, "https://other.example": 403, s.url: 403} {
		conn, res, err := dialer.DialContext(t.Context(), "wss"+strings.TrimPrefix(proxy.URL, "https")+prefix+path+"/watch", http.Header{"Origin": {origin}})
		if res == nil || res.StatusCode != want {
			t.Fatalf("a socket from %s gets %v: %v", origin, res, err)
		}
		must(t, res.Body.Close())
		if err == nil {
			socket{t, conn}.next()
			must(t, conn.Close())
		}
	}
}
