package runtime

import (
	"context"
	"time"

	"tenon/nodes"
	"tenon/store"
)

// A backup does not know what its runs did after it was taken. So in a restored database, each write
// of a run that is older than the restore starts out in doubt, and is sent only if a person says so.

// restoredDoubt returns why this attempt must not be sent, or nil if it may be.
func (p *performance) restoredDoubt(attempt int) *nodes.Error {
	restored := p.x.engine.store.RestoredAt()
	if restored.IsZero() || p.x.row.Script != nil || !p.x.engine.beganBefore(p.x.row, restored) {
		return nil
	}
	cause := nodes.Errorf("restored", "the database was restored from a backup on %s, and this may have been sent after that backup was taken",
		restored.Format(time.RFC3339Nano))
	for earlier := 1; earlier < attempt; earlier++ {
		if end, ok := p.x.journal.find(attemptAt(p.id, earlier), EffectInDoubt.event()); ok {
			if e := dataOf[outcome](end).Error; e != nil && e.Message == cause.Message {
				return nil // A person has answered it.
			}
		}
	}
	return cause
}

// doubtRestored puts an attempt in the ledger as in doubt, and sends nothing.
func (p *performance) doubtRestored(at string, cause *nodes.Error) (Event, error) {
	if _, begun := p.x.journal.find(at, EffectIntended.event()); !begun {
		if _, err := p.intend(at); err != nil {
			return Event{}, err
		}
	}
	return p.record(EffectInDoubt.event(), at, outcome{Error: cause}), p.flush()
}

// beganBefore reports whether a run, or one that it retries, was made before a time. If it cannot tell, it says yes.
func (e *Engine) beganBefore(row store.Run, t time.Time) bool {
	for !row.CreatedAt.Before(t) {
		if row.RetryOf == nil {
			return false
		}
		var err error
		if row, err = e.store.Run(context.Background(), *row.RetryOf); err != nil {
			return true
		}
	}
	return true
}
