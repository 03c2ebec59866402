package runtime

import (
	"context"
	"net/http/httptrace"
	"sync/atomic"
)

// Phase is how far an attempt had got when it failed.
type Phase string

// The phases, in order. An attempt that made no HTTP request has none.
const (
	PhaseDNS     Phase = "dns"
	PhaseConnect Phase = "connect"
	PhaseTLS     Phase = "tls"
	PhaseWaiting Phase = "waiting"
	PhaseReply   Phase = "reply"
)

// trackPhase watches the HTTP requests that are made with the returned context.
func trackPhase(ctx context.Context) (_ context.Context, reached func() Phase) {
	var phase atomic.Value
	phase.Store(Phase(""))
	// A dial can outlive its need, when a pooled connection frees up first. It must not turn the phase back.
	// A dial for another protocol has no phase, since nothing would tell how far that got afterwards.
	dialling := func(p Phase) {
		if now := phase.Load(); now != Phase("") && now != PhaseWaiting && now != PhaseReply {
			phase.CompareAndSwap(now, p)
		}
	}
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn:              func(string) { phase.Store(PhaseConnect) },
		DNSStart:             func(httptrace.DNSStartInfo) { dialling(PhaseDNS) },
		ConnectStart:         func(string, string) { dialling(PhaseConnect) },
		TLSHandshakeStart:    func() { dialling(PhaseTLS) },
		GotConn:              func(httptrace.GotConnInfo) { phase.Store(PhaseWaiting) },
		GotFirstResponseByte: func() { phase.Store(PhaseReply) },
	}), func() Phase { return phase.Load().(Phase) }
}
