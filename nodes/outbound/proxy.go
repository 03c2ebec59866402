package outbound

import (
	"context"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/net/idna"
)

const (
	// A network that has a proxy may resolve no outside name, and be slow to say so.
	lookupTimeout = 2 * time.Second
	recheckTyped  = time.Minute
)

// numericHost is what a proxy may read as an IPv4 address, such as 0x7f.1, and Go does not.
var numericHost = regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)$`)

// metadataNames may resolve at the proxy alone.
var metadataNames = []string{"metadata", "metadata.goog", "metadata.google.internal", "instance-data", "instance-data.ec2.internal"}

// targets checks the hosts that a proxy is asked for. The proxy dials them, so they can only be looked up beforehand.
type targets struct {
	reach  Reach
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	// passed has when each typed name was last found in reach, so that a model call waits for no lookup.
	passed *lru.Cache[string, time.Time]
}

func newTargets(reach Reach) *targets {
	passed, _ := lru.New[string, time.Time](256) // It fails only for a size below 1.
	return &targets{reach: reach, lookup: net.DefaultResolver.LookupNetIP, passed: passed}
}

func (t *targets) check(ctx context.Context, host string) error {
	if ascii, err := idna.Lookup.ToASCII(host); err == nil { // This is the name that Go sends.
		host = ascii
	}
	name := strings.TrimSuffix(strings.ToLower(host), ".")
	if address, err := netip.ParseAddr(name); err == nil {
		return t.reach.Check(address)
	}
	switch at, known := t.passed.Get(name); {
	case known && time.Since(at) < recheckTyped:
		return nil
	case numericHost.MatchString(name):
		return refuse("%.100q is neither a name nor an IP address in its usual form", host)
	case slices.Contains(metadataNames, name):
		return refuse("%s is a metadata service, which Tenon never reaches", name)
	}
	limited, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addresses, _ := t.lookup(limited, "ip", host)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, address := range addresses {
		if err := t.reach.Check(address); err != nil {
			return err
		}
	}
	if t.reach.typed {
		t.passed.Add(name, time.Now())
	} else if len(addresses) == 0 && !slices.ContainsFunc(t.reach.allowed, func(p netip.Prefix) bool { return p.Bits() == 0 }) {
		return refuse("%.100q came from data and does not resolve here, so where the proxy would take it is unknown; "+
			"to leave that to the proxy, start Tenon with --allow-network 0.0.0.0/0", host)
	}
	return nil
}
