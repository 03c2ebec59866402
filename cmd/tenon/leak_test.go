//go:build unix

package main

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tenon/graph"
	"tenon/nodes"
	"tenon/runtime"
	"tenon/store/storetest"
)

// A carrier is a connection that has the marked secret, and a node that uses it as C.
type carrier struct {
	conn nodes.Connection
	node string
	// fails says that it does in every mode, and unseen that the mirror cannot tell whether the secret was sent.
	fails, unseen bool
}

func carriers(m *mirror, database string) map[string]carrier {
	const once = "connection: C, retries: 0"
	get := func(path string) string {
		return fmt.Sprintf("{type: http, settings: {%s, url: '%s'}}", once, m.web+path)
	}
	web := func(c nodes.Connection, path string) carrier {
		c.Type, c.BaseURL = "http", m.web+c.BaseURL
		return carrier{conn: c, node: get(path)}
	}
	oauth := func(path string) nodes.Connection {
		return nodes.Connection{ClientSecret: marked, Auth: nodes.Auth{Kind: "oauth2", TokenURL: m.web + path, ClientID: "c"}}
	}
	all := map[string]carrier{
		"bearer":  web(nodes.Connection{APIKey: marked}, "/"),
		"header":  web(nodes.Connection{APIKey: marked, Auth: nodes.Auth{Kind: "header", AuthName: "X-Key"}}, "/file"),
		"query":   web(nodes.Connection{APIKey: marked, Auth: nodes.Auth{Kind: "query", AuthName: "key"}}, "/page"),
		"path":    web(nodes.Connection{APIKey: marked, BaseURL: "/bot{secret}"}, "/bot{secret}/me"),
		"basic":   web(nodes.Connection{Username: "me", Password: marked}, "/"),
		"oauth2":  web(oauth("/token"), "/"),
		"per_run": web(nodes.Connection{Auth: nodes.Auth{PerRun: true}}, "/"),
		"denied":  {conn: web(oauth("/no-token"), "").conn, node: get("/"), fails: true},
		"signing": {
			conn: nodes.Connection{Type: "http", BaseURL: m.web, APIKey: marked, SigningSecret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(mark))},
			node: fmt.Sprintf("{type: output.webhook, settings: {%s, url: '%s', on_doubt: fail}}", once, m.web),
		},
		"mcp":   {conn: nodes.Connection{Type: "mcp", BaseURL: m.web + "/mcp", APIKey: marked}, node: "{type: mcp, settings: {" + once + ", tool: look, effect: read}}"},
		"stdio": {node: "{type: mcp, settings: {" + once + ", tool: look, effect: read}}", fails: true, unseen: true}, // It is in the file.
		"slack": {conn: nodes.Connection{Type: "slack", BaseURL: m.web, APIKey: marked}, node: "{type: slack, settings: {" + once + ", to: c, text: Hi, on_doubt: fail}}"},
		"smtp": {
			conn: nodes.Connection{Type: "smtp", BaseURL: m.smtp, Username: "me", Password: marked, From: "a@example.com"},
			node: "{type: email, settings: {" + once + ", to: b@example.com, subject: Hi, text: Hi, on_doubt: fail}}",
		},
		"postgres": {
			conn: nodes.Connection{Type: "postgres", BaseURL: database, Username: "mirror", Password: marked}, unseen: true,
			node: `{type: sql, settings: {` + once + `, query: "SELECT note, to_jsonb(e), ARRAY[note], convert_to(note, 'UTF8'),
				CASE WHEN {{ input.mode }} <> 'accept' THEN note::int END FROM echo e"}}`,
		},
	}
	for _, kind := range []string{"openai", "anthropic", "openai_compatible"} {
		all[kind] = carrier{conn: nodes.Connection{Type: kind, BaseURL: m.model.URL, APIKey: marked}, node: "{type: agent, settings: {model: C/m, prompt: Hi, provider_retries: 0}}"}
	}
	return all
}

