package runtime

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

const (
	// tokenLease outlasts tokenTimeout, so that only a renewer that has died or frozen loses it.
	tokenLease = 25 * time.Second
	tokenPoll  = 50 * time.Millisecond
	// recentTokens is how many are remembered for masking.
	recentTokens = 16
)

// A keeper is the nodes.TokenSource of one revision of a connection. The store has the tokens, and
// a lease there lets one process at a time renew them: a refresh token may be good for one use only.
type keeper struct {
	store *store.Store
	oauthClient
	basis, consent string
	// turn lets one caller of this process wait for the lease. It guards unsaved.
	turn chan struct{}
	// unsaved stores tokens that came while the database was away.
	unsaved func() error

	mu sync.Mutex
	// last is what the store last had, and rejected the last access token that a receiver refused.
	last     held
	rejected string
	recent   []string
}

// held is a row of tokens, decoded.
type held struct {
	row store.Token
	issued
}

// Token implements nodes.TokenSource.
func (k *keeper) Token(ctx context.Context) (string, error) {
	if now, err := k.read(ctx); err != nil || now.usable() {
		return now.Access, k.failure(err)
	}
	select {
	case k.turn <- struct{}{}:
		defer func() { <-k.turn }()
	case <-ctx.Done():
		return "", k.failure(errRenewing)
	}
	for {
		token, err := k.renew(ctx)
		if ctx.Err() != nil && err == nil {
			err = errRenewing
		}
		if !errors.Is(err, store.ErrConflict) {
			return token, k.failure(err)
		}
		select {
		case <-time.After(tokenPoll):
		case <-ctx.Done():
			return "", k.failure(errRenewing)
		}
	}
}

var errRenewing = errors.New("the time ran out while it was being renewed")

// usable reports whether to send the access token. One that nothing can replace is worth trying after a 401.
func (h held) usable() bool {
	if h.row.Consent != "" && h.Refresh == "" {
		return h.Expiry.IsZero() || time.Now().Before(h.Expiry)
	}
	return h.row.State == store.TokenGood && (h.Expiry.IsZero() || time.Now().Before(h.RenewAt))
}

// lapsed reports whether only a person can bring new tokens.
func (h held) lapsed() bool {
	return h.row.State == store.TokenLapsed || h.row.Consent != "" && h.Refresh == "" && !h.usable()
}

// read asks the store each time, since a renewal elsewhere may have voided the last token. In an outage, that one serves.
func (k *keeper) read(ctx context.Context) (held, error) {
	row, err := k.store.Token(ctx, k.name, k.basis)
	now := held{row: row}
	if err == nil && row.Data != nil {
		err = json.Unmarshal(row.Data, &now.issued)
	}
	if err == nil && row.Consent != k.consent {
		return held{}, noToken(false, "not_connected", "connection %q was disconnected, or connected anew, after this request was prepared", k.name)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if errors.Is(err, store.ErrUnavailable) && k.last.usable() && k.last.Access != k.rejected {
		return k.last, nil
	}
	if err == nil {
		k.last = now
		k.remember(now.issued)
	}
	return now, err
}

// renew is store.ErrConflict while another process is at it.
func (k *keeper) renew(ctx context.Context) (string, error) {
	if k.unsaved != nil {
		if err := k.unsaved(); err != nil {
			return "", err
		}
		k.unsaved = nil
	}
	old, err := k.read(ctx)
	switch {
	case err != nil:
		return "", err
	case old.lapsed():
		return "", noToken(false, "not_connected", "the authorization of connection %q has ended: %s", k.name, connectAgain)
	case old.usable():
		return old.Access, nil
	}
	// From here on nothing may be cut short: the answer can hold the only refresh token that still works.
	ctx, holder := context.WithoutCancel(ctx), rand.Text()
	if err := k.store.LeaseToken(ctx, old.row, holder, tokenLease); err != nil {
		return "", err
	}
	fresh, failure := k.fetch(old.Refresh)
	if failure != nil {
		// If these are not stored, the lease runs out and the provider is asked again.
		if failure.Cause.Code == "not_connected" {
			_ = k.store.MarkToken(ctx, old.row, store.TokenLapsed)
		}
		_ = k.store.ReleaseToken(ctx, old.row, holder)
		return "", failure
	}
	k.mu.Lock()
	k.remember(fresh)
	k.mu.Unlock()
	save := func() error { return k.store.RenewToken(ctx, old.row, graph.JSON(fresh)) }
	for since := time.Now(); ; time.Sleep(tokenPoll) {
		if err = save(); !errors.Is(err, store.ErrUnavailable) || time.Since(since) > tokenLease {
			break
		}
	}
	if err != nil {
		k.unsaved = save
	}
	return fresh.Access, nil
}

// failure makes any error one that says that nothing was sent.
func (k *keeper) failure(err error) error {
	if _, classed := errors.AsType[*nodes.Failure](err); classed || err == nil {
		return err
	}
	if !errors.Is(err, errRenewing) {
		err = errors.New("the database could not be asked for it")
	}
	return noToken(true, "no_token", "connection %q has no token: %v", k.name, err)
}

// Reject implements nodes.TokenSource. A token that has been replaced already changes nothing.
func (k *keeper) Reject(token string) {
	ctx := context.Background()
	k.mu.Lock()
	k.rejected = token
	k.mu.Unlock()
	if now, err := k.read(ctx); err == nil && now.Access == token {
		_ = k.store.MarkToken(ctx, now.row, store.TokenRejected) // Or else the next 401 does.
	}
}

// Recent implements nodes.TokenSource.
func (k *keeper) Recent() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Clone(k.recent)
}

func (k *keeper) remember(tokens issued) {
	for _, token := range []string{tokens.Access, tokens.Refresh} {
		if token != "" && !slices.Contains(k.recent, token) {
			k.recent = append(k.recent[max(len(k.recent)+1-recentTokens, 0):], token)
		}
	}
}
