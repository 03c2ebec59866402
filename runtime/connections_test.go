package runtime_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
	"tenon/runtime"
	"tenon/store"
)

// connectionBench is Connections on a real store, with the checks that its tests share.
type connectionBench struct {
	*runtime.Connections
	t     *testing.T
	store *store.Store
}

func openConnections(t *testing.T, opts store.Options, file string, env map[string]string) (connectionBench, graph.Problems) {
	t.Helper()
	open := func() (*store.Store, error) { return store.Open(t.Context(), opts) }
	if opts.Dir == "" {
		open = func() (*store.Store, error) { return store.OpenMemory(t.Context()) }
	}
	s, err := open()
	if err != nil {
		t.Fatal(err)
	}
	b := connectionBench{t: t, store: s}
	t.Cleanup(func() { b.ok(s.Close()) })
	var problems graph.Problems
	b.Connections, problems = runtime.NewConnections(s, []byte(file), func(key string) (string, bool) {
		value, ok := env[key]
		return value, ok
	})
	return b, problems
}

func connectionsFrom(t *testing.T, file string, env map[string]string) connectionBench {
	t.Helper()
	b, problems := openConnections(t, store.Options{}, file, env)
	if problems != nil {
		t.Fatal(problems.In("file"))
	}
	return b
}

