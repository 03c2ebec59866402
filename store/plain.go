package store

import (
	"context"
	"database/sql"
	"errors"
	"strconv"

	"gorm.io/gorm"
)

// The statements that every run makes are written out, since building one with gorm costs more than running it.

// params gathers the arguments of a statement.
type params []any

// add returns the mark that stands for a value, on both databases.
func (p *params) add(value any) string {
	*p = append(*p, value)
	return "$" + strconv.Itoa(len(*p))
}

// plainly runs a statement as it is written.
func (t *tx) plainly(statement string, args ...any) error {
	_, err := t.Statement.ConnPool.ExecContext(t.Statement.Context, statement, args...)
	return translate(t.DB, err)
}

// plainRow reads the first row of a statement into columns, or is ErrNotFound.
func plainRow(ctx context.Context, db *gorm.DB, statement string, args params, columns ...any) error {
	err := db.Statement.ConnPool.QueryRowContext(ctx, statement, args...).Scan(columns...)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return translate(db, err)
}

// translate makes a driver's error one of the store's.
func translate(db *gorm.DB, err error) error {
	if err == nil {
		return nil
	}
	return db.Dialector.(gorm.ErrorTranslator).Translate(err)
}
