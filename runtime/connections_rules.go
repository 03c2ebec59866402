package runtime

import (
	"fmt"
	"maps"
	"net/http"
	"net/mail"
	"slices"
	"strings"
	"unicode"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"golang.org/x/net/http/httpguts"

	"tenon/graph"
	"tenon/nodes"
)

// connectionPurposes has each type of connection.
var connectionPurposes = map[string]nodes.Purpose{
	"openai_compatible": nodes.ForModel,
	"openai":            nodes.ForModel,
	"anthropic":         nodes.ForModel,
	"http":              nodes.ForHTTP,
	"mcp":               nodes.ForMCP,
	"postgres":          nodes.ForSQL,
	"smtp":              nodes.ForMail,
	"slack":             nodes.ForSlack,
}

const connectionNameRule = "a connection's name is up to 64 letters, digits, - and _, and starts with a letter or a digit"

func connectionTypesFor(purpose nodes.Purpose) string {
	types := slices.Sorted(maps.Keys(connectionPurposes))
	return strings.Join(slices.DeleteFunc(types, func(t string) bool { return connectionPurposes[t] != purpose }), " or ")
}

// A review collects the faults of one connection. No message quotes a value.
type review struct {
	nodes.Connection
	// stored says that it came through the API, whose callers may not reach the server's programs and files.
	stored bool
	faults graph.Problems
}

// refuse notes a fault if the condition holds. A field gets only its first.
func (r *review) refuse(condition bool, field, format string, args ...any) {
	if condition && !slices.ContainsFunc(r.faults, func(p graph.Problem) bool { return p.Field == field }) {
		r.faults = append(r.faults, graph.Problem{Code: "invalid_value", Field: field, Message: field + " " + fmt.Sprintf(format, args...)})
	}
}

func (r *review) oneOf(field, value string) {
	choices := graph.FormOf(&r.Connection).Properties[field].Enum
	r.refuse(value != "" && !slices.Contains(choices, value), field, "must be one of %s", strings.Join(choices, ", "))
}

func (r *review) is(types ...string) bool { return slices.Contains(types, r.Type) }

// check adds the faults of the connection as it now stands.
func (r *review) check() {
	if _, known := connectionPurposes[r.Type]; !known {
		r.refuse(true, "type", "must be one of %s", strings.Join(slices.Sorted(maps.Keys(connectionPurposes)), ", "))
		return
	}
	r.checkModel()
	r.checkCommand()
	r.checkAddress()
	r.checkCredential()
	r.checkOAuth()
	r.refuse(r.From != "" && !r.is("smtp"), "from", "is only for the type smtp")
	_, err := mail.ParseAddress(r.From)
	r.refuse(r.From != "" && err != nil, "from", "must be one mail address, such as Desk <desk@example.com>")

	_, err = webhooks.NewWebhook(r.SigningSecret)
	r.refuse(r.SigningSecret != "" && !r.is("http"), "signing_secret", "is only for the type http")
	r.refuse(r.SigningSecret != "" && err != nil, "signing_secret", "must be whsec_ followed by base64")
}

func (r *review) checkModel() {
	forModel := connectionPurposes[r.Type] == nodes.ForModel
	r.refuse(r.Preset != "" && !r.is("openai_compatible"), "preset", "is only for the type openai_compatible")
	r.oneOf("preset", r.Preset)
	r.refuse(r.Price != nil && !forModel, "price", "is only for a model's connection")
	r.refuse(r.Price != nil && min(r.Price.Input, r.Price.Output) < 0, "price", "must not be negative")
	r.refuse(r.ContextTokens != 0 && !forModel, "context_tokens", "is only for a model's connection")
	r.refuse(r.ContextTokens < 0, "context_tokens", "must not be negative")
}

