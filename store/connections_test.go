package store

import (
	"strings"
	"testing"
)

func TestConnectionsAreSavedReplacedAndDeleted(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		for _, save := range [][2]string{{"b", "one"}, {"a", "other"}, {"b", "two"}} {
			is(t, s.SaveConnection(t.Context(), save[0], []byte(save[1]), true), nil)
		}
		equal(t, must(s.ConnectionNames(t.Context())), []string{"a", "b"})
		equal(t, string(must(s.Connection(t.Context(), "b"))), "two")

		is(t, s.DeleteConnection(t.Context(), "b"), nil)
		is(t, errOf(s.Connection(t.Context(), "b")), ErrNotFound)
		is(t, s.DeleteConnection(t.Context(), "b"), ErrNotFound)
	})
}

func TestAConnectionOpensOnlyUnderItsOwnName(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		is(t, s.SaveConnection(t.Context(), "a", []byte("secret"), true), nil)
		is(t, s.write(t.Context(), func(t *tx) error { return t.Exec("UPDATE connections SET name = 'b'").Error }), nil)
		is(t, errOf(s.Connection(t.Context(), "b")), ErrWrongKey)
	})
}

func TestAWrongKeyLosesNothing(t *testing.T) {
	right := Options{Dir: t.TempDir(), SecretKey: strings.Repeat("r", 32)}
	s := open(t, right)
	is(t, s.SaveConnection(t.Context(), "a", []byte("secret"), true), nil)
	fingerprint := s.Fingerprint([]byte("x"))
	equal(t, fingerprint == s.Fingerprint([]byte("y")), false)
	is(t, s.Close(), nil)

	for _, wrong := range []string{strings.Repeat("w", 32), ""} {
		s = open(t, Options{Dir: right.Dir, SecretKey: wrong})
		is(t, errOf(s.Connection(t.Context(), "a")), ErrWrongKey)
		equal(t, fingerprint == s.Fingerprint([]byte("x")), false)
		is(t, s.Close(), nil)
	}

	s = open(t, right)
	equal(t, string(must(s.Connection(t.Context(), "a"))), "secret")
	equal(t, s.Fingerprint([]byte("x")), fingerprint)
}

func TestTokensGoOnlyWithASaveThatSucceeds(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		exec := func(statement string) { is(t, s.write(ctx, func(t *tx) error { return t.Exec(statement).Error }), nil) }
		is(t, s.Authorize(ctx, "a", "basis", []byte("tokens")), nil)
		is(t, s.SaveConnection(ctx, "a", nil, true), nil)

		exec("ALTER TABLE connections RENAME TO away")
		equal(t, s.SaveConnection(ctx, "a", nil, false) != nil, true)
		equal(t, string(must(s.Token(ctx, "a", "basis")).Data), "tokens")
		exec("ALTER TABLE away RENAME TO connections")

		is(t, s.SaveConnection(ctx, "a", nil, false), nil)
		equal(t, must(s.Token(ctx, "a", "basis")).State, TokenRejected)
	})
}
