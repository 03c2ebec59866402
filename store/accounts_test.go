package store

import (
	"fmt"
	"testing"
)

func newAdmin(t *testing.T, s *Store) User {
	return must(s.CreateFirstAdmin(t.Context(), must(s.NewSetupToken(t.Context())), " Admin@Example.com", "hash"))
}

func TestTheSetupTokenMakesOneAdmin(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		is(t, errOf(s.CreateFirstAdmin(t.Context(), "", "a@example.com", "hash")), ErrNotFound)
		stale, token := must(s.NewSetupToken(t.Context())), must(s.NewSetupToken(t.Context()))
		if !s.Shared() {
			is(t, errOf(s.CreateFirstAdmin(t.Context(), stale, "a@example.com", "hash")), ErrNotFound)
		}
		equal(t, must(s.HasAdmin(t.Context())), false)

		won := winner(t, race(10, func(i int) error {
			return errOf(s.CreateFirstAdmin(t.Context(), token, fmt.Sprint(i, "@example.com"), "hash"))
		}), ErrConflict)
		equal(t, must(s.UserByEmail(t.Context(), fmt.Sprint(won, "@EXAMPLE.com"))).PasswordHash, "hash")
		is(t, errOf(s.UserByEmail(t.Context(), fmt.Sprint((won+1)%10, "@example.com"))), ErrNotFound)
		equal(t, must(s.HasAdmin(t.Context())), true)
		equal(t, must(s.NewSetupToken(t.Context())), "")
	})
}
