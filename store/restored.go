package store

import (
	"context"
	"time"
)

const (
	// copyMark is in a SQLite file whose runs may have gone on elsewhere: a backup, or a folder that was copied to Postgres.
	copyMark = "copy"
	// homeMark holds, on Postgres, the id of the transaction that wrote its row. Restoring a dump writes the row in another.
	homeMark = "home"
	// restoredMark is when the database was last opened after a restore.
	restoredMark = "restored"
)

// RestoredAt is when the database last took the place of a newer one, or zero.
// What a run that is older than that did after the backup is not on record.
func (s *Store) RestoredAt() time.Time { return s.restoredAt }

// MarkRestored says that the database has been set back in a way that it cannot tell, as by a snapshot of its disk.
// Processes learn of it when they start.
func (s *Store) MarkRestored(ctx context.Context) error {
	return s.write(ctx, (*tx).markRestored)
}

func (t *tx) markRestored() error {
	return t.setMark(restoredMark, time.Now().UTC().Format(time.RFC3339Nano))
}

// noticeRestore is part of opening a database.
func (s *Store) noticeRestore(ctx context.Context) error {
	check := (*tx).checkCopy
	if s.Shared() {
		check = (*tx).checkHome
	}
	return s.write(ctx, func(t *tx) error {
		if err := check(t); err != nil {
			return err
		}
		at, err := markValue(t.DB, restoredMark)
		if at != "" {
			s.restoredAt, err = time.Parse(time.RFC3339Nano, at)
		}
		return err
	})
}

func (t *tx) checkCopy() error {
	if found := t.Exec("DELETE FROM marks WHERE name = ?", copyMark); found.Error != nil || found.RowsAffected == 0 {
		return found.Error
	}
	return t.markRestored()
}

func (t *tx) checkHome() error {
	if err := t.lock(homeMark); err != nil {
		return err
	}
	var atHome []bool
	if err := t.Raw("SELECT value = xmin::text FROM marks WHERE name = ?", homeMark).Scan(&atHome).Error; err != nil {
		return err
	}
	if len(atHome) > 0 {
		if atHome[0] {
			return nil
		}
		if err := t.markRestored(); err != nil {
			return err
		}
	}
	return t.Exec(`INSERT INTO marks (name, value) VALUES (?, (txid_current() % 4294967296)::text)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value`, homeMark).Error
}
