package web

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/gin-gonic/gin"
)

// proxies are those whose X-Forwarded-For, -Proto and -Host are believed.
type proxies struct {
	trusted []netip.Prefix
	warning sync.Once
}

func (p *proxies) has(address netip.Addr) bool {
	return slices.ContainsFunc(p.trusted, func(network netip.Prefix) bool { return network.Contains(address) })
}

// arrival is how a request came, as its sender saw it.
type arrival struct {
	address netip.Addr
	// site is the scheme and host that were asked for.
	site string
	// secure says that a cookie should be kept from plain HTTP.
	secure bool
}

// network is the address, or for IPv6 its /64, all of which one machine may have.
func (a arrival) network() string {
	if network, err := a.address.Prefix(64); err == nil {
		return network.String()
	}
	return a.address.String()
}

// believeProxy makes a request that a trusted proxy passed on look as its sender sent it. The checks of
// origins then see the right host. From anyone else, the forwarded headers count for nothing.
func (s *Server) believeProxy(c *gin.Context) {
	r, p := c.Request, s.gate.proxies
	if r.Header["X-Forwarded-For"] == nil && r.Header["X-Forwarded-Proto"] == nil && r.Header["X-Forwarded-Host"] == nil {
		return
	}
	peer := parseAddress(r.RemoteAddr)
	if !p.has(peer) {
		p.warning.Do(func() {
			s.log.WarnContext(r.Context(), "forwarded headers are ignored: if this is your proxy, name it with --trusted-proxy", "address", peer)
		})
		r.Header.Del("X-Forwarded-Proto")
		return
	}
	r.RemoteAddr = netip.AddrPortFrom(p.sender(peer, forwarded(r, "X-Forwarded-For")), 0).String()
	if hosts := forwarded(r, "X-Forwarded-Host"); len(hosts) > 0 {
		r.Host = hosts[len(hosts)-1]
	}
}

// sender walks back through the proxies to the first hop that is none. What stands before that, the sender wrote.
func (p *proxies) sender(peer netip.Addr, hops []string) netip.Addr {
	for _, hop := range slices.Backward(hops) {
		address := parseAddress(hop)
		if !p.has(peer) || !address.IsValid() {
			break
		}
		peer = address
	}
	return peer
}

func forwarded(r *http.Request, header string) []string {
	return strings.FieldsFunc(strings.Join(r.Header.Values(header), ","), func(c rune) bool { return c == ',' || c == ' ' || c == '\t' })
}

// parseAddress takes an address with or without a port.
func parseAddress(text string) netip.Addr {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap().WithZone("")
	}
	address, _ := netip.ParseAddr(text)
	return address.Unmap().WithZone("")
}

// arrivalOf reads a request that believeProxy has seen.
func arrivalOf(r *http.Request) arrival {
	scheme := "http://"
	if r.TLS != nil || slices.Contains(forwarded(r, "X-Forwarded-Proto"), "https") {
		scheme = "https://"
	}
	// A page's own word is enough for its cookie, so that one behind a proxy which nobody named is still kept safe.
	secure := scheme == "https://" || strings.HasPrefix(r.Header.Get("Origin"), "https://")
	return arrival{address: parseAddress(r.RemoteAddr), site: scheme + r.Host, secure: secure}
}
