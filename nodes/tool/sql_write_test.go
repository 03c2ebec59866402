package tool_test

import (
	"bytes"
	"context"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"tenon/nodes"
)

func TestSQLWrites(t *testing.T) {
	t.Parallel()
	r := newSQLRig(t, `CREATE TABLE t (a int UNIQUE, b int UNIQUE DEFERRABLE INITIALLY DEFERRED); CREATE SEQUENCE tries;
		CREATE FUNCTION clash() RETURNS int LANGUAGE plpgsql AS $$ BEGIN
			CASE nextval('tries') WHEN 1 THEN RAISE deadlock_detected; WHEN 2 THEN RAISE serialization_failure; ELSE RETURN 7; END CASE; END $$;
		CREATE TABLE doomed (a int);
		CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(60); END $$;
		CREATE CONSTRAINT TRIGGER die AFTER INSERT ON doomed INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION die()`)
	const write = "effect: write"
	r.want(r.query(`INSERT INTO t VALUES ({{ input.a }}, 1)`, write, `{"a": 1}`), `delivered {"columns":[],"count":1,"rows":[],"truncated":false}`)
	duplicate := r.query(`INSERT INTO t VALUES (1, 2)`, write, "")
	r.want(duplicate, "failed sql_error …Key (a)=(1) already exists")
	wantErrandText(t, string(duplicate.Error.Details), `{"sqlstate":"23505"}`)
	r.want(r.query(`INSERT INTO t VALUES (2, 1)`, write, ""), "failed sql_error …Key (b)=(1) already exists")
	r.want(r.query(`INSERT INTO t VALUES (clash()) RETURNING a`, write, ""), `delivered …{"a":7}`)
	r.wantRows(2)
	r.want(r.query(`INSERT INTO doomed VALUES (1)`, write+", on_doubt: fail", ""), "in_doubt in_doubt …during COMMIT")
}

// sqlCutConn loses the reply to what was last sent, once that has the word.
type sqlCutConn struct {
	net.Conn
	word []byte
	cut  atomic.Bool
}

func (c *sqlCutConn) Write(p []byte) (int, error) {
	if bytes.Contains(p, c.word) {
		c.cut.Store(true)
	}
	return c.Conn.Write(p)
}

func (c *sqlCutConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if c.cut.Load() {
		_ = c.Close()
		return 0, net.ErrClosed
	}
	return n, err
}

func TestSQLCutWrite(t *testing.T) {
	t.Parallel()
	r := newSQLRig(t, `CREATE TABLE t (a text)`)
	cutAt := func(word string) sqlRig {
		r.world.dial = func(dial nodes.Dial) nodes.Dial {
			return func(ctx context.Context, network, address string) (net.Conn, error) {
				conn, err := dial(ctx, network, address)
				return &sqlCutConn{Conn: conn, word: []byte(word)}, err
			}
		}
		return r
	}
	const insert = `INSERT INTO t VALUES ({{ "bound value" }})`
	r.want(cutAt("bound value").query(insert, "effect: write", ""), "failed no_connection")
	r.wantRows(0)

	run := cutAt("COMMIT").query(insert, "effect: write", "")
	r.want(run, "in_doubt")
	wantErrandText(t, string(run.Pending[0].Preview), `{"connection":"c","query":"INSERT INTO t VALUES ($1)","parameters":["bound value"]}`)
	r.wantRows(1)
}

func TestSQLTakesNothingFromTheEnvironment(t *testing.T) {
	r := newSQLRig(t, `SELECT`)
	address, _ := url.Parse(r.conn.BaseURL)
	passwords, services := filepath.Join(t.TempDir(), "pgpass"), filepath.Join(t.TempDir(), "services")
	for path, text := range map[string]string{passwords: "*:*:*:*:" + r.conn.Password, services: "[own]\nsearch_path=leaked\npassword=" + r.conn.Password} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, value := range map[string]string{
		"PGPASSWORD": r.conn.Password, "PGPASSFILE": passwords, "PGSERVICE": "own", "PGSERVICEFILE": services, "PGOPTIONS": "-c search_path=leaked",
		"PGSSLMODE": "verify-full", "PGSSLROOTCERT": passwords, "PGTZ": "Asia/Tokyo", "PGTARGETSESSIONATTRS": "standby", "PGREQUIREAUTH": "none", "PGAPPNAME": "leaked",
	} {
		t.Setenv(name, value)
	}
	with := func(query, password string) sqlRig {
		address.RawQuery = query
		r.world.conn.BaseURL, r.world.conn.Password = address.String(), password
		return r
	}
	const leaks = `SELECT count(*) n FROM pg_settings WHERE setting IN ('leaked', 'Asia/Tokyo')`
	r.want(with("", r.conn.Password).query(leaks, "", ""), `…{"n":0}`)
	r.want(with("search_path=shop&dbname=postgres", r.conn.Password).query(`SELECT current_setting('search_path') || current_database() a`, "", ""), `…"shoppostgres"`)
	r.want(with("", "").query(leaks, "", ""), "sql_error …password")
	r.want(with("passfile="+passwords, "").query(leaks, "", ""), `invalid_connection …"passfile"`)
	refused := with("sslmode=maybe", r.conn.Password).query(leaks, "", "")
	if r.want(refused, "invalid_connection …sslmode is invalid"); strings.Contains(refused.Error.Message, r.conn.Password) {
		t.Error("the error has the password")
	}
}
