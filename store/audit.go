package store

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
)

// AuditEntry says who changed what. Nothing changes or deletes one.
type AuditEntry struct {
	ID string
	At time.Time
	// Actor is a person's email, key:NAME, or the command line.
	Actor string
	// Owner is the email of the person whose key the actor is.
	Owner  string
	Action string
	// Subject names what was changed, and Detail says how. Neither holds a secret.
	Subject, Detail string
	Address         string
}

// An Audit is an entry that waits for the change that it tells of. Its fields may be set until then.
type Audit struct {
	AuditEntry
	stored atomic.Bool
}

// Describe sets what the entry says of its change. A nil Audit ignores it.
func (a *Audit) Describe(subject, detail string) {
	if a != nil {
		a.Subject, a.Detail = subject, detail
	}
}

// auditKey keeps an entry from the other stores that a context may reach, such as a fixture's.
type auditKey struct{ store *Store }

// Audited returns a context whose first successful write stores a in the same transaction.
func (s *Store) Audited(ctx context.Context, a *Audit) context.Context {
	return context.WithValue(ctx, auditKey{s}, a)
}

// AuditedAs is Audited, for a change that must leave an entry whoever asks for it. If ctx has
// one waiting, that one is kept, since it knows more of the actor, and takes e's subject and detail.
// One for another action tells e whose key asked, and from where.
func (s *Store) AuditedAs(ctx context.Context, e AuditEntry) context.Context {
	if a := s.Audit(ctx); a != nil && a.Action == e.Action && !a.stored.Load() {
		a.Describe(e.Subject, e.Detail)
		return ctx
	} else if a != nil && a.Actor == e.Actor {
		e.Owner, e.Address = a.Owner, a.Address
	}
	return s.Audited(ctx, &Audit{AuditEntry: e})
}

// Audit returns the entry that ctx carries, or nil.
func (s *Store) Audit(ctx context.Context) *Audit {
	a, _ := ctx.Value(auditKey{s}).(*Audit)
	return a
}

// SettleAudit stores the entry that ctx carries, unless a write has.
func (s *Store) SettleAudit(ctx context.Context) error {
	if a := s.Audit(ctx); a == nil || a.stored.Load() {
		return nil
	}
	return s.write(context.WithoutCancel(ctx), func(*tx) error { return nil })
}

// writeAudited makes a change, and with it stores the entry that ctx may carry.
func (s *Store) writeAudited(ctx context.Context, change func(*tx) error) error {
	a := s.Audit(ctx)
	if a == nil || a.stored.Load() {
		return s.writer.write(ctx, false, change)
	}
	err := s.writer.write(ctx, false, func(t *tx) error {
		if err := change(t); err != nil {
			return err
		}
		entry := a.AuditEntry
		entry.ID, entry.At = uuid.Must(uuid.NewV7()).String(), time.Now().UTC()
		entry.Actor, entry.Subject, entry.Detail = plainText(entry.Actor), plainText(entry.Subject), plainText(entry.Detail)
		return t.Create(&entry).Error
	})
	a.stored.Store(err == nil)
	return err
}

// plainText is text that both databases can hold.
func plainText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// AuditFilter chooses entries. An empty field chooses all.
type AuditFilter struct {
	// Actor chooses a person's keys too.
	Actor, Action, Subject string
	// Cursor is the next of the page before.
	Cursor string
	Limit  int
}

// AuditEntries lists entries, newest first. next is empty on the last page.
func (s *Store) AuditEntries(ctx context.Context, f AuditFilter) (entries []AuditEntry, next string, err error) {
	query := s.read(ctx).Where(&AuditEntry{Action: f.Action, Subject: f.Subject})
	if f.Actor != "" {
		query = query.Where("actor = ? OR owner = ?", f.Actor, f.Actor)
	}
	return page(query, f.Cursor, f.Limit, func(e AuditEntry) string { return e.ID })
}
