package main

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
)

// guardFlags say what a server believes of its callers, and how much it takes from one.
type guardFlags struct {
	TrustedProxy []proxyNetwork `env:"TENON_TRUSTED_PROXY" placeholder:"ADDRESS" help:"An IP address or a CIDR range whose X-Forwarded-For, -Proto and -Host are believed."`
	RateLimit    rateLimit      `env:"TENON_RATE_LIMIT" default:"20000" help:"The most requests a second from one key, person or webhook."`
}

func (f guardFlags) proxies() (networks []netip.Prefix) {
	for _, each := range f.TrustedProxy {
		networks = append(networks, each.network)
	}
	return networks
}

type proxyNetwork struct{ network netip.Prefix }

// UnmarshalText takes a single address as a range of one.
func (p *proxyNetwork) UnmarshalText(text []byte) (err error) {
	if address, err := netip.ParseAddr(string(text)); err == nil {
		p.network = netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())
		return nil
	}
	if p.network, err = netip.ParsePrefix(string(text)); err != nil {
		return fmt.Errorf("%q is neither an IP address nor a range such as 10.0.0.0/8", text)
	}
	return nil
}

type rateLimit int

// UnmarshalText refuses 0, which a reader could take for no limit or for no requests.
func (r *rateLimit) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(string(text), 10, 32)
	if *r = rateLimit(n); err != nil || n < 1 || n > 100_000_000 {
		return errors.New("it must be a number from 1 to 100000000")
	}
	return nil
}
