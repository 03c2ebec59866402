package store

import (
	"reflect"
	"strings"
	"time"
)

// arrays is a table as Postgres takes one in a statement's arguments: an array for each column.
// The statement then has one form, however many rows there are.
type arrays struct{ columns []reflect.Value }

// newArrays makes an empty table, whose columns have the types of a sample row.
func newArrays(sample ...any) *arrays {
	a := &arrays{}
	for _, value := range sample {
		a.columns = append(a.columns, reflect.New(reflect.SliceOf(reflect.TypeOf(value))).Elem())
	}
	return a
}

func (a *arrays) add(row ...any) {
	for i, column := range a.columns {
		n := column.Len()
		column.Grow(1)
		column.SetLen(n + 1)
		column.Index(n).Set(reflect.ValueOf(row[i]))
	}
}

var arrayTypes = map[reflect.Type]string{
	reflect.TypeFor[[]int](): "bigint[]", reflect.TypeFor[[]int64](): "bigint[]", reflect.TypeFor[[]bool](): "bool[]",
	reflect.TypeFor[[]string](): "text[]", reflect.TypeFor[[]*string](): "text[]", reflect.TypeFor[[][]byte](): "bytea[]",
	reflect.TypeFor[[]time.Time](): "timestamptz[]", reflect.TypeFor[[]*time.Time](): "timestamptz[]",
}

// table returns what stands for the rows in a FROM clause.
func (p *params) table(a *arrays) string {
	marks := make([]string, len(a.columns))
	for i, column := range a.columns {
		marks[i] = p.add(column.Interface()) + "::" + arrayTypes[column.Type()]
	}
	return "unnest(" + strings.Join(marks, ", ") + ")"
}
