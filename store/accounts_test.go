package store

import (
	"fmt"
	"strings"
	"testing"
	"time"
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
		equal(t, must(s.HasUsers(t.Context())), false)

		won := winner(t, race(10, func(i int) error {
			return errOf(s.CreateFirstAdmin(t.Context(), token, fmt.Sprint(i, "@example.com"), "hash"))
		}), ErrConflict)
		equal(t, must(s.UserByEmail(t.Context(), fmt.Sprint(won, "@EXAMPLE.com"))).PasswordHash, "hash")
		is(t, errOf(s.UserByEmail(t.Context(), fmt.Sprint((won+1)%10, "@example.com"))), ErrNotFound)
		equal(t, must(s.HasUsers(t.Context())), true)
		equal(t, must(s.NewSetupToken(t.Context())), "")
	})
}

func TestASessionLastsUntilItExpiresOrIsDeleted(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		admin := newAdmin(t, s)
		live := must(s.CreateSession(t.Context(), admin.ID, time.Now().Add(time.Hour)))
		expired := must(s.CreateSession(t.Context(), admin.ID, time.Now().Add(-time.Hour)))

		equal(t, must(s.UserBySession(t.Context(), live)).Email, "admin@example.com")
		for _, token := range []string{expired, "", hashToken(live)} {
			is(t, errOf(s.UserBySession(t.Context(), token)), ErrNotFound)
		}
		is(t, s.DeleteSession(t.Context(), live), nil)
		is(t, errOf(s.UserBySession(t.Context(), live)), ErrNotFound)
	})
}

func TestAnAPIKeyWorksUntilItIsDeleted(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		key, secret, err := s.CreateAPIKey(t.Context(), "deploy", "admin@example.com")
		is(t, err, nil)
		equal(t, strings.HasPrefix(secret, key.Prefix), true)
		equal(t, must(s.APIKeyBySecret(t.Context(), secret)).ID, key.ID)
		equal(t, must(s.APIKeys(t.Context()))[0].Name, "deploy")
		is(t, errOf(s.APIKeyBySecret(t.Context(), key.Prefix)), ErrNotFound)

		is(t, s.DeleteAPIKey(t.Context(), key.ID), nil)
		is(t, errOf(s.APIKeyBySecret(t.Context(), secret)), ErrNotFound)
		is(t, s.DeleteAPIKey(t.Context(), key.ID), ErrNotFound)
	})
}
