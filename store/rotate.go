package store

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"time"
)

// Refusals of a rotation.
var (
	ErrInUse    = errors.New("another Tenon process is using the database")
	ErrSameKey  = errors.New("the new secret key is the current one")
	ErrNoNewKey = errors.New("the secret key is not the data folder's own, so a new one must be given")
)

// Rotation says what RotateKey did.
type Rotation struct {
	// Moved were sealed anew, Done had the new key already, and Unreadable have neither key and were left.
	Moved, Done, Unreadable int
	// OldKeyFile is where the data folder's key was put aside, if it had one.
	OldKeyFile string
}

// RotateKey encrypts all that is sealed with a new secret key, in one transaction. It is safe to repeat. If next is empty,
// the data folder gets a new key file. It is ErrWrongKey if something is sealed, and the key in opts opens nothing.
func RotateKey(ctx context.Context, opts Options, next string) (r Rotation, err error) {
	inFile, generated := opts.URL == "" && opts.SecretKey == "", next == ""
	switch {
	case generated && !inFile:
		return r, ErrNoNewKey
	case generated:
		next = newSecretKey()
	case tooShort(next):
		return r, ErrShortKey
	case next == opts.SecretKey:
		return r, ErrSameKey
	}
	s, err := Open(ctx, opts)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	file := folderKey{opts.Dir}
	if generated { // The key is on disk before anything depends on it.
		if err := file.propose(next); err != nil {
			return r, err
		}
	}
	if r, err = s.reseal(ctx, next); err != nil || !inFile {
		return r, err
	}
	r.OldKeyFile, err = file.retire()
	return r, err
}

func newSecretKey() string { return rand.Text() + rand.Text() }

// A sealedColumn is where a table holds what the secret key encrypts.
type sealedColumn struct {
	table, column string
	// key has the one or two columns that name a row.
	key   []string
	place func(first, second string) string
}

var sealedColumns = []sealedColumn{
	{"connections", "sealed", []string{"name"}, func(name, _ string) string { return name }},
	{"tokens", "sealed", []string{"name", "basis"}, func(name, basis string) string { return Token{Name: name, Basis: basis}.place() }},
	{"authorizations", "sealed", []string{"id"}, func(id, _ string) string { return authorizationPlace(id) }},
	{"webhooks", "sealed", []string{"graph"}, func(graph, _ string) string { return sealedFor(graph) }},
	{"runs", "secrets", []string{"id"}, func(id, _ string) string { return runPlace(id) }},
}

func (s *Store) reseal(ctx context.Context, secret string) (r Rotation, err error) {
	next, err := deriveKeys(secret)
	if err != nil {
		return r, err
	}
	if err := s.awaitAlone(ctx); err != nil {
		return r, err
	}
	ctx = s.Audited(ctx, &Audit{AuditEntry: AuditEntry{Actor: "terminal", Action: "secret_key.rotated"}})
	err = s.write(ctx, func(t *tx) error {
		r = Rotation{}
		for _, column := range sealedColumns {
			if err := column.reseal(t, next, &r); err != nil {
				return err
			}
		}
		kept, err := keptFingerprint(t.DB)
		if err != nil {
			return err
		}
		if _, err := next.open(kept, fingerprintMark); err == nil {
			return nil // This repeats a rotation that was committed.
		}
		if _, err := s.keys.open(kept, fingerprintMark); err != nil && r.Moved == 0 && (kept != nil || r.Unreadable > 0) {
			return ErrWrongKey
		}
		return t.setMark(fingerprintMark, hex.EncodeToString(next.seal(s.keys.fingerprint, fingerprintMark)))
	})
	return r, err
}

func (c sealedColumn) reseal(t *tx, next keys, r *Rotation) error {
	var rows []struct {
		First, Second string
		Sealed        []byte
	}
	first, second := c.key[0], c.key[len(c.key)-1]
	query := fmt.Sprintf("SELECT %s AS first, %s AS second, %s AS sealed FROM %s WHERE length(%[3]s) > 0", first, second, c.column, c.table)
	if err := t.Raw(query).Scan(&rows).Error; err != nil {
		return err
	}
	update := fmt.Sprintf("UPDATE %s SET %s = ? WHERE %s = ? AND %s = ?", c.table, c.column, first, second)
	for _, row := range rows {
		place := c.place(row.First, row.Second)
		if _, err := next.open(row.Sealed, place); err == nil {
			r.Done++
			continue
		}
		data, err := t.store.keys.open(row.Sealed, place)
		if err != nil {
			r.Unreadable++
			continue
		}
		if err := t.Exec(update, next.seal(data, place), row.First, row.Second).Error; err != nil {
			return err
		}
		r.Moved++
	}
	return nil
}

// presenceLock names the lock that each process on Postgres shares for as long as it listens.
const presenceLock = 0x74656e6f

// awaitAlone is ErrInUse unless no other process has the database. One that has just ended takes a moment to leave it.
func (s *Store) awaitAlone(ctx context.Context) error {
	for since := time.Now(); s.Shared(); time.Sleep(50 * time.Millisecond) {
		var present int
		err := s.read(ctx).Raw(`SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND classid = ? AND objid = 0 AND objsubid = 2
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, presenceLock).Scan(&present).Error
		if err != nil || present <= 1 {
			return err
		}
		if time.Since(since) > time.Second {
			return ErrInUse
		}
	}
	return nil
}
