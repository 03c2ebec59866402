package store

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func refusesToOpen(t *testing.T, opts Options, words string) {
	t.Helper()
	s, err := Open(t.Context(), opts)
	if err == nil {
		closing(t, s)
	}
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got error %v, want one with %q", err, words)
	}
}

func TestAFolderWithAnOddNameIsPrivateAndKeepsItsData(t *testing.T) {
	parent := t.TempDir()
	opts := Options{Dir: filepath.Join(parent, "데이터 ?mode=ro&x#1 %41'")}
	s := open(t, opts)
	is(t, s.SaveConnection(t.Context(), "a", []byte("secret"), true), nil)

	modes := map[string]fs.FileMode{}
	for _, entry := range append(must(os.ReadDir(parent)), must(os.ReadDir(opts.Dir))...) {
		modes[entry.Name()] = must(entry.Info()).Mode().Perm()
	}
	equal(t, modes, map[string]fs.FileMode{
		filepath.Base(opts.Dir): 0o700,
		"secret.key":            0o600, "tenon.lock": 0o600, "tenon.db": 0o600, "tenon.db-wal": 0o600, "tenon.db-shm": 0o600,
	})

	is(t, s.Close(), nil)
	equal(t, string(must(open(t, opts).Connection(t.Context(), "a"))), "secret")
}

func TestCommitsAreSynced(t *testing.T) {
	s := open(t, Options{Dir: t.TempDir()})
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1"} {
		var got string
		is(t, s.writer.(*writer).db.Raw("PRAGMA "+pragma).Scan(&got).Error, nil)
		equal(t, got, want)
	}
}

func TestAFolderHasOneProcessAtATime(t *testing.T) {
	opts := Options{Dir: t.TempDir()}
	first := open(t, opts)
	refusesToOpen(t, opts, opts.Dir+" is in use")
	is(t, first.Close(), nil)
	open(t, opts)
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	opts := Options{Dir: t.TempDir()}
	s := open(t, opts)
	is(t, s.writer.(*writer).db.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)").Error, nil)
	is(t, s.Close(), nil)
	// Twice, because a refusal must free the folder.
	refusesToOpen(t, opts, "newer Tenon (schema 9999")
	refusesToOpen(t, opts, "newer Tenon (schema 9999")
}

func TestADamagedFileIsNamedAndLeftAlone(t *testing.T) {
	for _, name := range []string{"secret.key", "tenon.db"} {
		dir, damage := t.TempDir(), []byte("not what it was")
		path := filepath.Join(dir, name)
		is(t, os.WriteFile(path, damage, 0o600), nil)
		refusesToOpen(t, Options{Dir: dir}, path)
		refusesToOpen(t, Options{Dir: path}, "cannot make the data folder "+path)
		equal(t, must(os.ReadFile(path)), damage)
	}
}

func TestAShortKeyIsRefused(t *testing.T) {
	refusesToOpen(t, Options{Dir: t.TempDir(), SecretKey: strings.Repeat("열", 31)}, "32 characters")
}

func TestNoSecretIsOnDisk(t *testing.T) {
	opts := Options{Dir: t.TempDir(), SecretKey: strings.Repeat("key", 11)}
	s := open(t, opts)
	setup := must(s.NewSetupToken(t.Context()))
	admin := must(s.CreateFirstAdmin(t.Context(), setup, "admin@example.com", "hash"))
	session := must(s.CreateSession(t.Context(), admin, Session{ExpiresAt: time.Now().Add(time.Hour)}))
	_, apiKey, err := s.CreateAPIKey(t.Context(), APIKey{Name: "deploy", Role: Admin})
	is(t, err, nil)
	is(t, s.SaveConnection(t.Context(), "a", []byte("sk-very-secret"), true), nil)

	var disk []byte
	for _, entry := range must(os.ReadDir(opts.Dir)) {
		disk = append(disk, must(os.ReadFile(filepath.Join(opts.Dir, entry.Name())))...)
	}
	equal(t, bytes.Contains(disk, []byte(admin.Email)), true)
	for _, secret := range []string{opts.SecretKey, setup, session, apiKey, "sk-very-secret"} {
		if bytes.Contains(disk, []byte(secret)) {
			t.Errorf("%s is on disk", secret)
		}
	}
}
