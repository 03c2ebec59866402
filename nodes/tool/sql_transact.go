package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"tenon/graph"
	"tenon/nodes"
)

// sqlBegin fixes how values are spelled, and sets the time limits unless the role's own are shorter.
// Its SELECT also takes the snapshot, after which a transaction cannot be set to read-write.
const sqlBegin = `BEGIN %s;
SET LOCAL standard_conforming_strings = on; SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = iso_8601;
SET LOCAL bytea_output = hex; SET LOCAL extra_float_digits = 3;
SELECT pg_catalog.set_config(name, least(nullif(setting::int, 0), %d)::text, true) FROM pg_catalog.pg_settings
WHERE name IN ('statement_timeout', 'idle_in_transaction_session_timeout')`

// transact runs a statement on a connection of its own. Only a write is ever committed: closing rolls all else back.
func (a sqlAction) transact(ctx context.Context, dial nodes.Dial, to nodes.Connection, statement sqlStatement) (json.RawMessage, error) {
	config, err := postgresConfig(to, dial)
	if err != nil {
		return nil, nodes.Errorf("invalid_connection", "the connection %q: %v", a.Connection, err)
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, sqlNotDone(err, to)
	}
	defer func() { _ = conn.Close(ctx) }()

	result, err := a.execute(ctx, conn, statement, rowMasker(to))
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		cause := nodes.Errorf("timeout", "%s was stopped after %s, and changed nothing", a.what(), time.Duration(a.Timeout))
		return nil, &nodes.Failure{Refused: true, Transient: true, Cause: cause}
	case err != nil:
		return nil, sqlNotDone(err, to)
	case !a.writes():
		return graph.JSON(result), nil
	}
	if err := a.overflow(result); err != nil {
		return nil, err
	}
	if err := conn.Exec(ctx, "COMMIT").Close(); err != nil {
		return nil, sqlCommitFailed(err, to)
	}
	return graph.JSON(result), nil
}

func (a sqlAction) execute(ctx context.Context, conn *pgconn.PgConn, statement sqlStatement, masker *nodes.Masker) (sqlResult, error) {
	mode := "READ ONLY"
	if a.writes() {
		mode = "READ WRITE"
	}
	limit := min(max(time.Duration(a.Timeout).Milliseconds(), 1), math.MaxInt32)
	if err := conn.Exec(ctx, fmt.Sprintf(sqlBegin, mode, limit)).Close(); err != nil {
		return sqlResult{}, err
	}
	// The server refuses to prepare more than one statement.
	described, err := conn.Prepare(ctx, "", statement.Query, nil)
	if err != nil {
		return sqlResult{}, err
	}
	types, err := readSQLTypes(ctx, conn, described)
	if err != nil {
		return sqlResult{}, err
	}
	values, err := types.bind(described.ParamOIDs, statement.Parameters)
	if err != nil {
		return sqlResult{}, err
	}
	return a.collect(ctx, conn, conn.ExecParams(ctx, statement.Query, values, described.ParamOIDs, nil, nil), types, masker)
}

// collect holds no more rows than it may keep. Past them a read is cancelled, and a write runs to its end.
func (a sqlAction) collect(ctx context.Context, conn *pgconn.PgConn, reader *pgconn.ResultReader, types sqlTypes, masker *nodes.Masker) (sqlResult, error) {
	fields := reader.FieldDescriptions()
	result := sqlResult{Rows: []json.RawMessage{}, Columns: sqlColumns(fields)}
	for size := 0; reader.NextRow(); {
		if result.Truncated {
			continue
		}
		row := make(map[string]any, len(fields))
		for i, text := range reader.Values() {
			value := types.value(fields[i].DataTypeOID, text)
			if masker != nil {
				value = maskSQLValue(value, masker)
			}
			row[result.Columns[i]] = value
		}
		encoded := graph.JSON(row)
		if size += len(encoded) + len(","); len(result.Rows) < a.MaxRows && size <= maxSQLResult {
			result.Rows = append(result.Rows, encoded)
			continue
		}
		if result.Truncated = true; !a.writes() {
			cancelSQL(ctx, conn)
			return result, nil
		}
	}
	tag, err := reader.Close()
	if _, huge := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); huge {
		if result.Truncated = true; a.writes() {
			return result, a.tooLarge()
		}
		return result, nil
	}
	result.Count = int(tag.RowsAffected())
	return result, err
}

// cancelSQL only spares the server some work: it also stops when it finds the connection closed.
func cancelSQL(ctx context.Context, conn *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = conn.CancelRequest(ctx)
}

// sqlPassing are the states that another attempt may not meet: a serialization failure, a deadlock,
// a lock that was held, too many connections, a server that stops or starts, and a pooler's lost link.
var sqlPassing = []string{"40001", "40P01", "55P03", "53300", "57P01", "57P02", "57P03", "08000", "08001", "08003", "08006"}

// sqlNotDone classes a failure that came before any COMMIT.
func sqlNotDone(err error, from nodes.Connection) error {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return fmt.Errorf("%w: %w", nodes.ErrNotSent, err) // A Declined or a Failure within it still counts as itself.
	}
	hint := refusal.Hint
	switch refusal.Code {
	case "42P18":
		hint = "Give the value a type, as in {{ x }}::text"
	case "25006":
		hint = "This query can only read"
	}
	message := fmt.Sprintf("%.500s", from.Mask(refusal.Message))
	for _, more := range []string{refusal.Detail, hint} {
		if more != "" {
			message += fmt.Sprintf(". %.500s", strings.TrimSuffix(from.Mask(more), "."))
		}
	}
	return &nodes.Declined{Message: fmt.Sprintf("%s (SQLSTATE %s)", message, refusal.Code), Transient: slices.Contains(sqlPassing, refusal.Code)}
}

// sqlCommitFailed leaves the outcome unknown, unless the server itself says that it rolled back.
// A session that is ended, or a pooler that lost its link, says nothing of the transaction.
func sqlCommitFailed(err error, from nodes.Connection) error {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if ok && refusal.SeverityUnlocalized == "ERROR" && refusal.Code != "40003" && !strings.HasPrefix(refusal.Code, "08") {
		return sqlNotDone(err, from)
	}
	return fmt.Errorf("during COMMIT: %w", err)
}

var sqlState = regexp.MustCompile(`\(SQLSTATE ([0-9A-Z]{5})\)$`)

// withSQLState copies the state that ends a refusal, real or scripted, to its details, for an error port to test.
func withSQLState(err error) error {
	if failure, ok := errors.AsType[*nodes.Failure](err); ok {
		if match := sqlState.FindStringSubmatch(failure.Cause.Message); match != nil {
			failure.Cause.Details = graph.JSON(map[string]string{"sqlstate": match[1]})
		}
	}
	return err
}
