package tool_test

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes"
	"tenon/runtime"
	"tenon/store/storetest"
)

func TestSQLFixtures(t *testing.T) {
	t.Parallel()
	fixtures.Run(t, "testdata/sql")
}

// An sqlRig has a database of its own, and a session in it to set it up and look at it.
type sqlRig struct {
	errandRig
	conn nodes.Connection
	db   *pgx.Conn
}

func newSQLRig(t *testing.T, setup string) sqlRig {
	t.Helper()
	address, _ := url.Parse(storetest.Database(t))
	db, err := pgx.Connect(t.Context(), address.String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.PgConn().Conn().Close() })
	conn := nodes.Connection{Type: "postgres", Username: address.User.Username()}
	conn.Password, _ = address.User.Password()
	address.User = nil
	conn.BaseURL = address.String()
	r := sqlRig{newErrandRig(t, conn), conn, db}
	r.exec(setup)
	return r
}

func (r sqlRig) exec(statements string) {
	r.t.Helper()
	if _, err := r.db.Exec(r.t.Context(), statements); err != nil {
		r.t.Fatal(err)
	}
}

// wantRows counts what is committed in the table t.
func (r sqlRig) wantRows(want int) {
	r.t.Helper()
	var got int
	if err := r.db.QueryRow(r.t.Context(), "SELECT count(*) FROM t").Scan(&got); err != nil || got != want {
		r.t.Errorf("t has %d rows (%v), want %d", got, err, want)
	}
}

func (r sqlRig) query(query, settings, input string) *runtime.Run {
	r.t.Helper()
	return r.run("sql", "query: "+strconv.Quote(query)+", "+settings, input)
}

func TestSQLCompile(t *testing.T) {
	t.Parallel()
	for query, want := range map[string]string{
		`SELECT {{ input.a }}::int, '''', "a""b", $$;$$ /* /* ; */ ; */ ; -- ;`: "",
		`(select '\', {{ input.a }}) union (select E'\'', 'b')`:                 "",
		`select a$b$ from t where c = {{ input.a }} and {{ input.b }}=d`:        "",
		`select 1 order by {{ raw(input.a) }} limit {{ input.b }}`:              "",
		`select {{ input.a }}, '%{{ input.b }}%'`:                               `{{ input.b }} is inside quotes…'%' || {{ input.b }} || '%'`,
		`select 'it''s {{ input.a }}'`:                                          "inside quotes",
		`select E'\' {{ input.a }}'`:                                            "inside quotes",
		"select E'a' -- c\n '\\' {{ input.a }}'":                                "inside quotes",
		`select $x$ $$ {{ input.a }} $x$`:                                       "inside quotes",
		`select "{{ input.a }}"`:                                                "inside double quotes",
		`select 1 -- {{ input.a }}`:                                             "inside a comment",
		`select /* /* */ {{ input.a }} */ 1`:                                    "inside a comment",
		`select * from t_{{ input.a }}`:                                         "cannot be part of a name",
		`select {{ input.a }}0`:                                                 "cannot be part of a name",
		`select $1`:                                                             "in place of $1",
		`select 1; select 2`:                                                    "one statement",
		`-- nothing`:                                                            "no statement",
		`{{ input.a }}`:                                                         "use {{ raw(input.a) }}",
		`{{ input.a ? raw(input.b) : 1 }}`:                                      "around the whole expression",
		`delete from t`:                                                         "set effect: write",
		`commit`:                                                                "COMMIT cannot be run",
	} {
		wantErrandProblem(t, "sql", "query: "+strconv.Quote(query), want)
	}
	for query, want := range map[string]string{
		`delete from t where a = {{ input.a }}`: "",
		`{{ raw(input.a) }}`:                    "a write never allows",
		`delete from {{ raw(input.a) }}`:        "a write never allows",
		`/* */ END`:                             "END cannot be run",
		`copy t from stdin`:                     "COPY cannot be run",
	} {
		wantErrandProblem(t, "sql", "effect: write, query: "+strconv.Quote(query), want)
	}
}

