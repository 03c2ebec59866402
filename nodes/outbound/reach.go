// Package outbound decides which addresses Tenon may connect to, and has the dialler and the HTTP transports that hold to that.
//
// It knows nothing of graphs or credentials: its caller says who chose the host.
package outbound

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"tenon/nodes"
)

// CodeRefused is the code of every refusal. Each is a *nodes.Failure that is Refused and not Transient.
const CodeRefused = "address_refused"

// Reach is where a host may lead, given who chose it. Its zero value reaches public addresses only.
type Reach struct {
	typed   bool
	allowed []netip.Prefix
}

// Typed is the reach of a host that an author or an operator wrote: any address but a link-local or metadata one.
func Typed() Reach { return Reach{typed: true} }

// FromData is the reach of a host that data, a model or a redirect chose: public addresses, and the allowed networks.
func FromData(allowed []netip.Prefix) Reach { return Reach{allowed: allowed} }

// Check refuses an address that is out of reach.
func (r Reach) Check(address netip.Addr) error {
	address = address.WithZone("").Unmap() // No prefix contains an address that has a zone.
	inner := embedded(address)
	switch {
	case !address.IsValid() || isForbidden(address) || slices.ContainsFunc(inner, isForbidden):
		return refuse("%s is a link-local or metadata address, which Tenon never reaches", address)
	case r.typed || within(r.allowed, address):
		return nil
	case within(gateways, address):
		address = inner[0]
	}
	if isPublic(address) || within(r.allowed, address) {
		return nil
	}
	return refuse("%s is not a public address, and the host came from data, a model or a redirect; "+
		"write the host in the URL or in a connection, or start Tenon with --allow-network", address)
}

func refuse(format string, args ...any) error {
	return &nodes.Failure{Refused: true, Cause: nodes.Errorf(CodeRefused, "the address was refused: "+format, args...)}
}

// Dial is a nodes.Dial. It checks each address that the name resolves to just before connecting to it,
// so a name cannot give one answer to the check and another to the connection.
func (r Reach) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: 30 * time.Second, Control: func(network, address string, _ syscall.RawConn) error {
		return r.checkSocket(network, address)
	}}
	return dialer.DialContext(ctx, network, address)
}

func (r Reach) checkSocket(network, address string) error {
	if network == "unix" && r.typed { // Postgres, in the operator's file.
		return nil
	}
	socket, err := netip.ParseAddrPort(address)
	if err != nil {
		return refuse("%.100q is not an IP address and a port", address)
	}
	return r.Check(socket.Addr())
}

// ParseNetwork reads a network to allow: a CIDR, or one address.
func ParseNetwork(text string) (netip.Prefix, error) {
	network, err := netip.ParsePrefix(text)
	if address, notOne := netip.ParseAddr(text); notOne == nil {
		network, err = address.Prefix(address.BitLen())
	}
	if err != nil {
		return netip.Prefix{}, fmt.Errorf("%.100q is not a network such as 10.0.0.0/8, or an IP address", text)
	}
	if network = network.Masked(); network.Addr().Is4In6() {
		network = netip.PrefixFrom(network.Addr().Unmap(), network.Bits()-96)
	}
	if slices.ContainsFunc(forbidden, func(never netip.Prefix) bool { return never.Overlaps(network) && never.Bits() <= network.Bits() }) {
		return netip.Prefix{}, fmt.Errorf("%s is link-local or a metadata service, which cannot be allowed", text)
	}
	return network, nil
}
