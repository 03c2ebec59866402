package web

import (
	"context"
	"encoding/json"
	"flag"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/fixtures"
	"tenon/nodes"
	"tenon/nodes/builtin"
	"tenon/nodes/model"
	"tenon/runtime"
	"tenon/store"
	"tenon/store/storetest"
)

var (
	schemathesisArgs     = flag.String("schemathesis", "--phases fuzzing --max-examples 5 --seed 1", "what Schemathesis is to generate")
	schemathesisPostgres = flag.Bool("schemathesis-postgres", false, "run it against Postgres")
)

// The checks for a 5xx and for a mismatch with the document. That every valid request succeeds is not one: a schema cannot say which graphs exist.
const schemathesisChecks = "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance," +
	"response_schema_conformance,negative_data_rejection,missing_required_header,unsupported_method"

// dialling are the operations that reach an address by themselves. They get no generated data, only their own tests' examples.
var dialling = regexp.MustCompile(`^/(connections/[^/]+/|authorizations)`)

func TestSchemathesisFindsNothing(t *testing.T) {
	t.Parallel()
	program, err := filepath.Abs(installed(t, "../.venv/bin/schemathesis", "make .venv/installed"))
	must(t, err)
	// Generated connections go to a server of their own, which is asked nothing else, and so never uses one.
	s, keeper := newSealedSite(t), newSealedSite(t)
	runs := s.seedForSchemathesis()
	person := s.member("admin")
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, hangUp := context.WithCancel(r.Context())
		defer hangUp()
		w, r = firstFlush{w, hangUp}, r.WithContext(ctx)
		switch path := strings.TrimPrefix(r.URL.Path, prefix); {
		case dialling.MatchString(path): // A generated name has a slash in it.
			r.URL.Path, r.URL.RawPath = prefix+"/nowhere", ""
		case strings.HasPrefix(path, "/connections"):
			keeper.server.ServeHTTP(w, r)
			return
		case strings.HasPrefix(path, "/account/"):
			r.Header.Del("Authorization")
			r.Header.Set("Cookie", person["Cookie"])
		}
		s.server.ServeHTTP(w, r)
	}))
	defer front.Close()

	dir := t.TempDir()
	config, err := os.ReadFile("testdata/schemathesis.toml")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "schemathesis.toml"), config, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "runs.dict"), []byte(strings.Join(runs, "\n")), 0o600))
	command := exec.CommandContext(t.Context(), program, append([]string{
		"run", front.URL + prefix + "/openapi.json", "--header", "Authorization: Bearer " + adminKey, "--checks", schemathesisChecks,
		"--exclude-path-regex", dialling.String(), "--max-redirects", "0", "--request-timeout", "90",
		"--generation-with-security-parameters", "false", "--no-shrink", "--generation-database", "none", "--suppress-health-check", "all", "--warnings", "off",
	}, strings.Fields(*schemathesisArgs)...)...)
	command.Dir, command.Env = dir, []string{"NO_COLOR=1", "HOME=" + dir} // With no proxy from the environment.
	out, err := command.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Errorf("%v\nThe servers logged:\n%s%s", err, s.log, keeper.log)
	}
}

// seedForSchemathesis replaces the examples by graphs that name no address, and returns the quoted ids of some runs.
func (s *site) seedForSchemathesis() (runs []string) {
	graphs, err := s.config.Store.Graphs(s.t.Context())
	must(s.t, err)
	for _, example := range graphs {
		must(s.t, s.config.Store.DeleteGraph(s.t.Context(), example.Name, store.AnyRevision))
	}
	sources := map[string]string{
		"fails": failing("fails"), "hooked": hookedEcho,
		"asks": strings.Replace(echo("asks"), `output.response, settings: {value: "{{ input }}"}`, "approval, settings: {message: Go on}", 1),
	}
	for _, name := range []string{"echo", "spare1", "spare2", "spare3"} {
		sources[name] = echo(name)
	}
	for name, source := range sources {
		s.publish(name, source)
		runs = append(runs, s.expect(call{route: "POST /graphs/" + name + "/runs?wait=60s", status: 200}).raw("id"))
	}
	return runs
}

// firstFlush ends a stream once it has begun, since one about a waiting run never would.
type firstFlush struct {
	http.ResponseWriter
	hangUp func()
}

func (f firstFlush) Flush() { f.hangUp() }

// newSealedSite is a server that has no connection, no node that starts a process, and a world with no outside.
func newSealedSite(t *testing.T) *site {
	s := &site{t: t, log: &logBuffer{}, receiver: &receiver{}}
	log := slog.New(slog.NewTextHandler(s.log, nil))
	opts := store.Options{Dir: t.TempDir(), Log: log}
	if *schemathesisPostgres {
		opts.URL, opts.SecretKey = storetest.Database(t), storetest.SecretKey
	}
	db, err := store.Open(t.Context(), opts)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	connections, _ := runtime.NewConnections(db, nil, func(string) (string, bool) { return "", false })
	types := nodes.NewRegistry(slices.DeleteFunc(builtin.Registry().Types(), func(t nodes.Type) bool { return t.Name == "code" })...)
	engine := runtime.New(runtime.Config{Store: db, Types: types, World: sealedWorld{runtime.Live(connections)}, Scripted: fixtures.PlayWorld, Log: log})
	served := make(chan error)
	go func() { served <- engine.Serve(t.Context(), func() {}) }()
	t.Cleanup(func() { must(t, <-served) })

	s.config = Config{Store: db, Engine: engine, Connections: connections, Types: types, AdminKey: adminKey, Log: log}
	s.server, err = New(t.Context(), s.config)
	must(t, err)
	listener := httptest.NewServer(s.server)
	t.Cleanup(listener.Close)
	s.url = listener.URL
	return s
}

// sealedWorld embeds nothing, so that a new way out of a World does not compile until it is refused here.
type sealedWorld struct{ live nodes.World }

func sealed() error { return nodes.Errorf("unknown_connection", "this server has no outside") }

func (w sealedWorld) Now() time.Time                                   { return w.live.Now() }
func (w sealedWorld) Sleep(ctx context.Context, d time.Duration) error { return w.live.Sleep(ctx, d) }
func (w sealedWorld) Go(task func())                                   { w.live.Go(task) }
func (w sealedWorld) Parallel(tasks []func())                          { w.live.Parallel(tasks) }
func (sealedWorld) Facts(nodes.Connection, string) model.Facts         { return model.Facts{} }

func (sealedWorld) Connection(context.Context, string, nodes.Purpose) (nodes.Connection, error) {
	return nodes.Connection{}, sealed()
}

func (sealedWorld) Model(context.Context, nodes.Site, nodes.Connection, model.Request, func(string)) (model.Response, error) {
	return model.Response{}, sealed()
}

func (sealedWorld) HTTP(nodes.Site, *http.Request) (*http.Response, error) { return nil, sealed() }

func (sealedWorld) Errand(context.Context, nodes.Site, nodes.Errand) (json.RawMessage, error) {
	return nil, sealed()
}
