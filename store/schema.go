package store

import (
	"context"
	"errors"
	"strings"

	"gorm.io/gorm"
)

// A table is one of Tenon's own, as SQLite's schema has it. Postgres has the same tables and columns.
type table struct {
	name    string
	columns []column
}

type column struct{ Name, Type string }

// tablesOf reads a SQLite database's tables, but for River's and goose's. Each comes after those that it refers to.
func tablesOf(db *gorm.DB) (tables []table, err error) {
	var names []string
	err = db.Raw(`SELECT name FROM sqlite_schema WHERE type = 'table'
		AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'river_*' AND name NOT GLOB 'goose_*' ORDER BY name`).Scan(&names).Error
	seen := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		t, parents := table{name: name}, []string{}
		err = errors.Join(err,
			db.Raw(`SELECT "table" FROM pragma_foreign_key_list(?)`, name).Scan(&parents).Error,
			db.Raw("SELECT name, upper(type) AS type FROM pragma_table_info(?)", name).Scan(&t.columns).Error)
		for _, parent := range parents {
			visit(parent)
		}
		tables = append(tables, t)
	}
	for _, name := range names {
		visit(name)
	}
	return tables, err
}

// ownTables lists the tables that the migrations make, and so none that shares a Postgres database with them.
func ownTables(ctx context.Context) (_ []table, err error) {
	blank, err := OpenMemory(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, blank.Close()) }()
	return tablesOf(blank.read(ctx))
}

func (t table) columnNames() (names []string) {
	for _, c := range t.columns {
		names = append(names, c.Name)
	}
	return names
}

func (t table) selectAll() string {
	return `SELECT "` + strings.Join(t.columnNames(), `", "`) + `" FROM "` + t.name + `"`
}
