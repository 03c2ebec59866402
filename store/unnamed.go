package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"
)

// A file or a document is in use while its digest stands anywhere in the database: in a journal, a value
// of state, a draft, an eval. Finding out takes a read of everything, and costs a run nothing.

// digestsIn calls found with each stretch of data that could be a digest.
func digestsIn(data []byte, found func([]byte)) {
	const length = 2 * sha256.Size
	run := 0
	for i, b := range data {
		if run++; (b < '0' || b > '9') && (b < 'a' || b > 'f') {
			run = 0
		}
		if run >= length {
			found(data[i+1-length : i+1])
		}
	}
}

// scanDigests reads every column of a query's rows, until they end or done says so.
func scanDigests(ctx context.Context, query *gorm.DB, found func([]byte), done func() bool) (err error) {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Err(), rows.Close(), ctx.Err()) }()
	names, err := rows.Columns()
	values, targets := make([]sql.RawBytes, len(names)), make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	for err == nil && ctx.Err() == nil && !done() && rows.Next() {
		err = rows.Scan(targets...)
		for _, value := range values {
			digestsIn(value, found)
		}
	}
	return err
}

// filesNamedBy returns the stored files whose digests are in the rows of some queries.
func (s *Store) filesNamedBy(ctx context.Context, queries ...*gorm.DB) (files []string, err error) {
	digests := map[string]bool{}
	for _, query := range queries {
		if err := scanDigests(ctx, query, func(d []byte) { digests[string(d)] = true }, func() bool { return false }); err != nil {
			return nil, err
		}
	}
	for batch := range slices.Chunk(slices.Sorted(maps.Keys(digests)), batchSize) {
		var stored []string
		if err := s.read(ctx).Table("files").Where("digest IN ?", batch).Pluck("digest", &stored).Error; err != nil {
			return nil, err
		}
		files = append(files, stored...)
	}
	return files, nil
}

// unnamed returns those of some digests that nothing in the database names, as of one moment.
func (s *Store) unnamed(ctx context.Context, digests []string) (map[string]bool, error) {
	left := map[string]bool{}
	for _, digest := range digests {
		left[digest] = true
	}
	if len(left) == 0 {
		return left, nil
	}
	tables, err := ownTables(ctx)
	if err != nil {
		return nil, err
	}
	// Journals come last: they are most of a database, and the search may end before them.
	journals := slices.IndexFunc(tables, func(t table) bool { return t.name == "events" })
	tables = slices.Concat(tables[:journals], tables[journals+1:], tables[journals:journals+1])
	return left, s.snapshot(ctx, func(db *gorm.DB) error {
		for _, t := range tables {
			t.columns = slices.DeleteFunc(t.columns, func(c column) bool {
				return c.Type != "TEXT" && c.Type != "BLOB" || t.name == "documents" && c.Name == "digest"
			})
			if t.name == "files" || t.name == "loose_files" || len(t.columns) == 0 || len(left) == 0 {
				continue
			}
			if err := scanDigests(ctx, db.Raw(t.selectAll()), func(d []byte) { delete(left, string(d)) }, func() bool { return len(left) == 0 }); err != nil {
				return err
			}
		}
		return nil
	})
}

// DeleteUnnamed deletes the files and the documents that nothing names, and that were last stored before a time.
func (s *Store) DeleteUnnamed(ctx context.Context, before time.Time) (files, documents int, err error) {
	const oldFile, oldDocument = "created_at < ?", "(kept_at IS NULL OR kept_at < ?)"
	var oldFiles, oldDocuments []string
	before = before.UTC()
	err = errors.Join(
		s.read(ctx).Table("files").Where(oldFile, before).Pluck("digest", &oldFiles).Error,
		s.read(ctx).Table("documents").Where(oldDocument, before).Pluck("digest", &oldDocuments).Error)
	if err != nil {
		return 0, 0, err
	}
	unnamed, err := s.unnamed(ctx, slices.Concat(oldFiles, oldDocuments))
	if err != nil {
		return 0, 0, err
	}
	// The age is tested again, since storing one anew is how it comes back into use.
	remove := func(table, old string, digests []string, atOnce int) (deleted int, err error) {
		for batch := range slices.Chunk(slices.DeleteFunc(digests, func(d string) bool { return !unnamed[d] }), atOnce) {
			var gone int64
			err := s.write(ctx, func(t *tx) error {
				result := t.Exec("DELETE FROM "+table+" WHERE digest IN ? AND "+old, batch, before)
				gone = result.RowsAffected
				return result.Error
			})
			if err != nil {
				return deleted, err
			}
			deleted += int(gone)
		}
		return deleted, nil
	}
	if files, err = remove("files", oldFile, oldFiles, 4); err == nil {
		documents, err = remove("documents", oldDocument, oldDocuments, batchSize)
	}
	return files, documents, err
}
