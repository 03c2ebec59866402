package main

import (
	"net/netip"
	"strings"

	"tenon/nodes/outbound"
)

// connectionsFlag is shared by the commands that reach the outside.
type connectionsFlag struct {
	Connections  string    `env:"TENON_CONNECTIONS" placeholder:"FILE" help:"A YAML file of connections."`
	AllowNetwork []network `env:"TENON_ALLOW_NETWORK" placeholder:"CIDR" help:"Private networks that a host from data, a model or a redirect may be in."`
}

func (f connectionsFlag) allowed() (networks []netip.Prefix) {
	for _, n := range f.AllowNetwork {
		networks = append(networks, n.prefix)
	}
	return networks
}

type network struct{ prefix netip.Prefix }

// UnmarshalText reads one value of --allow-network.
func (n *network) UnmarshalText(text []byte) (err error) {
	n.prefix, err = outbound.ParseNetwork(strings.TrimSpace(string(text)))
	return err
}
