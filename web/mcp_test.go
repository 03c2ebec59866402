package web

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"tenon/graph"
	"tenon/nodes/model/modeltest"
)

// mcpProxy stands before the site as a deployment's proxy would, with a public Host. It adds the key.
func (s *site) mcpProxy() string {
	target, err := url.Parse(s.url)
	must(s.t, err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = "tenon.example"
		r.Out.Header.Set("Authorization", "Bearer "+adminKey)
	}})
	s.t.Cleanup(proxy.Close)
	return proxy.URL + "/mcp"
}

func rawMCP(method, params string) call {
	return call{
		route: "POST //mcp", body: `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":` + params + `}`,
		header: headers{"Content-Type": "application/json", "Accept": "application/json, " + eventStream},
	}
}

func failing(name string) string {
	return strings.Replace(echo(name), "{{ input }}", "{{ input.absent }}", 1)
}

func TestAnMCPClientListsAndCallsGraphs(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	withStep := func(name, node string) string {
		return strings.Replace(echo(name), "edges:\n", "  step: "+node+"\nedges:\n  - {from: start, to: step}\n", 1)
	}
	s.publish("order", echoOf("order", "{type: object, required: [id], properties: {id: {type: integer, maximum: "+bigID+"}}}"))
	s.publish("주문", echoOf("주문", `{type: array, items: {$ref: "#/$defs/n"}, $defs: {n: {type: integer}}}`))
	s.publish("asks", asking("asks"))
	s.publish("fails", failing("fails"))
	s.publish("posts", withStep("posts", "{type: http, settings: {method: POST, url: RECEIVER/post}}"))
	s.publish("keeps", withStep("keeps", "{type: state, settings: {op: add_if_new, key: k}}"))
	s.publish("calls", withStep("calls", "{type: graph, settings: {graph: keeps}}"))

	progress := make(chan string, 100)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.Message },
	})
	session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: s.mcpProxy()}, nil)
	must(t, err)
	defer func() { must(t, session.Close()) }()
	listed, err := session.ListTools(t.Context(), nil)
	must(t, err)
	tools := gjson.ParseBytes(graph.JSON(listed.Tools))
	if got, want := tools.Get("#(annotations.readOnlyHint==false)#.title").Raw, `["calls","keeps","posts"]`; got != want || len(listed.Tools) != 7 {
		t.Errorf("the tools that write are %s, want %s, of %s", got, want, tools.Raw)
	}
	korean := tools.Get(`#(title=="주문")`)
	schema, err := graph.ParseSchema([]byte(korean.Get("inputSchema").Raw))
	must(t, err)
	if schema.Check(map[string]any{"input": []any{1}}) != nil || schema.Check(map[string]any{"input": []any{"a"}}) == nil || !regexp.MustCompile(`^[\w-]{1,64}$`).MatchString(korean.Get("name").Str) {
		t.Errorf("the tool is %s", korean.Raw)
	}

	for _, c := range []struct {
		tool, args, want string
		isError          bool
	}{
		{"order", `{"id":` + bigID + `}`, `^{"id":` + bigID + `}$`, false},
		{korean.Get("name").Str, `{"input":[1,2]}`, `^\[1,2]$`, false},
		{korean.Get("name").Str, `{}`, `the property input`, true},
		{"order", `{"id":"7"}`, `id: got string.*invalid_input`, true},
		{"fails", `{}`, `^Run \S+ failed.*absent`, true},
		{"asks", `{}`, `^Run \S+ is waiting.*Do not call`, false},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.args)})
		must(t, err)
		if text := result.Content[0].(*mcp.TextContent).Text; result.IsError != c.isError || !regexp.MustCompile(c.want).MatchString(text) {
			t.Errorf("%s with %s gave %s", c.tool, c.args, graph.JSON(result))
		}
	}
	if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "on-call"}); err == nil || !strings.Contains(err.Error(), "unknown tool") {
		t.Errorf("calling a draft gave %v", err)
	}
	followed := &mcp.CallToolParams{Name: "posts"}
	followed.SetProgressToken("p")
	_, err = session.CallTool(t.Context(), followed)
	must(t, err)
	for message := ""; message != "node.started step"; {
		select {
		case message = <-progress:
		case <-time.After(patience):
			t.Fatal("no progress named the step")
		}
	}

	// The client above rounds numbers, so these read the bytes.
	for want, c := range map[string]call{
		`"maximum":` + bigID:                       rawMCP("tools/list", "{}"),
		`"structuredContent":{"id":` + bigID + `}`: rawMCP("tools/call", `{"name":"order","arguments":{"id":`+bigID+`}}`),
	} {
		if c.status = 200; !strings.Contains(s.expect(c).body, want) {
			t.Errorf("the answer to %s lacks %s", c.body, want)
		}
	}
	s.table([]call{
		{name: "no session", route: "GET //mcp", status: 405, wantHeader: headers{"Allow": "POST"}},
		{name: "no OAuth", route: "GET //.well-known/oauth-protected-resource", status: 404},
	})
}

func TestALongMCPCallIsKeptAliveAndOutlivesItsCaller(t *testing.T) {
	t.Parallel()
	s, replies := newTalkingSite(t)
	s.server.keepAlive = time.Millisecond
	s.publish("g", talker("g", ""))
	c := rawMCP("tools/call", `{"name":"g","arguments":{"message":"Hi."}}`)
	c.header["Test-Notify"] = "1"
	stream, _ := s.openStream(c)
	if block := stream.block(); block[""] != "keep-alive" {
		t.Fatalf("a quiet call sent %q", block)
	}
	stream.close()
	<-s.handled
	replies <- modeltest.Reply{Text: "Late."}
	id := s.expect(call{route: "GET /runs", status: 200}).text("runs.0.id")
	s.expect(call{route: "GET /runs/" + id + "?wait=60s", status: 200, want: fields{"output": `"Late."`}})
}

// The scenarios that are left out are listed, with the reasons, in docs/mcp-server.md.
func TestMCPConformance(t *testing.T) {
	t.Parallel()
	suite, err := filepath.Abs(installed(t, "ui/node_modules/@modelcontextprotocol/conformance/dist/index.js", "npm --prefix web/ui ci"))
	must(t, err)
	s := newSite(t)
	s.publish("test_simple_text", echo("test_simple_text"))
	s.publish("test_tool_with_progress", echo("test_tool_with_progress"))
	s.publish("test_error_handling", failing("test_error_handling"))
	s.publish("json_schema_2020_12_tool", echoOf("json_schema_2020_12_tool", `{$schema: "https://json-schema.org/draft/2020-12/schema", type: object,
    $defs: {address: {type: object}}, properties: {address: {$ref: "#/$defs/address"}}, additionalProperties: false}`))

	command := exec.CommandContext(t.Context(), "node", suite, "server", "--suite", "all", "--url", s.mcpProxy())
	command.Dir = t.TempDir()
	out, _ := command.CombinedOutput() // It fails for the scenarios that do not apply.
	for _, scenario := range []string{
		"server-initialize", "ping", "logging-set-level", "tools-list", "tools-call-simple-text", "tools-call-error", "tools-call-with-progress",
		"json-schema-2020-12", "dns-rebinding-protection",
	} {
		if !regexp.MustCompile(` ` + scenario + `: [1-9]\d* passed, 0 failed`).Match(out) {
			t.Fatalf("%s did not pass:\n%s", scenario, out)
		}
	}
}
