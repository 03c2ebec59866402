package web

import (
	"bufio"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/tidwall/gjson"

	"tenon/store"
)

// expectedAccess reads testdata/access.txt: for each route, the callers whom it lets in, and then its audit entry or "-".
func expectedAccess(t *testing.T) map[string][]string {
	text, err := os.ReadFile("testdata/access.txt")
	must(t, err)
	routes := map[string][]string{}
	for lines := bufio.NewScanner(strings.NewReader(string(text))); lines.Scan(); {
		if row := strings.Fields(lines.Text()); len(row) > 0 && row[0] != "#" {
			routes[row[0]+" "+row[1]] = row[2:]
		}
	}
	return routes
}

func TestEveryRouteAgainstEveryCaller(t *testing.T) {
	t.Parallel()
	s := newSite(t, sendAnswer)
	s.server.router.GET("/undeclared", func(c *gin.Context) { c.Status(http.StatusOK) })
	s.server.gate.strangers = newRates(DefaultRateLimit, DefaultRateLimit)
	run, _ := s.waitingRun()
	type someone struct {
		name string
		// mark is the caller's letter in the table.
		mark   string
		header headers
	}
	callers := []someone{
		{"nobody", "n", anonymous},
		{"an empty key", "n", headers{"Authorization": "Bearer"}},
		{"a wrong key", "n", headers{"Authorization": "Bearer " + adminKey + "x"}},
		{"another scheme", "n", headers{"Authorization": "Basic " + adminKey}},
		{"a wrong cookie", "n", headers{"Authorization": "", "Cookie": sessionCookie + "=" + adminKey}},
		{"TENON_ADMIN_KEY", "d", nil},
		{"a limited key", "l", s.key(nil, `{"name":"l","graphs":["desk"]}`)},
		{"a limited key that decides", "g", s.key(nil, `{"name":"g","graphs":["desk"],"decides":true}`)},
		{"another graph's key", "o", s.key(nil, `{"name":"o","graphs":["other"],"decides":true}`)},
	}
	for role, mark := range map[string]string{"viewer": "v", "approver": "a", "builder": "b", "admin": "d"} {
		session := s.member(role)
		callers = append(callers, someone{"the " + role, strings.ToUpper(mark), session}, someone{"the key of the " + role, mark, s.key(session, `{"name":"k"}`)})
	}

	expected, description := expectedAccess(t), s.expect(call{route: "GET /openapi.json", status: 200}).body
	param := regexp.MustCompile(`:(\w+)`)
	for _, route := range s.server.router.Routes() {
		name := route.Method + " " + route.Path
		want := expected[name]
		if delete(expected, name); len(want) != 2 {
			t.Errorf("%s needs a line in testdata/access.txt", name)
			continue
		}
		path := param.ReplaceAllString(strings.NewReplacer("/runs/:id", run, ":name", "desk").Replace(route.Path), "1")
		for _, who := range callers {
			// The guard answers first. Past it, the unknown parameter keeps a handler from doing anything.
			a := s.send(t.Context(), call{route: route.Method + " /" + path + "?unknown=1", header: who.header})
			if problem := wrongAnswer(a, strings.Contains(want[0], who.mark), who.mark == "n", path); problem != "" {
				t.Errorf("%s, for %s: %s, but got %d %.200s", name, who.name, problem, a.status, a.body)
			}
		}
		described := param.ReplaceAllString(strings.TrimPrefix(route.Path, prefix), "{$1}")
		op := gjson.Get(description, "paths").Map()[described].Get(strings.ToLower(route.Method))
		if got := op.Get(auditExtension).String(); got != strings.TrimPrefix(want[1], "-") || op.Exists() && !op.Get(accessExtension).Exists() {
			t.Errorf("%s is described with the access %s and the entry %q, want the entry %q", name, op.Get(accessExtension), got, want[1])
		}
	}
	if len(expected) > 0 {
		t.Errorf("there are no routes %q", slices.Sorted(maps.Keys(expected)))
	}
}

func wrongAnswer(a answer, admitted, stranger bool, path string) string {
	// Another graph's run does not exist for a limited key.
	refused := a.status == 401 || a.status == 403 || a.status == 404 && strings.Contains(a.body, "there is no run")
	switch {
	case admitted && (refused || a.status == 0 || a.status >= 500):
		return "should be let in"
	case admitted:
		return ""
	case !refused || stranger != (a.status == 401):
		return "should be refused"
	case stranger && a.header.Get("WWW-Authenticate") != "Bearer":
		return "should be asked for a key"
	case (a.header.Get("Content-Type") == problemType) == strings.HasPrefix(path, chatPrefix+"/"):
		return "should be refused in its own protocol"
	}
	return ""
}

