//go:build linux

package crashtest

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"tenon/store/storetest"
)

const adminKey = "the-admin-key-of-the-crash-tests"

// setup says what a cluster is made of.
type setup struct {
	// database is a Postgres URL, or empty for SQLite in the folder data, which is a new one if unset.
	database, data string
	// commands are "serve" and "worker".
	commands []string
	// lease is the default if unset.
	lease      time.Duration
	idempotent bool
}

func oneOnSQLite(testing.TB) setup { return setup{commands: []string{"serve"}} }

func threeOnPostgres(t testing.TB) setup { return threeOn(storetest.Database(t)) }

func threeOn(database string) setup {
	return setup{database: database, commands: []string{"serve", "serve", "worker"}, lease: time.Second}
}

var databases = map[string]func(testing.TB) setup{"SQLite": oneOnSQLite, "Postgres": threeOnPostgres}

// A cluster is the processes on one database, with the graphs of testdata published.
type cluster struct {
	setup
	*outside
	t   testing.TB
	dir string
	// db is the test's own way into the database. It connects when it is first used.
	db *sql.DB
	// unavailable counts the answers of 503.
	unavailable atomic.Int32

	membersMu sync.Mutex
	members   []*process
	launched  int
}

func newCluster(t testing.TB, s setup) *cluster {
	c := &cluster{setup: s, outside: newOutside(t), t: t, dir: t.TempDir()}
	if c.data == "" {
		c.data = filepath.Join(c.dir, "data")
	}
	driver, address := "pgx", c.database
	if c.database == "" {
		driver, address = "sqlite", "file:"+filepath.Join(c.data, "tenon.db")+"?mode=ro&_busy_timeout=10000"
	}
	var err error
	c.db, err = sql.Open(driver, address)
	check(t, err, os.WriteFile(filepath.Join(c.dir, "connections.yaml"), fmt.Appendf(nil,
		"model: {type: openai_compatible, base_url: '%s', api_key: '${PROCESS}'}\nreceiver: {type: http, base_url: '%s', api_key: '${PROCESS}'}\n",
		c.model.URL, c.receiver.URL), 0o600))
	c.db.SetMaxOpenConns(4)
	t.Cleanup(func() { check(t, c.db.Close()) })
	for _, command := range s.commands {
		c.add(command)
	}

	// The time in a body shows whether a repeat was rendered again.
	write := `body: {run: "{{ run.id }}", at: "{{ now() }}"}, timeout: 1h`
	if s.idempotent {
		write += ", idempotent: true, retries: 20"
	}
	for name := range writesOf {
		source, err := os.ReadFile(filepath.Join("testdata", name+".yaml"))
		check(t, err)
		document := strings.NewReplacer("$URL", c.receiver.URL, "$WRITE", write).Replace(string(source))
		check(t, c.call(t.Context(), "PUT", "/graphs/"+name, "", document, nil), c.call(t.Context(), "POST", "/graphs/"+name+"/publish", "", "", nil))
	}
	return c
}

// add starts one more process, and returns once it is ready.
func (c *cluster) add(command string) {
	p := c.launch(command)
	p.awaitReady()
	c.admit(p)
}

func (c *cluster) launch(command string) *process {
	env := []string{"TENON_ADDR=127.0.0.1:0", "TENON_CONNECTIONS=connections.yaml", "TENON_ADMIN_KEY=" + adminKey, "TENON_DATA=" + c.data}
	if c.database != "" {
		env = append(env, "TENON_DATABASE="+c.database, "TENON_SECRET_KEY="+storetest.SecretKey)
	}
	if c.lease != 0 {
		env = append(env, "TENON_LEASE="+c.lease.String())
	}
	c.launched++
	return launch(c.t, fmt.Sprint("process-", c.launched), c.dir, env, command)
}

// replace starts a process in place of one that has ended.
func (c *cluster) replace(p *process) { c.add(p.cmd.Args[1]) }

func (c *cluster) admit(p *process) {
	c.membersMu.Lock()
	defer c.membersMu.Unlock()
	c.members = append(c.members, p)
}

// withdraw keeps new requests from a process. It returns the one with this name or, failing that, the oldest.
func (c *cluster) withdraw(name string) *process {
	c.membersMu.Lock()
	defer c.membersMu.Unlock()
	i := max(0, slices.IndexFunc(c.members, func(p *process) bool { return p.name == name }))
	p := c.members[i]
	c.members = slices.Delete(c.members, i, i+1)
	if !p.alive() {
		c.t.Errorf("%s ended by itself", p.name)
	}
	return p
}

func (c *cluster) processes() []*process {
	c.membersMu.Lock()
	defer c.membersMu.Unlock()
	return slices.Clone(c.members)
}

var errTryAgain = errors.New("no server answered")

// A refusal is an answer that trying again will not change.
type refusal struct {
	status int
	text   string
}

func (r refusal) Error() string { return fmt.Sprint(r.status, " ", r.text) }

// call repeats a request, as a client would, until some server gives an answer other than 503.
func (c *cluster) call(ctx context.Context, method, path, key, body string, into any) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for ; ; time.Sleep(20 * time.Millisecond) {
		err := c.try(ctx, method, path, key, body, into)
		if err == nil {
			return nil
		}
		if !errors.Is(err, errTryAgain) || ctx.Err() != nil {
			return fmt.Errorf("%s %s: %w", method, path, err)
		}
	}
}

func (c *cluster) try(ctx context.Context, method, path, key, body string, into any) error {
	servers := slices.DeleteFunc(c.processes(), func(p *process) bool { return p.url == "" || !p.alive() })
	if len(servers) == 0 {
		return errTryAgain
	}
	request, err := http.NewRequestWithContext(ctx, method, servers[rand.N(len(servers))].url+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	if request.Header.Set("Authorization", "Bearer "+adminKey); key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return errors.Join(errTryAgain, err)
	}
	answer, err := io.ReadAll(response.Body)
	switch err = errors.Join(err, response.Body.Close()); {
	case err != nil:
		return errors.Join(errTryAgain, err)
	case response.StatusCode == http.StatusServiceUnavailable:
		c.unavailable.Add(1)
		return fmt.Errorf("%w: %s", errTryAgain, answer)
	case response.StatusCode >= 300:
		return refusal{response.StatusCode, string(answer)}
	case into == nil:
		return nil
	}
	return json.Unmarshal(answer, into)
}

// count runs a query that gives one number.
func (c *cluster) count(query string, args ...any) (n int) {
	c.t.Helper()
	check(c.t, c.db.QueryRow(query, args...).Scan(&n))
	return n
}

// checkIntent fails the test if the database, at the moment that a write arrives, lacks its intent.
// It reports false if the database cannot be asked.
func (c *cluster) checkIntent(a arrival) bool {
	data := "CAST(data AS TEXT)"
	if c.database != "" {
		data = "convert_from(data, 'UTF8')"
	}
	var intents int
	err := c.db.QueryRow("SELECT count(*) FROM events WHERE run_id = $1 AND type = 'effect.intended' AND "+data+" LIKE $2", a.run, "%"+a.key+"%").Scan(&intents)
	if err == nil && intents == 0 {
		c.t.Errorf("%+v arrived, and its intent is not stored", a)
	}
	return err == nil
}