func (r *review) checkCommand() {
	runs := r.Command != ""
	r.refuse(runs && r.stored, "command", "is only for the operator's connections file, since it runs a program on the server")
	r.refuse(runs && !r.is("mcp"), "command", "is only for the type mcp")
	r.refuse(runs && r.BaseURL != "", "command", "takes the place of base_url: give one of them")
	r.refuse(r.Args != nil && !runs, "args", "is only for a command")
	r.refuse(r.Env != nil && !runs, "env", "is only for a command")
	r.refuse(r.TrustHints && !r.is("mcp"), "trust_hints", "is only for the type mcp")
	for name, value := range r.Env {
		r.refuse(name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00"), "env", "has a name that is empty or holds =, or a NUL")
	}
}

// framingHeaders cannot carry a credential: Tenon sets them itself, or passes them on in a redirect.
var framingHeaders = []string{"Accept", "Connection", "Content-Length", "Content-Type", "Host", "Idempotency-Key", "Referer", "Transfer-Encoding", "User-Agent"}

func (r *review) checkCredential() {
	overHTTP, signsIn, kind := r.is("http", "mcp") && r.Command == "", r.is("postgres", "smtp"), r.AuthKind()
	basic, named := overHTTP && kind == nodes.AuthBasic, kind == nodes.AuthHeader || kind == nodes.AuthQuery
	r.oneOf("auth", r.Kind)
	r.refuse(r.Kind != "" && !overHTTP, "auth", "is only for the type http, and mcp with a base_url")
	r.refuse(r.AuthName != "" && !named, "auth_name", "is only for the auth header or query")
	r.refuse(r.AuthName == "" && named, "auth_name", "is required: the name that the key is sent under")
	r.refuse(kind == nodes.AuthHeader && (!httpguts.ValidHeaderFieldName(r.AuthName) || slices.Contains(framingHeaders, http.CanonicalHeaderKey(r.AuthName))),
		"auth_name", "must name a header for credentials, such as X-API-Key")

	r.refuse(r.Username != "" && !basic && !signsIn, "username", "is only for postgres, smtp and the auth basic")
	r.refuse(r.Password != "" && !basic && !signsIn, "password", "is only for postgres, smtp and the auth basic")
	r.refuse(r.Username == "" && (r.is("postgres") || signsIn && (r.Password != "" || r.PerRun) || basic && r.APIKey == "" && !r.PerRun), "username", "is required")
	r.refuse(basic && strings.Contains(r.Username, ":"), "username", "must hold no colon, for basic authentication")
	r.refuse(strings.ContainsFunc(r.Username, unicode.IsControl), "username", "has a line break, or another control character")
	r.refuse(strings.ContainsFunc(r.Password, unicode.IsControl), "password", "has a line break, or another control character")

	r.refuse(r.APIKey != "" && r.Command != "", "api_key", "is not for a command: put its secrets in env")
	r.refuse(r.APIKey != "" && (signsIn || r.Username != ""), "api_key", "does not go with a username or its type: give password")
	r.refuse(r.APIKey != "" && kind == nodes.AuthOAuth2, "api_key", "is not for the auth oauth2: give client_secret")
	r.refuse(r.APIKey == "" && !r.PerRun && (r.is("slack") || named || kind == nodes.AuthPath), "api_key", "is required")
	r.refuse(!fitsHeader(r.APIKey), "api_key", unfitForHeader)

	r.refuse(r.PerRun && r.Command != "", "per_run", "is not for a command")
	r.refuse(r.PerRun && kind == nodes.AuthOAuth2, "per_run", "needs no oauth2: a run's access token is sent with the auth bearer")
	r.refuse(r.PerRun && (r.APIKey != "" || r.Password != ""), "per_run", "means that it has no api_key or password of its own")
}

const unfitForHeader = "has a line break, or another character that is not printable ASCII"

func fitsHeader(secret string) bool {
	return !strings.ContainsFunc(secret, func(r rune) bool { return r < ' ' || r > '~' })
}

// protocolParams are those that Tenon sets itself.
var protocolParams = []string{
	"client_id", "client_secret", "code", "code_challenge", "code_challenge_method", "code_verifier",
	"grant_type", "redirect_uri", "refresh_token", "response_type", "scope", "state",
}

func (r *review) checkOAuth() {
	if r.Kind != nodes.AuthOAuth2 {
		given := r.TokenURL+r.AuthorizeURL+r.ClientID+r.ClientSecret+r.ClientAuth+r.Scope != "" || r.OAuthParams != nil
		r.refuse(given, "auth", "must be oauth2, for token_url, client_id and the like to apply")
		return
	}
	r.refuse(r.TokenURL == "", "token_url", "is required")
	r.checkWebAddress("token_url", r.TokenURL)
	if r.AuthorizeURL != "" {
		r.checkWebAddress("authorize_url", r.AuthorizeURL)
	}
	r.refuse(r.ClientID == "", "client_id", "is required")
	r.refuse(r.ClientSecret == "" && r.AuthorizeURL == "", "client_secret", "is required, unless authorize_url is given")
	r.refuse(!fitsHeader(r.ClientSecret), "client_secret", unfitForHeader)
	r.oneOf("client_auth", r.ClientAuth)
	for _, name := range protocolParams {
		_, given := r.OAuthParams[name]
		r.refuse(given, "oauth_params", "must not hold %s, which Tenon sets itself", name)
	}
}
