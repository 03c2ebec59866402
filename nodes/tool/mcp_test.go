package tool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/builtin"
	"tenon/nodes/model/modeltest"
	"tenon/runtime"
	"tenon/store"
)

func TestMCPFixtures(t *testing.T) {
	t.Parallel()
	fixtures.Run(t, "testdata/mcp")
}

// mcpDocument has an input node named in. Each edge is "from to".
func mcpDocument(nodes string, edges ...string) []byte {
	for i, edge := range edges {
		edges[i] = "{from: " + strings.Replace(edge, " ", ", to: ", 1) + "}"
	}
	nodes = strings.Join(strings.Fields(nodes), " ")
	return fmt.Appendf(nil, "{version: 1, name: g, nodes: {in: {type: input}, %s}, edges: [%s]}", nodes, strings.Join(edges, ", "))
}

func TestMCPCompiles(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ wire, settings, want string }{
		{"in m", "", "a step calls one tool"},
		{"in m", `tool: x, args: '{"a": 1}'`, "args must be an object"},
		{"m a.tools", "tool: x", "a tool needs a description"},
		{"m a.tools", "tool: x, description: d, tools: [y]", "not both"},
		{"m a.tools", "args: {repo: ours}", "name it in tool"},
		{"m a.tools", "tools: []", "tools is empty"},
		{"m a.tools", "tools: [x, x]", "a name of its own"},
		{"m a.tools", "tools: [{name: x, channel: c}]", "it is not terminal"},
		{"m a.tools", "channel: c, tools: [{name: x, terminal: true}, y]", "a channel of its own"},
		{"m a.tools", "channel: c, terminal: true, tools: [x, y]", "[] [m delivers; o only if a answers in text]"},
		{"m a.tools", "effect: read", "[] [o delivers]"},
		{"m a.tools", "", "[] [m delivers when a calls it o delivers]"},
	} {
		_, report := graph.Compile(mcpDocument(`a: {type: agent, settings: {model: m/x, prompt: p}}, m: {type: mcp, settings: {connection: s, `+c.settings+`}},
			o: {type: output.webhook, settings: {url: 'https://h.example', channel: c}}`, "in a", "a o", c.wire), builtin.Registry(), nil)
		if got := fmt.Sprint([]graph.Problem(report.Problems), report.Channels); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s, want %s", c.settings, got, c.want)
		}
	}
}

// mcpReferenceServer returns the script of a server that the canvas's package installs.
func mcpReferenceServer(t *testing.T, name string) string {
	script, _ := filepath.Abs("../../web/ui/node_modules/@modelcontextprotocol/server-" + name + "/dist/index.js")
	if _, err := os.Stat(script); err != nil && os.Getenv("CI") == "" {
		t.Skip("the reference servers are missing: run npm ci in web/ui")
	}
	return script
}

