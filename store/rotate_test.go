package store

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/store/storetest"
)

const newKey = "the-key-that-comes-after-the-first-one"

// sealEach stores one secret of each kind, and returns what reads them back.
func sealEach(t *testing.T, opts Options) (opens func(Options) bool) {
	ctx, s := t.Context(), must(Open(t.Context(), opts))
	run := Run{ID: "r", Graph: "g", Status: "waiting", CreatedAt: noon}
	run.Secrets = s.SealSecrets(run.ID, []byte("run"))
	is(t, s.CreateRun(ctx, run, nil, nil), nil)
	is(t, s.SeedGraphs(ctx, []Draft{{Name: "g"}}), nil)
	is(t, errOf(s.SetWebhookSecret(ctx, "g", "hook")), nil)
	is(t, s.SaveConnection(ctx, "c", []byte("connection"), true), nil)
	is(t, s.Authorize(ctx, "c", s.Fingerprint([]byte("terms")), []byte("token")), nil)
	for _, ticket := range "abcdef" {
		is(t, s.BeginAuthorization(ctx, string(ticket), []byte("begun"), time.Hour), nil)
	}
	is(t, s.Close(), nil)
	ticket := 'a' - 1
	return func(opts Options) bool {
		s := must(Open(ctx, opts))
		defer func() { is(t, s.Close(), nil) }()
		ticket++
		connection, _ := s.Connection(ctx, "c")
		token, _ := s.Token(ctx, "c", s.Fingerprint([]byte("terms")))
		begun, _ := s.TakeAuthorization(ctx, string(ticket))
		hook, _ := s.WebhookSecret(must(s.Webhook(ctx, "g")))
		secrets, _ := s.OpenSecrets(must(s.Run(ctx, run.ID)))
		got := string(slices.Concat(connection, token.Data, begun, []byte(hook), secrets))
		if got != "" && got != "connectiontokenbegunhookrun" {
			t.Errorf("only some secrets open: %s", got)
		}
		return got != ""
	}
}

func TestRotatingAGivenKey(t *testing.T) {
	for _, old := range []Options{{Dir: t.TempDir(), SecretKey: storetest.SecretKey}, postgresOptions(storetest.Database(t))} {
		ctx, opens := t.Context(), sealEach(t, old)
		with := func(key string) Options { return Options{Dir: old.Dir, URL: old.URL, SecretKey: key} }
		is(t, errOf(RotateKey(ctx, with(newKey+"?"), newKey)), ErrWrongKey)
		is(t, errOf(RotateKey(ctx, old, "")), ErrNoNewKey)
		running := must(Open(ctx, old))
		if _, err := RotateKey(ctx, old, newKey); !errors.Is(err, ErrInUse) && (err == nil || !strings.Contains(err.Error(), "in use")) {
			t.Errorf("beside a running process: %v", err)
		}
		is(t, running.Close(), nil)

		first, again := must(RotateKey(ctx, old, newKey)), must(RotateKey(ctx, old, newKey))
		if first != (Rotation{Moved: 10}) || again != (Rotation{Done: 10}) || opens(old) || !opens(with(newKey)) {
			t.Errorf("rotated %+v, and then %+v", first, again)
		}
		if must(RotateKey(ctx, with(newKey), newKey+"2")); !opens(with(newKey + "2")) {
			t.Error("a second rotation lost the secrets")
		}
	}
}

func TestARotationThatFailsHalfwayChangesNothing(t *testing.T) {
	opts := Options{Dir: t.TempDir()}
	opens, s := sealEach(t, opts), must(Open(t.Context(), opts))
	is(t, s.write(t.Context(), func(t *tx) error {
		return t.Exec("CREATE TRIGGER jam BEFORE UPDATE OF secrets ON runs BEGIN SELECT RAISE(ABORT, 'jammed'); END").Error
	}), nil)
	is(t, s.Close(), nil)
	if _, err := RotateKey(t.Context(), opts, ""); err == nil || !opens(opts) {
		t.Errorf("the rotation gave %v", err)
	}
	is(t, errOf(os.Stat(folderKey{opts.Dir}.proposal())), os.ErrNotExist)
}

func TestRotatingTheKeyFile(t *testing.T) {
	ctx, opts := t.Context(), Options{Dir: t.TempDir()}
	opens, file := sealEach(t, opts), folderKey{opts.Dir}
	before := string(must(os.ReadFile(file.path())))
	aside := must(RotateKey(ctx, opts, "")).OldKeyFile
	if string(must(os.ReadFile(aside))) != before || !opens(opts) || opens(Options{Dir: opts.Dir, SecretKey: strings.TrimSpace(before)}) {
		t.Error("the key was not replaced, or the old one not put aside")
	}

	// Killed between the commit and the change of files.
	s, next := must(Open(ctx, opts)), newSecretKey()
	is(t, errors.Join(file.propose(next), errOf(s.reseal(ctx, next)), s.Close()), nil)
	if !opens(opts) || string(must(os.ReadFile(file.path()))) != next+"\n" {
		t.Error("a start did not finish the rotation")
	}

	must(RotateKey(ctx, opts, newKey))
	if is(t, errOf(os.Stat(file.path())), os.ErrNotExist); !opens(Options{Dir: opts.Dir, SecretKey: newKey}) {
		t.Error("the move to a given key lost the secrets")
	}
}

func TestRotationKnowsEverySealedColumn(t *testing.T) {
	var found, known []string
	s := closing(t, must(OpenMemory(t.Context())))
	is(t, s.read(t.Context()).Raw(`SELECT m.name || '.' || c.name FROM sqlite_master m, pragma_table_info(m.name) c
		WHERE m.type = 'table' AND c.type = 'BLOB' AND (c.name LIKE '%sealed%' OR c.name LIKE '%secret%') ORDER BY 1`).Scan(&found).Error, nil)
	for _, c := range sealedColumns {
		known = append(known, c.table+"."+c.column)
	}
	if slices.Sort(known); !slices.Equal(found, known) {
		t.Errorf("the schema has %v, and sealedColumns %v", found, known)
	}
}