func TestSQLValues(t *testing.T) {
	t.Parallel()
	r := newSQLRig(t, `CREATE TYPE mood AS ENUM ('sad', 'so so'); CREATE DOMAIN id AS bigint; CREATE DOMAIN ids AS id[];
		DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET DateStyle = German; ALTER DATABASE %1$I SET TimeZone = ''Asia/Kolkata'';
			ALTER DATABASE %1$I SET standard_conforming_strings = off', current_database()); END $$`)
	const input = `{"big": 9007199254740993, "huge": 123456789012345678901234567890, "price": 19.99, "none": null, "empty": "",
		"text": "'); drop table t; -- \\ é {{ x }}", "list": ["a\"b", "c,d", null, "NULL", "\\", ""], "grid": [[1, 2], [3, 4]], "object": {"id": 9007199254740993}}`
	columns := [][2]string{
		{`9007199254740993::bigint`, `9007199254740993`},
		{`123456789012345678901234567890::numeric`, `123456789012345678901234567890`},
		{`19.90::numeric`, `19.9`},
		{`9007199254740993.00`, `9007199254740993`},
		{`12345678901234567.89`, `"12345678901234567.89"`},
		{`1e-400::numeric > 0`, `true`},
		{`array[0.1::float8 + 0.2, 1e300, 0, -1.5, 'NaN', '-Infinity']`, `[0.30000000000000004,1e+300,0,-1.5,"NaN","-Infinity"]`},
		{`'NaN'::numeric`, `"NaN"`},
		{`'2025-01-06 09:00:00.25+01'::timestamptz`, `"2025-01-06T08:00:00.25Z"`},
		{`array['2025-01-06 09:00'::timestamp, 'infinity']`, `["2025-01-06T09:00:00","infinity"]`},
		{`'2025-01-06'::date`, `"2025-01-06"`},
		{`'09:30'::time`, `"09:30:00"`},
		{`'1 month 2 days 03:00:00'::interval`, `"P1M2DT3H"`},
		{`'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid`, `"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"`},
		{`'\x00ff'::bytea`, `"\\x00ff"`},
		{`'{"a": [9007199254740993, 0.12345678901234567890, 1e999, null]}'::json`, `{"a":[9007199254740993,"0.12345678901234567890","1e999",null]}`},
		{`array['so so'::mood, null]`, `["so so",null]`},
		{`'{}'::int[]`, `[]`},
		{`row(1, 'a')`, `"(1,a)"`},
		{`{{ input.big }}::bigint + 1`, `9007199254740994`},
		{`{{ input.huge }}::numeric`, `123456789012345678901234567890`},
		{`{{ input.price }} = 19.99`, `true`},
		{`{{ input.text }}`, `"'); drop table t; -- \\ é {{ x }}"`},
		{`{{ input.none }}::jsonb IS NULL`, `true`},
		{`{{ input.empty }}`, `""`},
		{`{{ input.list }}::text[]`, `["a\"b","c,d",null,"NULL","\\",""]`},
		{`{{ input.grid }}::int[]`, `[[1,2],[3,4]]`},
		{`{{ input.grid }}::jsonb[]`, `[[1,2],[3,4]]`},
		{`{{ [input.big] }}::ids`, `[9007199254740993]`},
		{`1 = ANY({{ [] }})`, `false`},
		{`{{ input.object }}::jsonb`, `{"id":9007199254740993}`},
		{`jsonb_typeof({{ "[1]" }})`, `"string"`},
	}
	var selected []string
	for i, column := range columns {
		selected = append(selected, fmt.Sprintf("%s AS c%d", column[0], i))
	}
	run := r.query("SELECT "+strings.Join(selected, ", "), "", input)
	output, err := graph.ParseJSON(run.Output)
	if err != nil {
		t.Fatal(errandOutcome(run))
	}
	row := output.(map[string]any)["rows"].([]any)[0].(map[string]any)
	for i, column := range columns {
		if got := string(graph.JSON(row[fmt.Sprint("c", i)])); got != column[1] {
			t.Errorf("%s gave %s, want %s", column[0], got, column[1])
		}
	}
	for query, want := range map[string]string{
		`SELECT 1 id, 2 id, 3 id_2`:              `{"columns":["id","id_3","id_2"],"count":1,"rows":[{"id":1,"id_2":3,"id_3":2}],"truncated":false}`,
		`SELECT 1 id WHERE false`:                `{"columns":["id"],"count":0,"rows":[],"truncated":false}`,
		`SELECT 'a' IN ({{ input.list }})`:       `sql_error …$1 is a list…= ANY(`,
		`SELECT 'a' = ANY({{ "{a,b}" }})`:        `sql_error …$1 is one value`,
		`SELECT {{ input.none }} IS NULL`:        `sql_error …{{ x }}::text (SQLSTATE 42P18)`,
		`SELECT * FROM missing`:                  `sql_error the query on c: relation "missing" does not exist (SQLSTATE 42P01)`,
		`SELECT 1 / (2 - generate_series(1, 3))`: `sql_error …division by zero`,
	} {
		r.want(r.query(query, "", input), want)
	}
}

