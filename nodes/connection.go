package nodes

import (
	"net/url"
	"strings"
)

// Connection is a named address and credential. It goes to Send and to a model
// client, and never into an event, a log or an expression.
type Connection struct {
	Type          string `json:"type" required:"true" enum:"openai_compatible,http,openai,anthropic" help:"What is at the other end."`
	BaseURL       string `json:"base_url" help:"The address. The credential is sent to this origin only."`
	APIKey        string `json:"api_key" help:"Sent as a bearer token."`
	SigningSecret string `json:"signing_secret" help:"For an http connection: signs each write, as Standard Webhooks do (whsec_…)."`

	// Revision changes when any other field does, and reveals none of them.
	Revision string `json:"-"`
}

// shortestSecret keeps a placeholder key such as "x" from garbling every text that has an x.
const shortestSecret = 8

// Mask hides the connection's secrets in text that came from outside.
func (c Connection) Mask(text string) string {
	for _, secret := range [...]string{c.APIKey, c.SigningSecret} {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "[secret]")
		}
	}
	return text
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
)
