package outbound

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"tenon/nodes"
)

// Only the tests that have a server of their own may dial. The rest ask the rule, and resolve nothing.

func refused(t *testing.T, err error) bool {
	t.Helper()
	failure, ok := errors.AsType[*nodes.Failure](err)
	if err != nil && (!ok || !failure.Refused || failure.Transient || failure.Cause.Code != CodeRefused) {
		t.Errorf("%v is not a lasting refusal", err)
	}
	return ok
}

func TestTheRule(t *testing.T) {
	everything := FromData(prefixes("0.0.0.0/0", "::/0"))
	for class, addresses := range map[string]string{
		"public": `1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 169.253.255.255 169.255.0.0
			223.255.255.255 2606:4700::1111 ::ffff:1.1.1.1 64:ff9b::101:101 2002:101:101::1`,
		"private": `127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 172.16.0.1 172.31.255.255 192.168.1.1 192.0.0.8 198.19.0.1
			203.0.113.1 224.0.0.1 255.255.255.255 :: ::1 ::1%lo fc00::1 fd12::1 fec0::1 ff02::1 2001:db8::1 2001::1 100::1
			::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 ::1.1.1.1 64:ff9b::7f00:1 64:ff9b::a00:1 64:ff9b:1::101:101 2002:7f00:1::1 2002:c0a8:101::`,
		"never": `169.254.169.254 169.254.0.1 169.254.170.2 fe80::1 fe80::1%eth0 febf::1 100.100.100.200 168.63.129.16 192.0.0.192
			fd00:ec2::254 fd00:ec2::254%eth0 fd00:ec2::23 fd20:ce::254 fd00:c1::a9fe:a9fe fd00:a9fe:a9fe::1 fd00:42::42
			::ffff:169.254.169.254 ::169.254.169.254 ::ffff:0:a9fe:a9fe 64:ff9b::a9fe:a9fe 64:ff9b::a83f:8110 64:ff9b:1::a9fe:a9fe
			64:ff9b:1:a9fe:a9:fe00:: 64:ff9b:1:0:a9:fea9:fe00:0 2002:a9fe:a9fe::1 2002:6464:64c8:: 2001:0:101:101::5601:5601`,
	} {
		for text := range strings.FieldsSeq(addresses) {
			address := netip.MustParseAddr(text)
			socket := netip.AddrPortFrom(address, 80).String()
			got := [...]bool{refused(t, Typed().checkSocket("tcp", socket)), refused(t, everything.Check(address)), refused(t, FromData(nil).checkSocket("tcp", socket))}
			if want := [...]bool{class == "never", class == "never", class != "public"}; got != want {
				t.Errorf("%s is %s, but refused as typed, as allowed and from data: %v", text, class, got)
			}
		}
	}
	if refused(t, Typed().checkSocket("unix", "/a")) || !refused(t, everything.checkSocket("unix", "/a")) || !refused(t, Typed().Check(netip.Addr{})) {
		t.Error("a socket is for a typed host alone, and no address is for nobody")
	}
}

func TestAnAllowedNetwork(t *testing.T) {
	for _, c := range []struct{ network, in, out string }{
		{"10.1.2.3/16", "10.1.0.1", "10.2.0.1"},
		{"10.1.0.0/16", "::ffff:10.1.0.1", "::1"},
		{"10.1.0.0/16", "64:ff9b::a01:1", "64:ff9b::a02:1"},
		{"::ffff:10.1.0.0/112", "10.1.0.1", "10.2.0.1"},
		{"127.0.0.1", "127.0.0.1", "127.0.0.2"},
		{"fd00::/8", "fd12::1", "fd00:ec2::254"},
		{"100.64.0.0/10", "100.100.100.199", "100.100.100.200"},
	} {
		network, err := ParseNetwork(c.network)
		reach := FromData([]netip.Prefix{network})
		if err != nil || refused(t, reach.Check(netip.MustParseAddr(c.in))) || !refused(t, reach.Check(netip.MustParseAddr(c.out))) {
			t.Errorf("%v: %v", c, err)
		}
	}
	for _, text := range []string{"", "intranet", "10.0.0.0/33", "169.254.169.254", "169.254.0.0/16", "fe80::/64"} {
		if _, err := ParseNetwork(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

func TestTheHostsThatAProxyIsAskedFor(t *testing.T) {
	lookups := 0
	lookup := func(_ context.Context, _, host string) (found []netip.Addr, _ error) {
		lookups++
		for text := range strings.FieldsSeq(map[string]string{"public.test": "1.1.1.1", "mixed.test": "1.1.1.1 10.0.0.1", "cloud.test": "169.254.169.254"}[host]) {
			found = append(found, netip.MustParseAddr(text))
		}
		return found, nil
	}
	checkers := [...]*targets{newTargets(Typed()), newTargets(FromData(prefixes("0.0.0.0/0"))), newTargets(FromData(nil))}
	never, private := [3]bool{true, true, true}, [3]bool{false, false, true}
	for host, want := range map[string][3]bool{
		"public.test": {}, "1.1.1.1": {}, "mixed.test": private, "unknown.test": private, "10.0.0.1": private, "10.0.0.1.": private,
		"cloud.test": never, "169.254.169.254": never, "１６９。254.169.254": never, "2852039166": never, "0xA9.254.0xa9fe": never, "Metadata.Google.Internal.": never,
	} {
		for i, checker := range checkers {
			if checker.lookup = lookup; refused(t, checker.check(t.Context(), host)) != want[i] {
				t.Errorf("%s, by checker %d: want refused %v", host, i, want[i])
			}
		}
	}
	before := lookups
	if _, _ = checkers[0].check(t.Context(), "public.test"), checkers[2].check(t.Context(), "public.test"); lookups != before+1 {
		t.Errorf("%d more lookups, want one for the host from data alone", lookups-before)
	}
}

func TestAProxyMayBePrivateAndWhatItIsAskedForMayNot(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RequestURI) }))
	defer proxy.Close()
	target := httptest.NewServer(http.NotFoundHandler())
	defer target.Close()
	ask := func(reach Reach) (string, error) {
		transport := Fresh(reach, reach.Dial)
		transport.proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxy.URL) }
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, target.URL+"/a%2Fb?c=1", nil)
		request.Host = "another.test"
		response, err := transport.RoundTrip(request)
		if err != nil {
			return "", err
		}
		defer func() { _ = response.Body.Close() }()
		asked, err := io.ReadAll(response.Body)
		return string(asked), err
	}
	if asked, err := ask(Typed()); asked != target.URL+"/a%2Fb?c=1" {
		t.Errorf("the proxy was asked for %q: %v", asked, err)
	}
	if asked, err := ask(FromData(nil)); !refused(t, err) {
		t.Errorf("the proxy was asked for %q", asked)
	}
}
