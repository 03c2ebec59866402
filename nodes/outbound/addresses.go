package outbound

import (
	"net/netip"
	"slices"
)

// forbidden is where a cloud hands the machine's own credentials to whoever asks.
var forbidden = prefixes(
	"169.254.0.0/16", "fe80::/10", // Link-local, where most clouds have it.
	"100.100.100.200/32", "fd00:100::100:200/128", // Alibaba
	"168.63.129.16/32",                         // Azure
	"192.0.0.192/32", "fd00:c1::a9fe:a9fe/128", // Oracle
	"fd00:ec2::/32",         // AWS
	"fd20:ce::254/128",      // Google
	"fd00:a9fe:a9fe::1/128", // Akamai
	"fd00:42::42/128",       // Scaleway
)

// special is what is not routed on the internet, in IPv4 and in IPv6's global range.
var special = prefixes(
	"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "172.16.0.0/12", "192.0.0.0/24", "192.0.2.0/24",
	"192.88.99.0/24", "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3",
	"2001::/23", "2001:db8::/32", "3fff::/20",
)

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	localNAT64 = netip.MustParsePrefix("64:ff9b:1::/48")
	sixToFour  = netip.MustParsePrefix("2002::/16")
	teredo     = netip.MustParsePrefix("2001::/32")
	// retired are the IPv4-compatible and IPv4-translated forms.
	retired = prefixes("::/96", "::ffff:0:0:0/96")
	// gateways pass a packet on to the IPv4 address inside, and so are as public as that is.
	gateways = []netip.Prefix{nat64, sixToFour}
)

func prefixes(texts ...string) (networks []netip.Prefix) {
	for _, text := range texts {
		networks = append(networks, netip.MustParsePrefix(text))
	}
	return networks
}

func within(networks []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(networks, func(network netip.Prefix) bool { return network.Contains(address) })
}

func isForbidden(address netip.Addr) bool { return within(forbidden, address) }

func isPublic(address netip.Addr) bool {
	return (address.Is4() || globalIPv6.Contains(address)) && !within(special, address)
}

// embedded lists the IPv4 addresses that an IPv6 one may stand for.
func embedded(address netip.Addr) []netip.Addr {
	b := address.As16()
	at := func(i, j, k, l int) netip.Addr { return netip.AddrFrom4([4]byte{b[i], b[j], b[k], b[l]}) }
	switch {
	case nat64.Contains(address), within(retired, address):
		return []netip.Addr{at(12, 13, 14, 15)}
	case localNAT64.Contains(address): // The site chooses the length of its prefix: 48, 56, 64 or 96 bits (RFC 6052).
		return []netip.Addr{at(6, 7, 9, 10), at(7, 9, 10, 11), at(9, 10, 11, 12), at(12, 13, 14, 15)}
	case sixToFour.Contains(address):
		return []netip.Addr{at(2, 3, 4, 5)}
	case teredo.Contains(address):
		return []netip.Addr{at(4, 5, 6, 7), netip.AddrFrom4([4]byte{^b[12], ^b[13], ^b[14], ^b[15]})}
	}
	return nil
}
