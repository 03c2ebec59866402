package store

import (
	"context"
	"database/sql"

	"gorm.io/gorm"
)

const defaultPage, maxPage = 50, 1000

// batchSize is the most rows that one statement inserts, or names by their keys.
const batchSize = 100

// read starts a query. Queries are short, and interrupting one costs its
// connection, so ctx does not cancel it.
func (s *Store) read(ctx context.Context) *gorm.DB {
	return s.reader.WithContext(context.WithoutCancel(ctx))
}

// snapshot runs queries that all see the same commits.
func (s *Store) snapshot(ctx context.Context, queries func(db *gorm.DB) error) error {
	return s.read(ctx).Transaction(queries, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
}

// one returns the row that a query finds, or ErrNotFound.
func one[T any](query *gorm.DB) (T, error) {
	var row T
	err := affected(query.Limit(1).Find(&row), ErrNotFound)
	return row, err
}

// all returns the rows that a query finds.
func all[T any](query *gorm.DB) ([]T, error) {
	var rows []T
	err := query.Find(&rows).Error
	return rows, err
}

// affected returns the error of a statement, or none if it touched no row.
func affected(result *gorm.DB, none error) error {
	if result.Error == nil && result.RowsAffected == 0 {
		return none
	}
	return result.Error
}

// exists reports whether a query of a table finds a row.
func exists(query *gorm.DB) (bool, error) {
	var found []int
	err := query.Select("1").Limit(1).Scan(&found).Error
	return len(found) > 0, err
}

// page returns a query's rows, newest first, from past a cursor. next is empty on the last page.
func page[T any](query *gorm.DB, cursor string, limit int, id func(T) string) (rows []T, next string, err error) {
	if limit <= 0 {
		limit = defaultPage
	}
	if limit = min(limit, maxPage); cursor != "" {
		query = query.Where("id < ?", cursor)
	}
	if rows, err = all[T](query.Order("id DESC").Limit(limit + 1)); len(rows) > limit {
		rows, next = rows[:limit], id(rows[limit-1])
	}
	return rows, next, err
}