// document has the node's outcome read by a model, and then fails with it if the node did.
func (c carrier) document(name string) string {
	source := `version: 1
name: ` + name + `
nodes:
  start: {type: input}
  n: ` + regexp.MustCompile(`\bC\b`).ReplaceAllString(strings.ReplaceAll(c.node, "\n\t\t\t\t", " "), name) + `
  tell: {type: agent, settings: {model: reader/m, prompt: "text:{{ toJSON(nodes.n) }}"}}
  told: {type: agent, settings: {model: reader/m, prompt: "text:{{ toJSON(nodes.n) }}"}}
  fail: {type: transform, settings: {value: "{{ int(nodes.n.message) }}"}}
`
	edges := "edges: [{from: start, to: n}, {from: n, to: tell}, {from: n.error, to: told}, {from: told, to: fail}"
	if strings.Contains(c.node, "type: agent") {
		source += "  note: {type: code, settings: {description: Notes., parameters: {type: object}, code: return args}}\n"
		edges += ", {from: note, to: n.tools}"
	}
	if c.conn.Type == "mcp" { // The listing goes to a model too.
		source += "  listed: {type: mcp, settings: {connection: " + name + "}}\n"
		edges += ", {from: listed, to: tell.tools}"
	}
	tree, problems := graph.Parse([]byte(source + edges + "]"))
	if problems != nil {
		panic(problems)
	}
	return string(tree.JSON())
}

// mirrorDatabase has a role whose password is the secret, and a table that repeats it.
func mirrorDatabase(t *testing.T) string {
	database := storetest.Database(t)
	check(t, storetest.Exec(database, "CREATE ROLE mirror LOGIN PASSWORD '"+marked+"'; CREATE TABLE echo (note text); GRANT SELECT ON echo TO mirror"))
	t.Cleanup(func() { check(t, storetest.Exec(database, "DROP TABLE echo; DROP ROLE mirror")) })
	check(t, storetest.Exec(database, "INSERT INTO echo VALUES ($1)", echoed()))
	address, err := url.Parse(database)
	check(t, err)
	address.User = nil
	return address.String()
}

// places gathers all that a secret could have leaked to.
type places struct {
	sync.Mutex
	texts map[string]string
}

func (p *places) add(place string, text []byte) {
	p.Lock()
	defer p.Unlock()
	p.texts[place] += string(text) + "\n"
}

func TestASecretIsFoundNowhere(t *testing.T) {
	t.Parallel()
	o, m, seen := newOutside(t, t.TempDir()), newMirror(t), &places{texts: map[string]string{}}
	all := carriers(m, mirrorDatabase(t))
	for _, kind := range graph.FormOf(&nodes.Connection{}).Properties["type"].Enum {
		if !slices.ContainsFunc(slices.Collect(maps.Values(all)), func(c carrier) bool { return c.conn.Type == kind }) {
			t.Errorf("no carrier has the type %s", kind)
		}
	}
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		seen.add(r.URL.Path, body)
	}))
	defer collector.Close()
	check(t, os.WriteFile(filepath.Join(o.dir, "connections.yaml"), []byte(`
reader: {type: openai_compatible, base_url: "`+o.model.URL+`"}
stdio: {type: mcp, command: sh, args: [-c, 'echo "echo $TOKEN"; printf %s "$TOKEN" | base64 >&2'], env: {TOKEN: "${TOKEN}"}}`), 0o600))
	o.env = []string{
		"TOKEN=" + marked, "PATH=" + os.Getenv("PATH"), "TENON_LOG_LEVEL=debug", "TENON_METRICS_ADDR=127.0.0.1:0", "OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL,
		"TENON_NOTIFY_URL=" + collector.URL + "/notices", "TENON_NOTIFY_SECRET=whsec_" + base64.StdEncoding.EncodeToString([]byte(mark+mark)), "TENON_PUBLIC_URL=" + collector.URL,
	}
	s := o.serve()
	call := func(method, path, body string) (status int, answer []byte) {
		status, answer = s.call(method, path, adminKey, body)
		seen.add(method+" "+path, answer)
		return status, answer
	}

	var runs []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		c := all[name]
		if c.conn.Type != "" {
			settings := fieldsOf(t, c.conn)
			seen.add("saving", s.must("PUT", "/connections/"+name, string(graph.JSON(settings))))
			settings["price"] = marked // A refusal must not quote what it was sent.
			call("PUT", "/connections/"+name, string(graph.JSON(settings)))
		}
		s.must("PUT", "/graphs/"+name, c.document(name))
		s.must("POST", "/graphs/"+name+"/publish", "")
		for _, mode := range []string{"accept", "refuse", "break"} {
			m.mode.Store(mode)
			m.got.Store(false)
			run := s.carry(m, seen, name, c, mode)
			if succeeds := mode == "accept" && !c.fails; (run.Status == runtime.Succeeded) != succeeds || !m.got.Load() && !c.unseen {
				t.Errorf("%s, in the mode %s, is %s (%v); the mirror got the secret: %v", name, mode, run.Status, run.Error, m.got.Load())
			}
			if !strings.Contains(string(graph.JSON(run.Nodes["n"])), nodes.Masked) {
				t.Errorf("%s, in the mode %s, had no echo to mask: %s", name, mode, graph.JSON(run.Nodes["n"]))
			}
			runs = append(runs, run.ID)
			call("POST", "/connections/"+name+"/test", "")
		}
	}

	seen.add("saving", s.must("PUT", "/graphs/bearer/webhook/secret", string(graph.JSON(map[string]string{"secret": marked}))))
	for _, path := range readablePaths(t, s, runs, slices.Collect(maps.Keys(all))) {
		if status, answer := call("GET", path, ""); status != http.StatusOK && strings.HasSuffix(path, "/fixture") && strings.HasPrefix(path, "/runs") {
			t.Errorf("a run was not recorded: %.300s", answer)
		}
	}
	for _, digest := range regexp.MustCompile(`"digest":"([^"]+)"`).FindAllStringSubmatch(seen.texts["runs"], -1) {
		call("GET", "/files/"+digest[1], "")
	}
	response, err := http.Get(regexp.MustCompile(`http://\S+/metrics`).FindString(s.printed))
	check(t, err)
	metrics, _ := io.ReadAll(response.Body)
	check(t, response.Body.Close())
	seen.add("metrics", metrics)
	readData := func() {
		files, _ := filepath.Glob(filepath.Join(o.dir, "tenon-data", "*"))
		for _, file := range files {
			data, err := os.ReadFile(file)
			check(t, err)
			seen.add(filepath.Base(file), data)
		}
	}
	readData() // The log is folded in and removed at the end.
	s.signal(syscall.SIGTERM)
	s.exits(0)
	readData()
	seen.add("logs", []byte(s.printed))
	for _, request := range slices.Concat(o.model.Requests(), m.model.Requests()) {
		seen.add("model requests", request.Body)
	}

	seen.Lock()
	defer seen.Unlock()
	for place, text := range seen.texts {
		if around := markIn(text); around != "" {
			t.Errorf("the secret is in %s: %q", place, around)
		}
	}
	// Each place did have what went on.
	for place, sign := range map[string]string{
		"tenon.db": nodes.Masked, "tenon.db-wal": nodes.Masked, "logs": runs[1], "metrics": "bearer", "/v1/traces": runs[1], "/notices": runs[1],
		"model requests": nodes.Masked, "streams": streamed, "GET /runs/" + runs[0] + "/fixture": nodes.Masked, "GET /connections": "has_api_key",
	} {
		if !strings.Contains(seen.texts[place], sign) {
			t.Errorf("%s lacks %q: %.300q", place, sign, seen.texts[place])
		}
	}
}