func (b connectionBench) ok(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// gives checks what Get returns, and returns its revision.
func (b connectionBench) gives(name string, purpose nodes.Purpose, want nodes.Connection) string {
	b.t.Helper()
	got, err := b.Get(b.t.Context(), name, purpose)
	b.ok(err)
	want.Revision = got.Revision
	if diff := cmp.Diff(want, got); diff != "" || got.Revision == "" {
		b.t.Fatalf("revision %q; -want +got:\n%s", got.Revision, diff)
	}
	return got.Revision
}

func (b connectionBench) refused(err error, code, words string) {
	b.t.Helper()
	if refusal, ok := errors.AsType[*nodes.Error](err); !ok || refusal.Code != code || !strings.Contains(refusal.Message, words) {
		b.t.Errorf("got %#v, want %s with %q", err, code, words)
	}
}

func (b connectionBench) withholds(name string, purpose nodes.Purpose, code, words string) {
	b.t.Helper()
	_, err := b.Get(b.t.Context(), name, purpose)
	b.refused(err, code, words)
}

const operatorConnections = `
local:
  type: openai_compatible
  base_url: http://${HOST}/v1
  api_key: ${KEY}
desk: {type: http, base_url: "https://desk.example", api_key: pa$$word, signing_secret: whsec_c2VjcmV0}
later: {type: anthropic, api_key: "${UNSET}"}
`

func TestConnectionsComeFromTheFileWithItsVariables(t *testing.T) {
	b := connectionsFrom(t, operatorConnections, map[string]string{"HOST": "models.example", "KEY": "sk: #${HOST}\n"})
	b.gives("local", nodes.ForModel, nodes.Connection{Type: "openai_compatible", BaseURL: "http://models.example/v1", APIKey: "sk: #${HOST}"})
	b.gives("desk", nodes.ForHTTP, nodes.Connection{Type: "http", BaseURL: "https://desk.example", APIKey: "pa$$word", SigningSecret: "whsec_c2VjcmV0"})

	b.withholds("locl", nodes.ForModel, "unknown_connection", `(did you mean "local"?): add it`)
	b.withholds("desk", nodes.ForModel, "invalid_connection", "its type is http, and model calls need anthropic or openai or openai_compatible")
	b.withholds("local", nodes.ForHTTP, "invalid_connection", "http calls need http")
	b.withholds("later", nodes.ForModel, "invalid_connection", "UNSET")
	b.refused(b.Save(t.Context(), "desk", nodes.Connection{Type: "http", BaseURL: "https://other.example"}), "connection_in_file", "desk")
	b.refused(b.Delete(t.Context(), "desk"), "connection_in_file", "desk")

	infos, err := b.List(t.Context())
	b.ok(err)
	if diff := cmp.Diff([]runtime.ConnectionInfo{
		{Name: "desk", Type: "http", BaseURL: "https://desk.example", Source: "file", HasAPIKey: true, HasSigningSecret: true},
		{Name: "later", Type: "anthropic", Source: "file", Problem: "api_key needs the environment variable UNSET, which is unset or empty"},
		{Name: "local", Type: "openai_compatible", BaseURL: "http://${HOST}/v1", Source: "file", HasAPIKey: true},
	}, infos); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestABadVariableFailsOnlyItsConnection(t *testing.T) {
	for words, env := range map[string]map[string]string{
		"api_key needs the environment variable KEY":   {"HOST": "h"},
		"base_url needs the environment variable HOST": {"HOST": "", "KEY": "k"},
		"base_url must hold no user or password":       {"HOST": "me:secret@h", "KEY": "k"},
		"api_key has a line break":                     {"HOST": "h", "KEY": "a\nb"},
	} {
		b := connectionsFrom(t, operatorConnections, env)
		b.withholds("local", nodes.ForModel, "invalid_connection", words)
		_, err := b.Get(t.Context(), "desk", nodes.ForHTTP)
		b.ok(err)
	}
}

func TestAnEmptyConnectionsFileHasNone(t *testing.T) {
	for _, file := range []string{"", "\n", "# none yet\n", "{}"} {
		connectionsFrom(t, file, nil).withholds("local", nodes.ForModel, "unknown_connection", "--connections")
	}
}

func TestAConnectionsFileHasItsProblemsNamedWithoutItsSecrets(t *testing.T) {
	const head = "a:\n  type: http\n  base_url: https://a.example\n"
	for file, want := range map[string]string{
		"- 4711":                                                     "f:1: the file must map",
		"a: sk-4711":                                                 "f:1: a: a connection is an object",
		"a:\n  base_url: http://a":                                   "f:1: a: type is required",
		"a:\n  type: htp":                                            `f:2: a: type must be one of`,
		"a:\n  type: http":                                           "f:1: a: base_url is required",
		"a/b: {type: anthropic}":                                     "f:1: a/b: a connection's name",
		head + "  apikey: sk-4711":                                   `f:4: a: unknown key "apikey" (did you mean "api_key"?)`,
		"a: {type: openai, api_key:sk-4711}":                         "f:1: this line is not valid YAML; inside { }, text with a comma",
		"a: {type: openai, api_key: sk,4711}":                        "f:1: this line is not valid YAML; inside { }, text with a comma",
		head + "  api_key: *4711":                                    "f:4: this line is not valid YAML",
		head + "  api_key: !4711":                                    "f:4: this line is not valid YAML",
		head + "  api_key: 4711":                                     "f:4: a: api_key must be text",
		head + "  api_key: \"sk-4711":                                "f:4: ",
		head + "  api_key: ${K:-4711}":                               "f:4: a: api_key has a ${",
		head + "  signing_secret: 4711!":                             "f:4: a: signing_secret must be whsec_",
		head + head:                                                  `f:4: "a" is written twice`,
		"a:\n  type: http\n  base_url: localhost:4711":               "f:3: a: base_url must be a URL",
		"a:\n  type: openai\n  base_url: http://me:4711@a.test":      "f:3: a: base_url must hold no user",
		"a: {type: postgres, base_url: 'postgres://me:4711/x@h/db'}": "f:1: a: base_url has an @",
		head + "  password: 4711":                                    "f:4: a: password must be text",
		"a: {type: mcp, command: c, env: {K: 4711}}":                 "f:1: a: env must map names to texts",
		"a: {type: mcp, command: c, env: {K:sk-4711}}":               "f:1: this line is not valid YAML; inside { }, text with a comma",
		"a: {type: mcp, command: c, env: K=4711}":                    "f:1: a: env must map names to texts",
		"a: {type: mcp, command: c, args: --key=4711}":               "f:1: a: args must be a list",
		"a: {type: mcp, command: c, base_url: 'http://h'}":           "f:1: a: command takes the place of base_url",
		"a: {type: mcp, command: c, api_key: sk-4711}":               "f:1: a: api_key is not for a command",
	} {
		_, problems := openConnections(t, store.Options{}, file, nil)
		if got := problems.In("f"); !problems.Failed() || !strings.HasPrefix(got, want) || strings.Contains(got, "4711") {
			t.Errorf("%q: got %q, want %q and no secret", file, got, want)
		}
	}
}

func TestASavedSecretStaysOnlyWithItsAddress(t *testing.T) {
	b := connectionsFrom(t, "", map[string]string{"KEY": "the operator's"})
	b.withholds("desk", nodes.ForHTTP, "unknown_connection", "desk")

	desk := nodes.Connection{Type: "http", BaseURL: "https://desk.example", APIKey: "${KEY}", SigningSecret: "whsec_c2VjcmV0"}
	b.ok(b.Save(t.Context(), "desk", desk))
	first := b.gives("desk", nodes.ForHTTP, desk)

	b.ok(b.Save(t.Context(), "desk", nodes.Connection{Type: "http", BaseURL: desk.BaseURL + " "}))
	if b.gives("desk", nodes.ForHTTP, desk) != first {
		t.Error("the revision changed, though nothing else did")
	}
	desk.APIKey = "rotated"
	b.ok(b.Save(t.Context(), "desk", nodes.Connection{Type: "http", BaseURL: desk.BaseURL, APIKey: "rotated"}))
	if b.gives("desk", nodes.ForHTTP, desk) == first {
		t.Error("the key changed, and the revision did not")
	}

	for purpose, edit := range map[nodes.Purpose]nodes.Connection{
		nodes.ForHTTP:  {Type: "http", BaseURL: "https://other.example"},
		nodes.ForModel: {Type: "openai_compatible", BaseURL: desk.BaseURL},
	} {
		b.ok(b.Save(t.Context(), "desk", desk))
		b.ok(b.Save(t.Context(), "desk", edit))
		b.gives("desk", purpose, edit)
	}

	b.ok(b.Delete(t.Context(), "desk"))
	b.withholds("desk", nodes.ForHTTP, "unknown_connection", "desk")
	b.refused(b.Delete(t.Context(), "desk"), "not_found", "desk")
}

func TestAConnectionThatOnlySignsNeedsNoAddress(t *testing.T) {
	b, signer := connectionsFrom(t, "", nil), nodes.Connection{Type: "http", SigningSecret: "whsec_c2VjcmV0"}
	b.ok(b.Save(t.Context(), "signer", signer))
	b.gives("signer", nodes.ForHTTP, signer)

	signer.APIKey = "k"
	b.refused(b.Save(t.Context(), "signer", signer), "invalid_connection", "base_url is required")
}

func TestSavingABadConnectionIsRefused(t *testing.T) {
	b := connectionsFrom(t, "", nil)
	for words, conn := range map[string]nodes.Connection{
		"type must be one of":        {Type: "ftp", BaseURL: "http://a.example"},
		"preset is only for":         {Type: "openai", Preset: "gemini"},
		"preset must be one of":      {Type: "openai_compatible", Preset: "openai"},
		"price must not be negative": {Type: "openai", Price: &nodes.Price{Output: -1}},
		"context_tokens is only for": {Type: "http", BaseURL: "http://a.example", ContextTokens: 9},
		"base_url is required":       {Type: "http", APIKey: "k"},
		"base_url must be a URL":     {Type: "http", BaseURL: "file:///data"},
		"only for the type http":     {Type: "openai_compatible", BaseURL: "http://a.example", SigningSecret: "whsec_c2VjcmV0"},
	} {
		b.refused(b.Save(t.Context(), "a", conn), "invalid_connection", words)
	}
	b.refused(b.Save(t.Context(), "a/b", nodes.Connection{Type: "http", BaseURL: "http://a.example"}), "invalid_connection", "name")
	b.withholds("a", nodes.ForHTTP, "unknown_connection", "a")
}

func TestAConnectionIsReadBackAsSoonAsItIsSaved(t *testing.T) {
	b := connectionsFrom(t, "", nil)
	var wg sync.WaitGroup
	for _, name := range []string{"a", "b", "c"} {
		wg.Go(func() {
			for i := range 50 {
				saved := b.Save(t.Context(), name, nodes.Connection{Type: "http", BaseURL: "http://a.example", APIKey: fmt.Sprint(i)})
				if got, err := b.Get(t.Context(), name, nodes.ForHTTP); saved != nil || got.APIKey != fmt.Sprint(i) {
					t.Errorf("save %d of %s: got key %q (%v, %v)", i, name, got.APIKey, saved, err)
				}
			}
		})
	}
	wg.Wait()
}

func TestAConnectionOutlivesAStartWithTheWrongKey(t *testing.T) {
	dir := t.TempDir()
	start := func(key, file string) connectionBench {
		b, _ := openConnections(t, store.Options{Dir: dir, SecretKey: strings.Repeat(key, 32)}, file, nil)
		return b
	}
	desk := nodes.Connection{Type: "http", BaseURL: "https://desk.example", APIKey: "k"}
	b := start("r", "")
	b.ok(b.Save(t.Context(), "desk", desk))
	b.ok(b.Save(t.Context(), "again", desk))
	revision := b.gives("desk", nodes.ForHTTP, desk)
	b.ok(b.store.Close())

	b = start("w", "")
	b.withholds("desk", nodes.ForHTTP, "invalid_connection", "TENON_SECRET_KEY")
	b.refused(b.Save(t.Context(), "desk", nodes.Connection{Type: "http", BaseURL: desk.BaseURL}), "invalid_connection", "another secret key")
	b.ok(b.Save(t.Context(), "again", desk))
	b.gives("again", nodes.ForHTTP, desk)
	b.ok(b.store.Close())

	b = start("r", "again: {type: http, base_url: 'https://file.example'}")
	b.gives("again", nodes.ForHTTP, nodes.Connection{Type: "http", BaseURL: "https://file.example"})
	if b.gives("desk", nodes.ForHTTP, desk) != revision {
		t.Error("a restart changed the revision, which would void approvals")
	}
}

func TestATypeOrPresetGivesTheAddressAndThePrices(t *testing.T) {
	b := connectionsFrom(t, `
claude: {type: anthropic, price: {input: 7, output: 8}}
google: {type: openai_compatible, preset: gemini}
proxy: {type: openai_compatible, preset: gemini, base_url: "https://proxy.example"}
home: {type: openai_compatible, preset: ollama, price: {input: 0, output: 0}, context_tokens: 8192}
`, nil)
	flash := model.Facts{ContextTokens: 1048576, Price: &model.Price{Input: 0.3, Output: 2.5, CacheRead: 0.03, CacheWrite: 0.3}}
	for _, test := range []struct {
		name, model, address string
		facts                model.Facts
	}{
		{"claude", "claude-haiku-4-5", "https://api.anthropic.com/v1", model.Lookup("anthropic", "claude-haiku-4-5")},
		{"claude", "claude-new", "https://api.anthropic.com/v1", model.Facts{Price: &model.Price{Input: 7, Output: 8, CacheRead: 7, CacheWrite: 7}}},
		{"google", "gemini-new", "https://generativelanguage.googleapis.com/v1beta/openai", model.Facts{}},
		{"proxy", "gemini-2.5-flash", "https://proxy.example", flash},
		{"home", "qwen3", "http://127.0.0.1:11434/v1", model.Facts{ContextTokens: 8192, Price: &model.Price{}}},
	} {
		conn, err := b.Get(t.Context(), test.name, nodes.ForModel)
		b.ok(err)
		if diff := cmp.Diff(test.facts, conn.Facts(test.model)); diff != "" || conn.Address() != test.address {
			t.Errorf("%s/%s at %s: %s", test.name, test.model, conn.Address(), diff)
		}
	}
}

func TestASecretDoesNotFollowAChangeOfPreset(t *testing.T) {
	b := connectionsFrom(t, "", nil)
	b.ok(b.Save(t.Context(), "m", nodes.Connection{Type: "openai_compatible", Preset: "gemini", APIKey: "for Google"}))
	other := nodes.Connection{Type: "openai_compatible", Preset: "openrouter"}
	b.ok(b.Save(t.Context(), "m", other))
	b.gives("m", nodes.ForModel, other)
}

func TestAProvidersKeyAloneMakesItsConnection(t *testing.T) {
	env := map[string]string{"OPENAI_API_KEY": "sk-o\n", "ANTHROPIC_API_KEY": "sk-a", "OPENAI_BASE_URL": "https://other.example"}
	b := connectionsFrom(t, "", env)
	b.gives("anthropic", nodes.ForModel, nodes.Connection{Type: "anthropic", APIKey: "sk-a"})

	// One that is defined wins, and never takes the environment's key.
	own := nodes.Connection{Type: "openai", BaseURL: "https://proxy.example"}
	b.ok(b.Save(t.Context(), "openai", own))
	b.gives("openai", nodes.ForModel, own)
	connectionsFrom(t, "openai: {type: openai, base_url: 'https://proxy.example'}", env).gives("openai", nodes.ForModel, own)
	b.ok(b.Delete(t.Context(), "openai"))
	b.gives("openai", nodes.ForModel, nodes.Connection{Type: "openai", APIKey: "sk-o"})
	b.refused(b.Delete(t.Context(), "openai"), "not_found", "environment")

	connectionsFrom(t, "", map[string]string{"OPENAI_API_KEY": " "}).withholds("openai", nodes.ForModel, "unknown_connection", "openai")
}