func TestALimitedKeyIsHeldOnEveryWayIn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.publish("mine", echo("mine"))
	s.publish("theirs", echo("theirs"))
	for _, name := range []string{"my_talk", "their_talk"} {
		s.publish(name, strings.Replace(echo(name), "{type: input}", "{type: input, settings: {schema: {type: string}}}", 1))
	}
	s.publish("broken", failing("broken"))
	key := s.key(nil, `{"name":"app","graphs":["mine","my_talk","broken"]}`)
	upload := func(header headers, text string) answer {
		return s.expect(call{route: "POST /files", header: header, body: text, status: 201})
	}
	start := func(header headers, graph, body string) string {
		return s.expect(call{route: "POST /graphs/" + graph + "/runs?wait=60s", header: header, body: body, status: 200}).text("id")
	}
	own, given, secret := upload(key, "its own"), upload(nil, "given to its graph"), upload(nil, "another graph's")
	draft, theirs := start(nil, "mine", `{"draft":true}`), start(nil, "theirs", `{"input":`+secret.body+`}`)
	mine, failed := start(nil, "mine", `{"input":`+given.body+`}`), start(key, "broken", "{}")
	naming := start(key, "mine", `{"input":{"digest":"`+secret.text("digest")+`"}}`)
	smuggled := `{"input":{"deep":[` + strings.Replace(secret.body, "digest", `\u0064igest`, 1) + `]}}`

	s.publish("broken", failing("broken")+"\n# Mended.")

	refused := func(name, route, body string) call {
		return call{name: name, route: route, header: key, body: body, status: 403, code: "forbidden"}
	}
	chat := func(model string) string {
		return fmt.Sprintf(`{"model":%q,"messages":[{"role":"user","content":"Hi"}]}`, model)
	}
	asDelivery := maps.Clone(key)
	asDelivery["Idempotency-Key"] = "webhook:" + store.Digest([]byte("a delivery to come"))
	s.table([]call{
		{name: "a start with a webhook's key", route: "POST /graphs/mine/runs", header: asDelivery, status: 403, code: "forbidden"},
		{name: "a chat with it", route: "POST //v1/chat/completions", header: asDelivery, body: chat("my_talk"), status: 403},
		{name: "the list", route: "GET /runs", header: key, status: 200, want: fields{"runs.#.id": fmt.Sprintf("[%q,%q,%q]", naming, failed, mine)}},
		{name: "the list of another graph", route: "GET /runs?graph=theirs", header: key, status: 200, want: fields{"runs": "[]"}},
		{name: "a draft's run", route: "GET /runs/" + draft, header: key, status: 404},
		refused("a draft", "POST /graphs/mine/runs", `{"draft":true}`),
		refused("an old version", "POST /graphs/broken/runs", `{"version":1}`),
		refused("a retry on an old version", "POST /runs/"+failed+"/retry", `{"version":1}`),
		{name: "the latest, by its number", route: "POST /graphs/mine/runs?wait=60s", header: key, body: `{"version":1}`, status: 200},
		refused("a retry on the draft", "POST /runs/"+failed+"/retry", `{"draft":true}`),
		{name: "its own file", route: "POST /graphs/mine/runs?wait=60s", header: key, body: `{"input":` + own.body + `}`, status: 200},
		{name: "is read back", route: "GET /files/" + own.text("digest"), header: key, status: 200},
		{name: "its run's file", route: "GET /files/" + given.text("digest") + "?run=" + mine, header: key, status: 200},
		refused("another's file", "GET /files/"+secret.text("digest"), ""),
		refused("by another's run", "GET /files/"+secret.text("digest")+"?run="+theirs, ""),
		refused("by a run that only names it", "GET /files/"+secret.text("digest")+"?run="+naming, ""),
		refused("as an input", "POST /graphs/mine/runs", smuggled),
		refused("as a retry's input", "POST /runs/"+failed+"/retry", smuggled),
		{name: "the models", route: "GET //v1/models", header: key, status: 200, want: fields{`data.#(id%"their*")#`: "[]", `data.#(id=="my_talk").id`: `"my_talk"`}},
		{name: "another's model", route: "GET //v1/models/their_talk", header: key, status: 404},
		{name: "a chat", route: "POST //v1/chat/completions", header: key, body: chat("my_talk"), status: 200},
		{name: "another's chat", route: "POST //v1/chat/completions", header: key, body: chat("their_talk"), status: 404},
	})
	for params, want := range map[string]string{
		`{}`:                `"name":"mine"`,
		`{"name":"mine"}`:   `"tenon/status":"succeeded"`,
		`{"name":"theirs"}`: "unknown tool",
		`{"name":"mine","arguments":` + smuggled + `}`: "did not upload",
	} {
		c := rawMCP(map[bool]string{true: "tools/list", false: "tools/call"}[params == "{}"], params)
		maps.Copy(c.header, key)
		if a := s.send(t.Context(), c); !strings.Contains(a.body, want) || strings.Contains(a.body, `"name":"their`) {
			t.Errorf("MCP answers %s with %s", params, a.body)
		}
	}
	runs, _, err := s.config.Store.Runs(t.Context(), store.RunFilter{Graph: "theirs"})
	if err != nil || len(runs) != 1 {
		t.Errorf("the other graph has %d runs: %v", len(runs), err)
	}
}