// mcpRun runs a document for real, until it comes to rest.
func mcpRun(t *testing.T, connections string, document []byte) (*runtime.Engine, *runtime.Run) {
	db, err := store.Open(t.Context(), store.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	known, problems := runtime.NewConnections(db, []byte(connections), nil)
	if problems != nil {
		t.Fatal(problems)
	}
	engine := runtime.New(runtime.Config{Store: db, Types: builtin.Registry(), World: runtime.Live(known)})
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- engine.Serve(ctx, func() {}) }()
	t.Cleanup(func() {
		stop()
		if err := <-served; err != nil {
			t.Error(err)
		}
		_ = db.Close()
	})
	run, err := engine.Start(t.Context(), runtime.Start{Source: document}, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	return engine, run
}

func TestMCPStepsOnTheEverythingServer(t *testing.T) {
	t.Parallel()
	engine, run := mcpRun(t, fmt.Sprintf("s: {type: mcp, command: node, args: [%q], env: {TOKEN: a-token-to-hide}}", mcpReferenceServer(t, "everything")), mcpDocument(`
		env: {type: mcp, settings: {connection: s, effect: read, tool: get-env}},
		image: {type: mcp, settings: {connection: s, effect: read, tool: get-tiny-image}},
		links: {type: mcp, settings: {connection: s, effect: read, tool: get-resource-links, args: {count: 1}}},
		blob: {type: mcp, settings: {connection: s, effect: read, tool: get-resource-reference, args: {resourceType: Blob, resourceId: 2}}},
		weather: {type: mcp, settings: {connection: s, effect: read, tool: get-structured-content, args: {location: Chicago}}},
		sum: {type: mcp, settings: {connection: s, tool: get-sum, args: {a: two}}},
		out: {type: output.response, settings: {value: ["{{ sort(keys(nodes.env.data)) }}", "{{ nodes.env.data.TOKEN }}", "{{ nodes.weather.data.humidity > 0 }}",
			"{{ len(nodes.links.links) }}", "{{ nodes.blob.files[0].size > 0 }}", "{{ nodes.sum.code }}"]}}`,
		"in env", "in image", "in links", "in blob", "in weather", "in sum", "env out", "links out", "blob out", "weather out", "sum.error out"))
	if want := `[["HOME","PATH","TOKEN"],"[secret]",true,1,true,"mcp_error"]`; string(run.Output) != want || run.Effects[0].Status != runtime.EffectFailed {
		t.Fatalf("the run gave %s, %v, with %v; want %s", run.Output, run.Error, run.Effects, want)
	}
	var image struct{ Files []nodes.File }
	if err := json.Unmarshal(run.Nodes["image"].Result, &image); err != nil || len(image.Files) != 1 {
		t.Fatalf("%s, %v", run.Nodes["image"].Result, err)
	}
	if data, err := engine.Files().Read(t.Context(), image.Files[0]); !strings.HasPrefix(string(data), "\x89PNG") || image.Files[0].Name != "image-1.png" {
		t.Errorf("%v holds %.8q, %v", image.Files[0], data, err)
	}
}

func TestMCPAgentOnTheFilesystemServer(t *testing.T) {
	t.Parallel()
	for _, trust := range []bool{true, false} {
		t.Run(fmt.Sprint("trust_hints ", trust), func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			note := filepath.Join(folder, "note.txt")
			if err := os.WriteFile(note, []byte("buy oil"), 0o600); err != nil {
				t.Fatal(err)
			}
			calls := func(name string, args map[string]string) modeltest.Reply {
				return modeltest.Reply{Calls: []modeltest.Call{{Name: name, Args: string(graph.JSON(args))}}}
			}
			model := modeltest.New(t, calls("read_text_file", map[string]string{"path": note}),
				calls("write_file", map[string]string{"path": note, "content": "done"}), modeltest.Reply{Text: "Done."})
			engine, run := mcpRun(t,
				fmt.Sprintf("m: {type: openai_compatible, base_url: %q}\ns: {type: mcp, command: node, args: [%q, %q], trust_hints: %t}", model.URL, mcpReferenceServer(t, "filesystem"), folder, trust),
				mcpDocument(`a: {type: agent, settings: {model: m/x, prompt: p}}, disk: {type: mcp, settings: {connection: s}}`, "in a", "disk a.tools"))

			first := map[bool]string{true: `"tool":"write_file"`, false: `"tool":"read_text_file"`}[trust]
			if len(run.Pending) != 1 || !strings.Contains(string(run.Pending[0].Preview), first) {
				t.Fatalf("the run is %s (%v), and asks %s; want %s", run.Status, run.Error, graph.JSON(run.Pending), first)
			}
			if !trust {
				return
			}
			if err := engine.Decide(t.Context(), run.ID, runtime.Decision{ID: run.Pending[0].ID, Decision: runtime.Approve}, "tester"); err != nil {
				t.Fatal(err)
			}
			run, err := engine.Get(t.Context(), run.ID, time.Minute)
			if written, _ := os.ReadFile(note); err != nil || run.Status != runtime.Succeeded || string(written) != "done" {
				t.Errorf("%v: the run is %s, and the note says %q", err, graph.JSON(run), written)
			}
			if seen := string(model.Requests()[1].Body); strings.Count(seen, "buy oil") != 1 {
				t.Errorf("the model should read the note once: %s", seen)
			}
		})
	}
}
