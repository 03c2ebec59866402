package store

import (
	"database/sql"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/pressly/goose/v3"

	"tenon/store/storetest"
)

// firstRows is a published graph, a deleted example and a waiting run, as the first schema has them.
const firstRows = `
INSERT INTO documents (digest, source) VALUES ('d', 'text');
INSERT INTO graphs (name, revision, version, last_version, published, deleted, source) VALUES ('g', 1, 1, 1, 'd', FALSE, 'text');
INSERT INTO graphs (name, deleted) VALUES ('gone', TRUE);
INSERT INTO versions (graph, number, document, created_at) VALUES ('g', 1, 'd', '2030-05-01 12:00:00+00:00');
INSERT INTO runs (id, graph, version, document, status, user_id, conversation, request_digest, epoch, stopped, inbox_len, created_at)
	VALUES ('r', 'g', 1, 'd', 'waiting', '', '', '', 1, FALSE, 0, '2030-05-01 12:00:00+00:00');
INSERT INTO events (run_id, seq, type, node, step, at, data) VALUES ('r', 1, 'run.started', '', '', '2030-05-01 12:00:00+00:00', '{}');
INSERT INTO marks (name, value) VALUES ('seeded', '');`

func TestADatabaseOfTheFirstSchemaOpensWhole(t *testing.T) {
	upgrade := func(t *testing.T, driver, dsn string, dialect goose.Dialect, folder string, opts Options) {
		ctx, old := t.Context(), must(sql.Open(driver, dsn))
		must(must(goose.NewProvider(dialect, old, must(fs.Sub(migrations, "migrations/"+folder)))).UpTo(ctx, 1))
		must(old.ExecContext(ctx, firstRows))
		is(t, old.Close(), nil)

		s := open(t, opts)
		equal(t, string(must(s.Version(ctx, "g", 0)).Source), "text")
		is(t, s.Post(ctx, "r", "question", []byte("{}"), false), nil)
		run := must(s.Claim(ctx, "r", nil, 0))
		is(t, s.Append(ctx, Commit{RunID: "r", Epoch: run.Epoch, Events: numbered(2, 2), Status: "succeeded", InboxRead: 1, At: later}), nil)
		_, events, _, err := s.Journal(ctx, "r", 0)
		is(t, err, nil)
		equal(t, len(events), 2)

		is(t, s.SeedGraphs(ctx, []Draft{{Name: "g", Source: []byte("example")}, {Name: "gone"}, {Name: "new"}}), nil)
		equal(t, string(must(s.Graph(ctx, "g")).Source), "text")
		is(t, errOf(s.Graph(ctx, "gone")), ErrNotFound)
		is(t, errOf(s.Graph(ctx, "new")), nil)
	}
	t.Run("sqlite", func(t *testing.T) {
		dir := t.TempDir()
		upgrade(t, "sqlite", writerDSN(filepath.Join(dir, "tenon.db")), goose.DialectSQLite3, "sqlite", Options{Dir: dir})
	})
	t.Run("postgres", func(t *testing.T) {
		url := storetest.Database(t)
		upgrade(t, "pgx", url, goose.DialectPostgres, "postgres", postgresOptions(url))
	})
}
