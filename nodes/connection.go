package nodes

// Connection is a named address and credential. It goes to Send and to a model
// client, and never into an event, a log or an expression.
type Connection struct {
	Type          string `json:"type" required:"true" enum:"openai_compatible,http,openai,anthropic" help:"What is at the other end."`
	BaseURL       string `json:"base_url" help:"The address. The credential is sent to this origin only."`
	APIKey        string `json:"api_key" help:"Sent as a bearer token."`
	SigningSecret string `json:"signing_secret" help:"For an http connection: signs the requests of output.webhook, as Standard Webhooks do (whsec_…)."`

	// Revision changes when any other field does, and reveals none of them.
	Revision string `json:"-"`
}

// Purpose is what a node wants a connection for.
type Purpose string

// The purposes.
const (
	ForModel Purpose = "model"
	ForHTTP  Purpose = "http"
)