func TestSQLReadsOnly(t *testing.T) {
	t.Parallel()
	r := newSQLRig(t, `CREATE TABLE t AS SELECT 1 a; CREATE SEQUENCE s;
		CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM t';
		CREATE FUNCTION unlock() RETURNS text LANGUAGE sql AS $$SELECT set_config('transaction_read_only', 'off', true)$$;
		CREATE FUNCTION reset() RETURNS text LANGUAGE sql AS $$SELECT set_config('transaction_read_only', NULL, true)$$;
		CREATE FUNCTION mark() RETURNS text LANGUAGE sql AS $$SELECT set_config('my.mark', 'left', false)$$`)
	raw := func(query string) *runtime.Run {
		return r.query("{{ raw(input.q) }}", "", string(graph.JSON(map[string]string{"q": query})))
	}
	for _, query := range []string{
		`COMMIT`, `SELECT 1; COMMIT; DELETE FROM t`, `SET TRANSACTION READ WRITE`, `DO $$ BEGIN DELETE FROM t; END $$`, `CALL p()`, `DELETE FROM t`,
		`COPY t TO STDOUT`, `LISTEN x`, `PREPARE TRANSACTION 'x'`, `SELECT pg_catalog.SET_CONFIG('transaction_read_only', NULL, true)`,
		`SELECT "set_config"('a.b', 'c', false)`, `SELECT U&"set\005fconfig"('a.b', 'c', false)`, `SELECT query_to_xml('select 1', true, true, '')`,
		`SELECT setval('s', 9)`, `SELECT pg_advisory_lock(1)`, "SELECT 1\x00", ``, `SELECT ` + strings.Repeat("1", 100_000),
	} {
		r.want(raw(query), "invalid_query the query was not run")
	}
	for _, query := range []string{
		`WITH gone AS (DELETE FROM t RETURNING a) SELECT * FROM gone`, `SELECT wipe()`, `EXPLAIN ANALYZE DELETE FROM t`, `SELECT * INTO u FROM t`, `SELECT * FROM t FOR UPDATE`,
	} {
		r.want(raw(query), "sql_error …(SQLSTATE 25006)")
	}
	r.want(raw(`SELECT unlock(), wipe()`), "sql_error …(SQLSTATE 25001)")
	r.want(raw(`SELECT $1`), "sql_error …takes 1 parameters")
	raw(`SELECT reset(), wipe()`) // Postgres 15 allows it, and it is never committed.
	r.wantRows(1)

	r.want(raw(`SELECT mark(), 'set_config; commit' b;`), `…"mark":"left"`)
	r.want(raw(`SELECT current_setting('my.mark', true) mark`), `…"mark":null`)
	r.want(r.query(`SELECT nextval('s')`, "", ""), "sql_error …(SQLSTATE 25006)")
}

func TestSQLLimits(t *testing.T) {
	t.Parallel()
	r := newSQLRig(t, `CREATE TABLE t (a int)`)
	const endless, wide = `SELECT generate_series(1, 1e15::bigint) n`, `SELECT repeat('x', 2000000) a, generate_series(1, 1e15::bigint)`
	r.want(r.query(`VALUES (1), (2)`, "max_rows: 2", ""), `…"count":2…"truncated":false`)
	r.want(r.query(endless, "max_rows: 2", ""), "too_many_rows …more than 2 rows")
	r.want(r.query(endless, "max_rows: 2, truncate: true", ""), `{"columns":["n"],"count":2,"rows":[{"n":1},{"n":2}],"truncated":true}`)
	r.want(r.query(wide, "", ""), "too_large …5 MiB")
	r.want(r.query(`SELECT repeat('x', n) a FROM (VALUES (1), (6000000)) v(n)`, "truncate: true", ""), `…"rows":[{"a":"x"}],"truncated":true`)
	r.want(r.query(`SELECT repeat('x', 6000000)`, "truncate: true", ""), "too_large")

	const insert = `INSERT INTO t SELECT generate_series(1, 5) RETURNING a`
	r.want(r.query(insert, "effect: write, max_rows: 1", ""), "failed too_many_rows …rolled back")
	r.want(r.query(`INSERT INTO t VALUES (1), (2) RETURNING repeat('x', 6000000 * (a - 1))`, "effect: write, truncate: true", ""), "failed too_large …rolled back")
	r.wantRows(0)
	r.want(r.query(insert, "effect: write, max_rows: 1, truncate: true", ""), `delivered …"count":5,"rows":[{"a":1}],"truncated":true`)
	r.wantRows(5)

	r.want(r.query(`SHOW statement_timeout`, "timeout: 40s", ""), `…"statement_timeout":"40s"`)
	r.exec(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET statement_timeout = 20000', current_database()); END $$`)
	r.want(r.query(`SHOW statement_timeout`, "timeout: 40s", ""), `…"statement_timeout":"20s"`)
	r.want(r.query(`DELETE FROM t WHERE pg_sleep(60) IS NOT NULL`, "effect: write, timeout: 200ms, retries: 0", ""), "failed ")
	r.wantRows(5)
}

func TestSQLMasksAPasswordUnlessRowsMayHaveItByChance(t *testing.T) {
	t.Parallel()
	r := newSQLRig(t, `CREATE ROLE masked LOGIN`)
	defer r.exec(`DROP ROLE masked`)
	for password, want := range map[string]string{
		"warehouse": "warehouse", "Analytics": "Analytics", "12345678": "12345678",
		"warehouse9": "[secret]", "qzKwTrbnXpLd": "[secret]", "correcthorsebattery": "[secret]",
	} {
		r.exec(`ALTER ROLE masked PASSWORD '` + password + `'`)
		r.conn.Username, r.conn.Password = "masked", password
		r.errandRig = newErrandRig(t, r.conn)
		r.want(r.query(`SELECT 'at `+password+`' a`, "", ""), `…{"a":"at `+want+`"}`)
	}
}
