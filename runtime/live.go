package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"tenon/nodes"
	"tenon/nodes/model"
	"tenon/nodes/outbound"
)

const (
	// maxParallel is how many calls of one response run at once.
	maxParallel  = 16
	maxRedirects = 10
)

type live struct {
	connections   *Connections
	models, reads *http.Client
	writes        http.RoundTripper
}

// Live returns the real outside. A host that comes from data may be public, or in one of the allowed networks.
func Live(connections *Connections, allowed ...netip.Prefix) nodes.World {
	typed, fromData := outbound.Typed(), outbound.FromData(allowed)
	pooled := outbound.Pooled(typed, typed.Dial)
	return &live{
		connections: connections,
		models:      &http.Client{Transport: toModels{pooled}},
		reads:       &http.Client{Transport: byHost{pooled, outbound.Pooled(fromData, fromData.Dial)}, CheckRedirect: follow},
		writes:      byHost{outbound.Fresh(typed, typed.Dial), outbound.Fresh(fromData, fromData.Dial)},
	}
}

// World returns the outside that the engine's runs reach.
func (e *Engine) World() nodes.World { return e.world }

// byHost chooses a transport for each request, a redirected one too, by who chose its host.
type byHost struct{ typed, fromData http.RoundTripper }

func (b byHost) RoundTrip(request *http.Request) (*http.Response, error) {
	if nodes.HostIsTyped(request) {
		return b.typed.RoundTrip(request)
	}
	return b.fromData.RoundTrip(request)
}

// toModels tells a model client that a refused address is no passing fault.
type toModels struct{ http.RoundTripper }

func (m toModels) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := m.RoundTripper.RoundTrip(request)
	if refused, ok := errors.AsType[*nodes.Failure](err); ok {
		return nil, &model.Error{Kind: model.Rejected, Message: refused.Error()}
	}
	return response, err
}

// follow lets a read be redirected. Once it has left the first origin, it has none of the
// headers that were meant for that, even if it is sent back there.
func follow(next *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	if via[0].Header.Get("Referer") == "" {
		next.Header.Del("Referer") // The last address may hold a secret.
	}
	if !slices.ContainsFunc(via, func(r *http.Request) bool { return nodes.Origin(r.URL) != nodes.Origin(next.URL) }) {
		return nil
	}
	for name := range next.Header {
		if name != "User-Agent" && name != "Accept" && name != "Content-Type" {
			next.Header.Del(name)
		}
	}
	return nodes.CheckLeaving(next)
}

func (*live) Now() time.Time { return time.Now() }

// Sleep adds up to a tenth, so that runs which failed together do not all try again together.
func (*live) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d + rand.N(max(d/10, 1))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (*live) Go(task func()) { go task() }

func (*live) Parallel(tasks []func()) {
	if len(tasks) == 1 {
		tasks[0]()
		return
	}
	var group errgroup.Group
	group.SetLimit(maxParallel)
	for _, task := range tasks {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%v\n%s", cause, debug.Stack())
				}
			}()
			task()
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		panic(err) // Here it is its node's failure. In the task's goroutine it would end the process.
	}
}

func (w *live) Connection(ctx context.Context, name string, purpose nodes.Purpose) (nodes.Connection, error) {
	return w.connections.Get(ctx, name, purpose)
}

func (*live) Facts(conn nodes.Connection, name string) model.Facts { return conn.Facts(name) }

func (w *live) Model(ctx context.Context, _ nodes.Site, conn nodes.Connection, req model.Request, onText func(string)) (model.Response, error) {
	masker := conn.Masker()
	endpoint := model.Endpoint{BaseURL: conn.Address(), APIKey: conn.APIKey, HTTP: w.models, Mask: masker.Mask}
	var client model.Client = model.Compatible(endpoint)
	switch conn.Type {
	case "openai":
		client = model.OpenAI(endpoint)
	case "anthropic":
		client = model.Anthropic(endpoint)
	}
	return generateMasked(ctx, client, masker, req, onText)
}

func (w *live) HTTP(at nodes.Site, req *http.Request) (*http.Response, error) {
	var connected atomic.Bool
	req = req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}))
	send := w.reads.Do
	if at.Act == nodes.ActWrite {
		send = w.writes.RoundTrip // A bare round trip follows no redirect.
	}
	response, err := send(req)
	if err != nil && !connected.Load() {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		return nil, fmt.Errorf("%w: %w", nodes.ErrNotSent, err)
	}
	return response, err
}

func (*live) Errand(ctx context.Context, _ nodes.Site, errand nodes.Errand) (json.RawMessage, error) {
	return errand.Do(ctx, outbound.Typed().Dial)
}
