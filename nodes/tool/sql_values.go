package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"tenon/graph"
	"tenon/nodes"
)

// sqlTypes turns values into Postgres's text and back. Text keeps every digit, and every type has it.
type sqlTypes struct {
	// Base has what each domain stands on, and Element what each array holds.
	Base, Element map[uint32]uint32
	codecs        *pgtype.Map
}

const sqlTypesQuery = `WITH RECURSIVE used AS (
	SELECT oid, typbasetype, typelem, typcategory, typdelim FROM pg_catalog.pg_type WHERE oid = ANY($1::oid[])
	UNION SELECT t.oid, t.typbasetype, t.typelem, t.typcategory, t.typdelim FROM used JOIN pg_catalog.pg_type t ON t.oid IN (used.typbasetype, used.typelem)
) SELECT json_build_object(
	'Base', json_object_agg(oid, typbasetype::int8) FILTER (WHERE typbasetype <> 0),
	'Element', json_object_agg(oid, typelem::int8) FILTER (WHERE typelem <> 0 AND typcategory = 'A' AND typdelim = ',')
) FROM used`

// readSQLTypes asks after the types that a statement takes and gives, since a database can define its own.
func readSQLTypes(ctx context.Context, conn *pgconn.PgConn, statement *pgconn.StatementDescription) (sqlTypes, error) {
	types, oids := sqlTypes{codecs: pgtype.NewMap()}, append([]uint32{}, statement.ParamOIDs...)
	for _, field := range statement.Fields {
		oids = append(oids, field.DataTypeOID)
	}
	list := fmt.Appendf(nil, "{%s}", bytes.Trim(graph.JSON(oids), "[]"))
	result := conn.ExecParams(ctx, sqlTypesQuery, [][]byte{list}, nil, nil, nil).Read()
	if result.Err != nil {
		return types, result.Err
	}
	return types, json.Unmarshal(result.Rows[0][0], &types)
}

func (t sqlTypes) base(oid uint32) uint32 {
	for t.Base[oid] != 0 {
		oid = t.Base[oid]
	}
	return oid
}

func (t sqlTypes) isJSON(oid uint32) bool {
	return t.base(oid) == pgtype.JSONOID || t.base(oid) == pgtype.JSONBOID
}

// bind spells each parameter for the type that the statement wants there. nil is NULL.
func (t sqlTypes) bind(oids []uint32, parameters []json.RawMessage) ([][]byte, error) {
	if len(oids) != len(parameters) {
		return nil, &nodes.Declined{Message: fmt.Sprintf("it takes %d parameters, and %d are bound; write values into the query", len(oids), len(parameters))}
	}
	values := make([][]byte, len(oids))
	for i, oid := range oids {
		value, err := graph.ParseJSON(parameters[i])
		if err != nil {
			return nil, &nodes.Declined{Message: fmt.Sprintf("$%d: %v", i+1, err)}
		}
		items, isList := value.([]any)
		switch element := t.Element[t.base(oid)]; {
		case value == nil:
		case t.isJSON(oid):
			values[i] = parameters[i]
		case isList && element != 0:
			values[i] = []byte(t.arrayText(element, items))
		case isList:
			return nil, &nodes.Declined{Message: fmt.Sprintf("$%d is a list, where the query takes one value; write = ANY({{ x }}) in place of IN, or a cast such as {{ x }}::text[] or ::jsonb", i+1)}
		case element != 0:
			return nil, &nodes.Declined{Message: fmt.Sprintf("$%d is one value, where the query takes a list", i+1)}
		default:
			values[i] = append([]byte{}, graph.AsText(value)...)
		}
	}
	return values, nil
}

func (t sqlTypes) arrayText(element uint32, items []any) string {
	texts := make([]string, len(items))
	for i, item := range items {
		switch inner, isList := item.([]any); {
		case item == nil:
			texts[i] = "NULL"
		case t.isJSON(element):
			texts[i] = `"` + backslashed(string(graph.JSON(item)), `"`) + `"`
		case isList:
			texts[i] = t.arrayText(element, inner)
		default:
			texts[i] = `"` + backslashed(graph.AsText(item), `"`) + `"`
		}
	}
	return "{" + strings.Join(texts, ",") + "}"
}

// value reads a column. What has no exact form in JSON stays as Postgres spells it.
func (t sqlTypes) value(oid uint32, spelled []byte) any {
	if spelled == nil {
		return nil
	}
	text := string(spelled)
	switch oid = t.base(oid); oid {
	case pgtype.BoolOID:
		return text == "t"
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID:
		return json.Number(text)
	case pgtype.NumericOID, pgtype.Float4OID, pgtype.Float8OID:
		return exactNumber(text)
	case pgtype.JSONOID, pgtype.JSONBOID:
		decoder := json.NewDecoder(bytes.NewReader(spelled))
		decoder.UseNumber()
		var value any
		if decoder.Decode(&value) == nil {
			return exactJSON(value, maxSQLDepth)
		}
	case pgtype.TimestampOID:
		if !strings.HasSuffix(text, "BC") {
			return strings.Replace(text, " ", "T", 1)
		}
	case pgtype.TimestamptzOID:
		for _, zone := range []string{"-07", "-07:00", "-07:00:00"} {
			if at, err := time.Parse(time.DateTime+zone, text); err == nil {
				return at.UTC().Format(time.RFC3339Nano)
			}
		}
	}
	var array pgtype.Array[pgtype.Text]
	if element := t.Element[oid]; element != 0 && t.codecs.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, spelled, &array) == nil {
		return t.list(element, array.Elements, array.Dims)
	}
	return text
}

func (t sqlTypes) list(element uint32, texts []pgtype.Text, dimensions []pgtype.ArrayDimension) []any {
	items := []any{}
	if len(dimensions) > 1 {
		for inner := range slices.Chunk(texts, len(texts)/int(dimensions[0].Length)) {
			items = append(items, t.list(element, inner, dimensions[1:]))
		}
		return items
	}
	for _, text := range texts {
		var item any
		if text.Valid {
			item = t.value(element, append([]byte{}, text.String...))
		}
		items = append(items, item)
	}
	return items
}

// exactNumber gives a number if expressions would read that very number, and otherwise its text.
func exactNumber(text string) any {
	if value, err := graph.ParseJSON([]byte(text)); err == nil && significantDigits(graph.AsText(value)) == significantDigits(text) {
		return value
	}
	return text
}

func significantDigits(number string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}

// maxSQLDepth keeps a json column well within what expressions can read. What lies deeper stays JSON text.
const maxSQLDepth = 100

func exactJSON(value any, depth int) any {
	if depth == 0 {
		return graph.AsText(value)
	}
	switch value := value.(type) {
	case json.Number:
		return exactNumber(string(value))
	case []any:
		for i, item := range value {
			value[i] = exactJSON(item, depth-1)
		}
	case map[string]any:
		for key, field := range value {
			value[key] = exactJSON(field, depth-1)
		}
	}
	return value
}
