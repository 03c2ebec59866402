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

const digestLength = 2 * sha256.Size

// aboutFiles are the tables that have a file's digest without using the file.
var aboutFiles = []string{"files", "loose_files", "key_files"}

// hexIn calls found with each whole stretch of hex digits that is long enough to hold a digest.
func hexIn(data []byte, found func([]byte)) {
	for start, i := 0, 0; i <= len(data); i++ {
		if i < len(data) && ('0' <= data[i] && data[i] <= '9' || 'a' <= data[i] && data[i] <= 'f') {
			continue
		}
		if i-start >= digestLength {
			found(data[start:i])
		}
		start = i + 1
	}
}

// scanHex reads every column of a query's rows, until they end or done says so.
func scanHex(ctx context.Context, query *gorm.DB, found func([]byte), done func() bool) (err error) {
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
			hexIn(value, found)
		}
	}
	return err
}

// filesNamedBy returns the stored files whose digests are in the rows of some queries.
func (s *Store) filesNamedBy(ctx context.Context, queries ...*gorm.DB) (files []string, err error) {
	digests := map[string]bool{}
	// An escape can put digits before a digest. Trying every place in a stretch would let a hex dump fill the memory.
	note := func(hex []byte) { digests[string(hex[len(hex)-digestLength:])] = true }
	for _, query := range queries {
		if err := scanHex(ctx, query, note, func() bool { return false }); err != nil {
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
	strike := func(hex []byte) {
		for ; len(hex) >= digestLength; hex = hex[1:] {
			delete(left, string(hex[:digestLength]))
		}
	}
	return left, s.snapshot(ctx, func(db *gorm.DB) error {
		for _, t := range tables {
			t.columns = slices.DeleteFunc(t.columns, func(c column) bool {
				return c.Type != "TEXT" && c.Type != "BLOB" || t.name == "documents" && c.Name == "digest"
			})
			if slices.Contains(aboutFiles, t.name) || len(t.columns) == 0 || len(left) == 0 {
				continue
			}
			if err := scanHex(ctx, db.Raw(t.selectAll()), strike, func() bool { return len(left) == 0 }); err != nil {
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
			gone, err := s.writeCounted(ctx, func(t *tx) (int64, error) {
				return touched(t.Exec("DELETE FROM "+table+" WHERE digest IN ? AND "+old, batch, before))
			})
			if deleted += gone; err != nil {
				return deleted, err
			}
		}
		return deleted, nil
	}
	if files, err = remove("files", oldFile, oldFiles, 4); err == nil {
		documents, err = remove("documents", oldDocument, oldDocuments, batchSize)
	}
	if err == nil {
		err = s.dropStaleGrants(ctx)
	}
	return files, documents, err
}