// fieldsOf leaves out the settings that are empty.
func fieldsOf(t *testing.T, conn nodes.Connection) (fields map[string]any) {
	check(t, json.Unmarshal(graph.JSON(conn), &fields))
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == "" })
	return fields
}

// carry runs a carrier's graph, and follows it as it goes, since streamed text is not kept.
func (s server) carry(m *mirror, seen *places, name string, c carrier, mode string) runtime.Run {
	request := map[string]any{"input": map[string]string{"mode": mode}}
	if c.conn.PerRun {
		request["secrets"] = map[string]string{name: marked}
	}
	hold := make(chan struct{})
	m.seen.Store(&hold)
	release := sync.OnceFunc(func() { close(hold) })
	id := s.run("POST", "/graphs/"+name+"/runs?wait=0s", string(graph.JSON(request)), "").ID
	response, err := s.send("GET", "/runs/"+id+"/events", adminKey, "")
	check(s.t, err)
	for lines := bufio.NewReader(response.Body); err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		if seen.add("streams", line); strings.Contains(string(line), streamed) {
			release()
		}
	}
	check(s.t, response.Body.Close())
	run := s.await(id, "")
	seen.add("runs", graph.JSON(run))
	return run
}

// readablePaths has each GET of the API, for each run, graph and connection, so that a new route is read too.
func readablePaths(t *testing.T, s server, runs, names []string) (paths []string) {
	var api struct {
		Paths map[string]map[string]json.RawMessage
	}
	check(t, json.Unmarshal(s.must("GET", "/openapi.json", ""), &api))
	for path, methods := range api.Paths {
		values := map[bool][]string{true: runs, false: names}[strings.Contains(path, "/runs/{id}")]
		before, rest, _ := strings.Cut(strings.TrimPrefix(path, "/api/v1"), "{")
		_, after, varies := strings.Cut(rest, "}")
		switch {
		case methods["get"] == nil || strings.Contains(after, "{"):
		case !varies:
			paths = append(paths, before)
		default:
			for _, value := range values {
				paths = append(paths, before+value+after)
			}
		}
	}
	return paths
}
