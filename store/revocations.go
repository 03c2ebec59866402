package store

import (
	"context"
	"sync"
)

const revocationNotice = "revocation"

// revocations tells those who hold a request open that someone may have lost access.
type revocations struct {
	mu   sync.Mutex
	next context.Context
	ring context.CancelFunc
}

// NextRevocation returns a context that ends when a session, a key, a role or a person is next taken
// away, by any process. Another process's notice may be lost, so whoever relies on it must also poll.
func (s *Store) NextRevocation() context.Context {
	r := &s.revocations
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.next == nil {
		r.next, r.ring = context.WithCancel(context.Background())
	}
	return r.next
}

func (r *revocations) announce() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.next != nil {
		r.ring()
		r.next = nil
	}
}

// changeAccess makes a change that may take someone's access away.
func (s *Store) changeAccess(ctx context.Context, change func(*tx) error) error {
	err := s.writeAccounts(ctx, change)
	if err == nil {
		s.revocations.announce()
		s.Tell(Notice{Kind: revocationNotice})
	}
	return err
}

func (s *Store) writeAccounts(ctx context.Context, change func(*tx) error) error {
	return s.write(ctx, func(t *tx) error {
		if err := t.lock(accountsLock); err != nil {
			return err
		}
		return change(t)
	})
}
