package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm/clause"
)

// RunsOfUser returns a batch of an end user's runs, oldest first, past the id after.
func (s *Store) RunsOfUser(ctx context.Context, user, after string) ([]Run, error) {
	return all[Run](s.read(ctx).Where("user_id = ? AND user_id <> '' AND id > ?", user, after).Order("id").Limit(batchSize))
}

// ForgetUser deletes all that any graph remembers of an end user, and leaves the files that it named for DeleteLooseFiles.
func (s *Store) ForgetUser(ctx context.Context, user string) (deleted int, err error) {
	var ids []string
	if err := s.read(ctx).Table("memories").Where("user_id = ? AND user_id <> ''", user).Pluck("id", &ids).Error; err != nil {
		return 0, err
	}
	for batch := range slices.Chunk(ids, batchSize) {
		named, err := s.filesNamedBy(ctx, s.read(ctx).Table("memories").Select("data").Where("id IN ?", batch))
		if err != nil {
			return deleted, err
		}
		err = s.write(ctx, func(t *tx) error {
			if err := t.Exec("DELETE FROM memories WHERE id IN ?", batch).Error; err != nil {
				return err
			}
			return t.loosen(named)
		})
		if err != nil {
			return deleted, err
		}
		deleted += len(batch)
	}
	return deleted, nil
}

type looseFile struct {
	Digest string `gorm:"primaryKey"`
	Since  time.Time
}

// loosen notes files in the transaction that deletes what named them, so that a crash forgets none.
func (t *tx) loosen(digests []string) error {
	for _, digest := range slices.Sorted(slices.Values(digests)) {
		if err := t.Clauses(clause.OnConflict{UpdateAll: true}).Create(&looseFile{digest, time.Now().UTC().Truncate(time.Microsecond)}).Error; err != nil {
			return err
		}
	}
	return nil
}

// DeleteLooseFiles deletes the files that only erased data named.
func (s *Store) DeleteLooseFiles(ctx context.Context) (deleted int, err error) {
	loose, err := all[looseFile](s.read(ctx))
	if err != nil {
		return 0, err
	}
	digests := make([]string, len(loose))
	for i, f := range loose {
		digests[i] = f.Digest
	}
	unnamed, err := s.unnamed(ctx, digests)
	if err != nil {
		return 0, err
	}
	for _, f := range loose {
		gone, err := s.writeCounted(ctx, func(t *tx) (int64, error) {
			if err := t.Exec("DELETE FROM loose_files WHERE digest = ? AND since = ?", f.Digest, f.Since).Error; err != nil || !unnamed[f.Digest] {
				return 0, err
			}
			return touched(t.Exec("DELETE FROM files WHERE digest = ? AND created_at <= ?", f.Digest, f.Since))
		})
		if deleted += gone; err != nil {
			return deleted, err
		}
	}
	return deleted, s.dropStaleGrants(ctx)
}

// Scrub rewrites a SQLite file and empties its log, so that no deleted byte is left in either. Writes wait meanwhile.
// Nothing less will do: a row leaves copies in the pages that it has moved out of. On Postgres it does nothing.
func (s *Store) Scrub(ctx context.Context) (err error) {
	if s.writes == nil || s.Shared() {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	conn, err := s.writes.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() {
		_, restored := conn.ExecContext(ctx, "PRAGMA temp_store = memory")
		if err = errors.Join(err, restored, conn.Close()); err != nil {
			err = fmt.Errorf("%w: the data is deleted, but its bytes may still be in the file: %w", ErrUnavailable, err)
		}
	}()
	// The copy that VACUUM makes must not be held in memory.
	for _, statement := range []string{"PRAGMA temp_store = file", "VACUUM"} {
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	var busy, logged, moved int
	if err = conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &logged, &moved); err == nil && busy != 0 {
		err = errors.New("a backup or another long read is using the log")
	}
	return err
}
