package store

import (
	"database/sql"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"tenon/store/storetest"
)

func invite(t *testing.T, s *Store, link Invitation) string {
	_, token, err := s.Invite(t.Context(), link)
	is(t, err, nil)
	return token
}

func joined(t *testing.T, s *Store, email string, role Role) User {
	return must(s.Join(t.Context(), invite(t, s, Invitation{Email: email, Role: role}), "hash"))
}

func signIn(t *testing.T, s *Store, u User) string {
	return must(s.CreateSession(t.Context(), u, Session{ExpiresAt: time.Now().Add(time.Hour)}))
}

func TestAccounts(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		admin := newAdmin(t, s)
		t.Run("a session lasts until it expires, is deleted or its password goes", func(t *testing.T) { testSessions(t, s) })
		t.Run("a key never outranks its owner", func(t *testing.T) { testKeys(t, s) })
		t.Run("a link works once", func(t *testing.T) { testLinks(t, s) })
		t.Run("tries are counted across callers", func(t *testing.T) { testTries(t, s) })
		t.Run("an entry is stored with its change or not at all", func(t *testing.T) { testAudit(t, s, admin) })
		t.Run("admins who remove each other leave one", func(t *testing.T) { testLastAdmin(t, s, admin) })
	})
}

func testSessions(t *testing.T, s *Store) {
	ctx, u := t.Context(), joined(t, s, "sessions@example.com", Viewer)
	deleted, kept, other := signIn(t, s, u), signIn(t, s, u), signIn(t, s, u)
	expired := must(s.CreateSession(ctx, u, Session{ExpiresAt: time.Now().Add(-time.Hour)}))
	equal(t, len(must(s.Sessions(ctx, u.ID))), 3)
	is(t, s.DeleteSession(ctx, "someone else", SessionID(deleted)), ErrNotFound)
	is(t, s.DeleteSession(ctx, u.ID, SessionID(deleted)), nil)
	is(t, errOf(s.UserBySession(ctx, deleted)), ErrNotFound)
	is(t, errOf(s.UserBySession(ctx, expired)), ErrNotFound)

	is(t, s.SetPassword(ctx, u, "another hash", kept), nil)
	equal(t, must(s.UserBySession(ctx, kept)).Email, u.Email)
	for _, token := range []string{other, "", SessionID(kept)} {
		is(t, errOf(s.UserBySession(ctx, token)), ErrNotFound)
	}
	// These had checked the old password when it was changed.
	is(t, errOf(s.CreateSession(ctx, u, Session{})), ErrNotFound)
	is(t, s.SetPassword(ctx, u, "a third hash", other), ErrConflict)
}

func testKeys(t *testing.T, s *Store) {
	ctx, u := t.Context(), joined(t, s, "keys@example.com", Builder)
	key, secret, err := s.CreateAPIKey(ctx, APIKey{Name: "deploy", Role: Builder, OwnerID: &u.ID, Graphs: []string{"desk"}})
	is(t, err, nil)
	free, freeSecret, err := s.CreateAPIKey(ctx, APIKey{Name: "free", Role: Admin})
	is(t, err, nil)
	equal(t, strings.HasPrefix(secret, key.Prefix), true)
	equal(t, must(s.APIKeyBySecret(ctx, secret)).Graphs, []string{"desk"})
	equal(t, must(s.APIKeyBySecret(ctx, freeSecret)).Graphs == nil, true)
	is(t, errOf(s.APIKeyBySecret(ctx, key.Prefix)), ErrNotFound)
	equal(t, []int{len(must(s.APIKeys(ctx, u.ID))), len(must(s.APIKeys(ctx, "")))}, []int{1, 2})

	for _, roles := range [][2]Role{{Admin, Builder}, {Viewer, Viewer}} {
		must(s.SetRole(ctx, u.ID, roles[0]))
		equal(t, must(s.APIKeyBySecret(ctx, secret)).Effective(), roles[1])
	}
	is(t, s.GrantFile(ctx, key.ID, "digest"), nil)
	equal(t, []bool{must(s.FileGranted(ctx, key.ID, "digest")), must(s.FileGranted(ctx, free.ID, "digest"))}, []bool{true, false})

	is(t, s.DeleteAPIKey(ctx, u.ID, free.ID), ErrNotFound)
	is(t, s.DeleteAPIKey(ctx, "", free.ID), nil)
	is(t, s.DeleteUser(ctx, u.ID), nil)
	equal(t, len(must(s.APIKeys(ctx, ""))), 0)
}

