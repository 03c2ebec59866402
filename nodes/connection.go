package nodes

import (
	"cmp"
	"net/url"
	"strings"

	"tenon/graph"
	"tenon/nodes/model"
)

// Connection is a named address and credential. It goes to Send and to a model
// client, and never into an event, a log or an expression.
type Connection struct {
	Type          string `json:"type" required:"true" enum:"openai_compatible,http,openai,anthropic,mcp,postgres,smtp,slack" help:"What is at the other end."`
	Preset        string `json:"preset,omitempty" enum:"gemini,ollama,openrouter" help:"For openai_compatible: a known server, which gives the address and the prices."`
	BaseURL       string `json:"base_url" help:"The address, if the type or preset does not give it. The credential is sent to this origin only."`
	APIKey        string `json:"api_key" help:"Sent as a bearer token, unless auth says otherwise."`
	SigningSecret string `json:"signing_secret" help:"For an http connection: signs each write, as Standard Webhooks do (whsec_…)."`

	Username string `json:"username,omitempty" help:"For basic authentication, postgres and smtp."`
	Password string `json:"password,omitempty" help:"The username's password."`
	From     string `json:"from,omitempty" help:"For smtp: the sender, unless a node names another."`

	Auth
	ClientSecret string `json:"client_secret,omitempty" help:"For oauth2: the client's secret."`

	Command    string            `json:"command,omitempty" help:"For mcp, in the operator's file only: a program that serves over stdio, in place of base_url."`
	Args       []string          `json:"args,omitempty" help:"The command's arguments."`
	Env        map[string]string `json:"env,omitempty" help:"The command's variables. Of Tenon's own it gets only those that find programs and the home folder."`
	TrustHints bool              `json:"trust_hints,omitempty" help:"For mcp: a tool that the server marks read-only counts as a read."`

	Price         *Price `json:"price,omitempty" help:"The price of the models that the catalogue lacks."`
	ContextTokens int    `json:"context_tokens,omitempty" min:"0" help:"The context window of the models that the catalogue lacks."`

	// Revision changes when a setting or a secret does, or with a new authorization, and reveals none of them.
	Revision string `json:"-"`
	// Tokens is set if the credential is an OAuth2 token that Tenon fetches.
	Tokens TokenSource `json:"-"`
}

// Price is what a connection says that its models cost.
type Price struct {
	Input  float64 `json:"input" required:"true" min:"0" help:"US dollars for a million tokens, cached or not."`
	Output float64 `json:"output" required:"true" min:"0" help:"US dollars for a million tokens."`
}

// addresses has the usual base_url of a type or a preset.
var addresses = map[string]string{
	"openai":     "https://api.openai.com/v1",
	"anthropic":  "https://api.anthropic.com/v1",
	"gemini":     "https://generativelanguage.googleapis.com/v1beta/openai",
	"ollama":     "http://127.0.0.1:11434/v1",
	"openrouter": "https://openrouter.ai/api/v1",
	"slack":      "https://slack.com/api",
}

// Address is the base_url, or else the usual one of the preset or type, or "".
func (c Connection) Address() string { return cmp.Or(c.BaseURL, addresses[cmp.Or(c.Preset, c.Type)]) }

// Facts tells what is known of one of the connection's models: by the catalogue, or else by the connection.
func (c Connection) Facts(name string) model.Facts {
	facts := model.Lookup(cmp.Or(c.Preset, c.Type), name)
	facts.ContextTokens = cmp.Or(facts.ContextTokens, c.ContextTokens)
	if p := c.Price; facts.Price == nil && p != nil {
		facts.Price = &model.Price{Input: p.Input, Output: p.Output, CacheRead: p.Input, CacheWrite: p.Input}
	}
	return facts
}

// Origin spells a URL's scheme, host and port in one way.
func Origin(u *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// Purpose is what a node wants a connection for.
type Purpose string

// The purposes.
const (
	ForModel Purpose = "model"
	ForHTTP  Purpose = "http"
	ForMCP   Purpose = "mcp"
	ForSQL   Purpose = "sql"
	ForMail  Purpose = "mail"
	ForSlack Purpose = "slack"
)

// AddTo notes on a shape that its node uses a connection for this purpose, if it names one.
func (p Purpose) AddTo(shape *graph.Shape, connection string) {
	if connection != "" {
		shape.Connections = append(shape.Connections, graph.Use{Connection: connection, Purpose: string(p)})
	}
}

// PlainHTTP reports whether an attempt for the purpose is a request, and not an Errand.
func (p Purpose) PlainHTTP() bool { return p == ForHTTP || p == ForSlack }
