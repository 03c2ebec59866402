package runtime_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tenon/graph"
	"tenon/nodes"
	"tenon/runtime"
)

func TestEachTypeComesFromTheFileAndShowsNoSecret(t *testing.T) {
	b := connectionsFrom(t, `
db: {type: postgres, base_url: "${DATABASE_URL}"}
half: {type: postgres, base_url: "postgres://me:47/11@${UNSET}/shop"}
later: {type: postgres, base_url: "${UNSET}"}
mail: {type: smtp, base_url: "smtps://desk%40shop.example:pw-4711@${HOST}:465", from: "Desk <desk@shop.example>"}
chat: {type: slack, api_key: "${KEY}"}
files: {type: mcp, command: serve, args: [--key, "${KEY}"], env: {TOKEN: "${KEY}"}, trust_hints: true}
`, map[string]string{"DATABASE_URL": "postgresql://me:p%40ss-4711@db.example:5432/shop?sslmode=require\n", "HOST": "mail.example", "KEY": "key-4711\n"})
	b.gives("db", nodes.ForSQL, nodes.Connection{Type: "postgres", BaseURL: "postgresql://db.example:5432/shop?sslmode=require", Username: "me", Password: "p@ss-4711"})
	b.gives("mail", nodes.ForMail, nodes.Connection{
		Type: "smtp", BaseURL: "smtps://mail.example:465", Username: "desk@shop.example", Password: "pw-4711", From: "Desk <desk@shop.example>",
	})
	b.gives("chat", nodes.ForSlack, nodes.Connection{Type: "slack", APIKey: "key-4711"})
	b.gives("files", nodes.ForMCP, nodes.Connection{
		Type: "mcp", Command: "serve", Args: []string{"--key", "key-4711"}, Env: map[string]string{"TOKEN": "key-4711"}, TrustHints: true,
	})
	b.withholds("later", nodes.ForSQL, "invalid_connection", "base_url needs the environment variable UNSET")

	infos, err := b.List(t.Context())
	b.ok(err)
	if shown := string(graph.JSON(infos)); strings.Contains(shown, "4711") || strings.Contains(shown, "47/11") {
		t.Errorf("a secret is shown: %s", shown)
	}
	if diff := cmp.Diff([]runtime.ConnectionInfo{
		{Name: "db", Type: "postgres", BaseURL: "${DATABASE_URL}", Source: "file", Username: "me", HasPassword: true},
		{Name: "files", Type: "mcp", Source: "file", Command: "serve", EnvNames: []string{"TOKEN"}, TrustHints: true},
	}, infos[1:3]); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestAPastedAddressIsSplit(t *testing.T) {
	b := connectionsFrom(t, "", nil)
	for pasted, want := range map[string]nodes.Connection{
		"postgres://me:p@ss@h/db":                              {Type: "postgres", BaseURL: "postgres://h/db", Username: "me", Password: "p@ss"},
		"postgres://h/db?user=me&password=a%26b&sslmode=allow": {Type: "postgres", BaseURL: "postgres://h/db?sslmode=allow", Username: "me", Password: "a&b"},
		"postgres://me@g/db?sslrootcert=system&password=pw":    {Type: "postgres", BaseURL: "postgres://g/db?sslrootcert=system", Username: "me", Password: "pw"},
		"https://me:pw@h/@me":                                  {Type: "http", BaseURL: "https://h/@me", Username: "me", Password: "pw"},
		"https://sk_live:@h":                                   {Type: "http", BaseURL: "https://h", APIKey: "sk_live", Auth: nodes.Auth{Kind: "basic"}},
	} {
		b.ok(b.Save(t.Context(), "c", nodes.Connection{Type: want.Type, BaseURL: pasted}))
		b.gives("c", map[string]nodes.Purpose{"postgres": nodes.ForSQL, "http": nodes.ForHTTP}[want.Type], want)
	}
}

func TestAnEditKeepsASecretOnlyWhereItWouldGoAsBefore(t *testing.T) {
	b := connectionsFrom(t, "", nil)
	const at = "https://a.example"
	header := nodes.Connection{Type: "http", BaseURL: at, APIKey: "k", Auth: nodes.Auth{Kind: "header", AuthName: "X-Key"}}
	client := nodes.Connection{Type: "http", BaseURL: at, ClientSecret: "s", Auth: nodes.Auth{Kind: "oauth2", TokenURL: at, AuthorizeURL: at, ClientID: "c"}}
	db := nodes.Connection{Type: "postgres", BaseURL: "postgres://h/db", Username: "me", Password: "pw"}
	for i, test := range []struct {
		before nodes.Connection
		edit   func(*nodes.Connection)
		kept   bool
	}{
		{db, func(*nodes.Connection) {}, true},
		{db, func(c *nodes.Connection) { c.BaseURL = "postgres://other/db" }, false},
		{db, func(c *nodes.Connection) { c.PerRun = true }, false},
		{db, func(c *nodes.Connection) { c.BaseURL += "?sslmode=disable" }, false},
		{db, func(c *nodes.Connection) { c.Username = "me.other-tenant" }, false},
		{db, func(c *nodes.Connection) { c.Type, c.BaseURL = "smtp", "smtp://h" }, false},
		{client, func(c *nodes.Connection) { c.ClientID = "other" }, false},
		{header, func(*nodes.Connection) {}, true},
		{header, func(c *nodes.Connection) { c.Auth = nodes.Auth{} }, false},
		{client, func(c *nodes.Connection) { c.Scope = "read" }, true},
		{client, func(c *nodes.Connection) { c.TokenURL = "https://other.example" }, false},
	} {
		b.ok(b.Save(t.Context(), "c", test.before))
		edit := test.before
		edit.APIKey, edit.Password, edit.ClientSecret = "", "", ""
		test.edit(&edit)
		b.ok(b.Save(t.Context(), "c", edit))
		infos, err := b.List(t.Context())
		if b.ok(err); (infos[0].HasAPIKey || infos[0].HasPassword || infos[0].HasClientSecret) != test.kept {
			t.Errorf("edit %d left %+v", i, infos[0])
		}
	}
}

func TestSettingsThatDoNotSuitATypeAreRefused(t *testing.T) {
	b := connectionsFrom(t, "", nil)
	const web, oauth = "type: http, base_url: 'https://h', ", "type: mcp, base_url: 'https://h', auth: oauth2, "
	for settings, words := range map[string]string{
		"type: mcp, command: sh":                                            "command is only for the operator's connections file",
		"type: mcp, base_url: 'http://h', env: {A: b}":                      "env is only for a command",
		"type: postgres, base_url: 'mysql://me@h/db'":                       "base_url must be a URL such as postgres://",
		"type: postgres, base_url: 'host=h password=4711'":                  "base_url must be a URL such as postgres://",
		"type: postgres, base_url: 'postgres://h/db'":                       "username is required",
		"type: postgres, base_url: 'postgres://me:4711#x@h/db'":             "percent-encode the password",
		"type: postgres, base_url: 'postgres://me@h/db?sslmode=on'":         "sslmode of disable",
		"type: postgres, base_url: 'postgres://me@h/db?sslpassword=4711'":   "no password in its query",
		"type: postgres, base_url: 'postgres://me@h/db?passfile=pass'":      "passfile only in the operator's",
		"type: postgres, base_url: 'postgres://me:4711@h/db', password: pw": "password differs from the one in base_url",
		"type: postgres, base_url: 'postgres://me@h/db', api_key: k":        "give password",
		"type: smtp, base_url: 'mail.example:587'":                          "smtp://host:587 or smtps://host:465",
		"type: smtp, base_url: 'smtp://h?tls=off'":                          "a host and a port alone",
		"type: smtp, base_url: 'smtp://h', password: pw":                    "username is required",
		"type: smtp, base_url: 'smtp://h', from: desk":                      "from must be one mail address",
		"type: slack":               "api_key is required",
		"type: openai, auth: basic": "auth is only for",
		"type: http, signing_secret: whsec_c2VjcmV0, username: me":                                "base_url is required",
		"type: http, base_url: 'https://h/?k={secret}', api_key: k":                               "once, in its path",
		"type: http, base_url: 'https://h/{secret}', auth: bearer":                                "only with the auth path",
		web + "auth: path, api_key: k":                                                            "must hold {secret} once",
		web + "auth: header, api_key: k":                                                          "auth_name is required",
		web + "auth: header, auth_name: user-agent, api_key: k":                                   "a header for credentials",
		web + "auth: query, auth_name: key":                                                       "api_key is required",
		web + "username: 'a:b'":                                                                   "no colon",
		web + "per_run: true, api_key: k":                                                         "no api_key or password of its own",
		web + "trust_hints: true":                                                                 "only for the type mcp",
		web + "client_id: c":                                                                      "auth must be oauth2",
		oauth + "client_id: c":                                                                    "token_url is required",
		oauth + "client_id: c, token_url: 'http://h'":                                             "client_secret is required",
		oauth + "client_id: c, token_url: 'http://h', authorize_url: 'x:y'":                       "authorize_url must be a URL",
		oauth + "client_id: c, token_url: 'http://h', client_secret: s, oauth_params: {state: s}": "must not hold state",
	} {
		var conn nodes.Connection
		tree, _ := graph.Parse([]byte("{" + settings + "}"))
		if problems := graph.Decode(tree, &conn); problems != nil {
			t.Fatal(problems)
		}
		err := b.Save(t.Context(), "c", conn)
		if b.refused(err, "invalid_connection", words); err != nil && strings.Contains(err.Error(), "4711") {
			t.Errorf("%s: %v", settings, err)
		}
	}
}

// Approvals that wait are bound to revisions, so a new setting must not change those of the connections that lack it.
func TestARevisionCoversOnlyTheSettingsThatAreGiven(t *testing.T) {
	b := connectionsFrom(t, "desk: {type: http, base_url: 'https://desk.example', api_key: k}", nil)
	want := b.store.Fingerprint([]byte(`{"type":"http","base_url":"https://desk.example","api_key":"k","signing_secret":""}`))
	if got := b.gives("desk", nodes.ForHTTP, nodes.Connection{Type: "http", BaseURL: "https://desk.example", APIKey: "k"}); got != want {
		t.Errorf("the revision is %s, want %s", got, want)
	}
}