func testLinks(t *testing.T, s *Store) {
	ctx, link := t.Context(), Invitation{Email: "Links@example.com", Role: Admin}
	replaced, token := invite(t, s, link), invite(t, s, link)
	is(t, errOf(s.Join(ctx, replaced, "hash")), ErrNotFound)
	winner(t, race(8, func(int) error { return errOf(s.Join(ctx, token, "hash")) }), ErrNotFound)
	u := must(s.UserByEmail(ctx, "links@example.com"))
	_, _, err := s.Invite(ctx, link)
	is(t, err, ErrConflict)

	ofFormerAdmin := invite(t, s, Invitation{Email: "friend@example.com", Role: Admin, InviterID: &u.ID})
	must(s.SetRole(ctx, u.ID, Builder))
	is(t, errOf(s.Join(ctx, ofFormerAdmin, "hash")), ErrNotFound)

	late := invite(t, s, Invitation{Email: "late@example.com", Role: Viewer})
	is(t, s.write(ctx, func(t *tx) error { return t.Exec("UPDATE invitations SET expires_at = ?", time.Now()).Error }), nil)
	is(t, errOf(s.Join(ctx, late, "hash")), ErrNotFound)
	equal(t, len(must(s.Invitations(ctx))), 0)

	session := signIn(t, s, u)
	_, reset, err := s.Reset(ctx, Invitation{UserID: &u.ID})
	is(t, err, nil)
	is(t, errOf(s.UserBySession(ctx, session)), nil)
	after := must(s.Join(ctx, reset, "new hash"))
	equal(t, []string{after.ID, after.PasswordHash, string(after.Role)}, []string{u.ID, "new hash", "builder"})
	is(t, errOf(s.UserBySession(ctx, session)), ErrNotFound)
}

func testTries(t *testing.T, s *Store) {
	ctx, now := t.Context(), time.UnixMilli(1e12)
	both := []Allowance{{"wide", 4, time.Second}, {"narrow", 3, time.Minute}}
	waits := make([]time.Duration, 8)
	race(len(waits), func(i int) error {
		waits[i] = must(s.Try(ctx, now, both))
		return nil
	})
	equal(t, strings.Count(fmt.Sprint(waits), "1m0s"), 5)
	// The refused ones spent nothing of the wide allowance.
	equal(t, must(s.Try(ctx, now, both[:1])), 0)
	equal(t, must(s.Try(ctx, now, both[:1])), time.Second)

	now = now.Add(time.Minute)
	equal(t, must(s.Try(ctx, now, both)), 0)
	is(t, s.ReturnTry(ctx, both), nil)
	equal(t, must(s.Try(ctx, now, both)), 0)
	equal(t, must(s.Try(ctx, now, both)), time.Minute)
}

func testAudit(t *testing.T, s *Store, admin User) {
	entries := func() []AuditEntry {
		found, _, err := s.AuditEntries(t.Context(), AuditFilter{})
		is(t, err, nil)
		return found
	}
	ctx := s.AuditedAs(t.Context(), AuditEntry{Actor: "key:nul\x00", Action: "changed"})
	is(t, s.DeleteUser(ctx, admin.ID), ErrLastAdmin)
	equal(t, len(entries()), 0)

	rename := func(from, to string) {
		is(t, s.write(t.Context(), func(t *tx) error { return t.Exec("ALTER TABLE " + from + " RENAME TO " + to).Error }), nil)
	}
	rename("audit_entries", "away")
	equal(t, s.SaveConnection(ctx, "shop", []byte("{}"), true) != nil, true)
	is(t, errOf(s.Connection(ctx, "shop")), ErrNotFound)
	rename("away", "audit_entries")

	is(t, s.SaveConnection(ctx, "shop", []byte("{}"), true), nil)
	is(t, s.DeleteConnection(ctx, "shop"), nil)
	is(t, s.SettleAudit(ctx), nil)
	equal(t, len(entries()), 1)
	is(t, s.SettleAudit(s.AuditedAs(t.Context(), AuditEntry{Action: "wrote nothing"})), nil)
	equal(t, entries()[0].Action, "wrote nothing")
}

func testLastAdmin(t *testing.T, s *Store, first User) {
	admins := []User{first}
	for i := range 5 {
		admins = append(admins, joined(t, s, fmt.Sprint("admin", i, "@example.com"), Admin))
	}
	errs := race(len(admins), func(i int) error {
		if i%2 == 0 {
			return s.DeleteUser(t.Context(), admins[i].ID)
		}
		return errOf(s.SetRole(t.Context(), admins[i].ID, Viewer))
	})
	equal(t, strings.Count(fmt.Sprint(errs), "<nil>"), len(admins)-1)
	equal(t, must(s.HasAdmin(t.Context())), true)
}

func TestARevocationReachesAnotherProcess(t *testing.T) {
	opts := postgresOptions(storetest.Database(t))
	here, there := open(t, opts), open(t, opts)
	heard := there.NextRevocation()
	joined(t, here, "viewer@example.com", Viewer)
	select {
	case <-heard.Done():
	case <-time.After(time.Minute):
		t.Fatal("the other process heard nothing")
	}
}

const accountsBeforeRoles = `
INSERT INTO users (id, email, password_hash, created_at) VALUES ('u', 'admin@example.com', 'hash', '2030-05-01 12:00:00+00:00');
INSERT INTO sessions (hash, user_id, expires_at) VALUES ('%s', 'u', '2999-05-01 12:00:00+00:00');
INSERT INTO api_keys (id, name, prefix, hash, created_by, created_at) VALUES
	('1', 'own', 'p', '%s', 'admin@example.com', '2030-05-01 12:00:00+00:00'), ('2', 'made', 'p', '%s', 'key:own', '2030-05-01 12:00:00+00:00');`

func TestPeopleAndKeysFromBeforeRolesAreAdmins(t *testing.T) {
	upgrade := func(t *testing.T, driver, dsn string, dialect goose.Dialect, folder string, opts Options) {
		ctx, old := t.Context(), must(sql.Open(driver, dsn))
		must(must(goose.NewProvider(dialect, old, must(fs.Sub(migrations, "migrations/"+folder)))).UpTo(ctx, 6))
		must(old.ExecContext(ctx, fmt.Sprintf(accountsBeforeRoles, hashToken("session"), hashToken("own"), hashToken("made"))))
		is(t, old.Close(), nil)

		s := open(t, opts)
		equal(t, must(s.UserBySession(ctx, "session")).Role, Admin)
		equal(t, len(must(s.Sessions(ctx, "u"))), 1)
		for secret, owner := range map[string]string{"own": "admin@example.com", "made": ""} {
			key := must(s.APIKeyBySecret(ctx, secret))
			equal(t, fmt.Sprint(key.Effective(), " ", key.Graphs == nil, " ", key.OwnerEmail), "admin true "+owner)
		}
	}
	t.Run("sqlite", func(t *testing.T) {
		dir := t.TempDir()
		upgrade(t, "sqlite", writerDSN(filepath.Join(dir, "tenon.db")), goose.DialectSQLite3, "sqlite", Options{Dir: dir})
	})
	t.Run("postgres", func(t *testing.T) {
		url := storetest.Database(t)
		upgrade(t, "pgx", url, goose.DialectPostgres, "postgres", postgresOptions(url))
	})
}
