package runtime

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"tenon/nodes"
	"tenon/nodes/outbound"
)

const (
	tokenTimeout = 15 * time.Second
	// renewEarly is how long before its expiry a token is renewed, or else half its life.
	renewEarly   = time.Minute
	connectAgain = "connect it again under Connections in the browser"
)

// tokenHTTP follows no redirect, which would take the client's secret along, and reuses no
// connection, so that the transport never sends a refresh token twice.
var tokenHTTP = &http.Client{
	Transport: outbound.Fresh(outbound.Typed(), outbound.Typed().Dial), Timeout: tokenTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// An oauthClient makes the requests to a connection's provider.
type oauthClient struct {
	name string
	conn nodes.Connection
}

// issued is what a provider gave. It is stored, so it only gains fields.
type issued struct {
	Access  string    `json:"access"`
	Refresh string    `json:"refresh,omitempty"`
	Expiry  time.Time `json:"expiry,omitzero"`
	RenewAt time.Time `json:"renew_at,omitzero"`
}

// config always names a style. Left to find one, the library would repeat a request that failed.
func (o oauthClient) config(redirect string) *oauth2.Config {
	style := oauth2.AuthStyleInHeader
	if o.conn.ClientAuth == "body" || o.conn.ClientSecret == "" {
		style = oauth2.AuthStyleInParams
	}
	return &oauth2.Config{
		ClientID: o.conn.ClientID, ClientSecret: o.conn.ClientSecret, Scopes: strings.Fields(o.conn.Scope), RedirectURL: redirect,
		Endpoint: oauth2.Endpoint{AuthURL: o.conn.AuthorizeURL, TokenURL: o.conn.TokenURL, AuthStyle: style},
	}
}

func (o oauthClient) params(options ...oauth2.AuthCodeOption) []oauth2.AuthCodeOption {
	for name, value := range o.conn.OAuthParams {
		options = append(options, oauth2.SetAuthURLParam(name, value))
	}
	return options
}

// tokenContext is no caller's, whose end must not lose the answer, and whose trace must not take it for the node's request.
func tokenContext() context.Context {
	return context.WithValue(context.Background(), oauth2.HTTPClient, tokenHTTP)
}

// fetch gets tokens with no person: by the refresh token, or else by the client's credentials.
func (o oauthClient) fetch(refresh string) (issued, *nodes.Failure) {
	config := o.config("")
	if o.conn.AuthorizeURL != "" {
		token, err := config.TokenSource(tokenContext(), &oauth2.Token{RefreshToken: refresh}).Token()
		return o.answer(token, err, refresh)
	}
	params := url.Values{}
	for name, value := range o.conn.OAuthParams {
		params.Set(name, value)
	}
	token, err := (&clientcredentials.Config{
		ClientID: config.ClientID, ClientSecret: config.ClientSecret, Scopes: config.Scopes,
		TokenURL: config.Endpoint.TokenURL, AuthStyle: config.Endpoint.AuthStyle, EndpointParams: params,
	}).Token(tokenContext())
	return o.answer(token, err, "")
}

func (o oauthClient) exchange(code, verifier, redirect string) (issued, *nodes.Failure) {
	token, err := o.config(redirect).Exchange(tokenContext(), code, o.params(oauth2.VerifierOption(verifier))...)
	return o.answer(token, err, code)
}

// answer reads a provider's answer to a request that held grant, a code or a refresh token.
func (o oauthClient) answer(token *oauth2.Token, err error, grant string) (issued, *nodes.Failure) {
	if err != nil {
		return issued{}, o.refusal(err, grant)
	}
	if !fitsHeader(token.AccessToken) {
		return issued{}, noToken(false, "no_token", "connection %q got a token that %s", o.name, unfitForHeader)
	}
	got := issued{Access: token.AccessToken, Refresh: token.RefreshToken, Expiry: token.Expiry}
	if !got.Expiry.IsZero() {
		got.RenewAt = got.Expiry.Add(-min(renewEarly, time.Until(got.Expiry)/2))
	}
	return got, nil
}

// refusal quotes only the fields that a provider means for errors. The rest of its answer may hold tokens.
func (o oauthClient) refusal(err error, grant string) *nodes.Failure {
	mask := func(text string) string { return o.conn.Mask(nodes.Connection{APIKey: grant}.Mask(text)) }
	if outOfReach, ok := errors.AsType[*nodes.Failure](err); ok {
		return noToken(false, outOfReach.Cause.Code, "the token_url of connection %q: %v", o.name, outOfReach)
	}
	if broken, ok := errors.AsType[*url.Error](err); ok {
		return noToken(true, "no_token", "connection %q got no answer from its token_url: %s", o.name, mask(broken.Err.Error()))
	}
	refused, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return noToken(true, "no_token", "connection %q got an answer from its token_url that has no token", o.name)
	}
	status := refused.Response.StatusCode
	words := mask(cmp.Or(strings.TrimSuffix(refused.ErrorCode+": "+refused.ErrorDescription, ": "), refused.Response.Status))
	switch {
	case status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		return noToken(true, "no_token", "connection %q got no token for now (%.300s)", o.name, words)
	case refused.ErrorCode == "invalid_grant" && grant != "":
		return noToken(false, "not_connected", "the provider refused the authorization of connection %q (%.300s): %s", o.name, words, connectAgain)
	case grant != "":
		return noToken(false, "no_token", "connection %q was refused a token (%.300s): check its client_id, client_secret and client_auth, or %s", o.name, words, connectAgain)
	}
	return noToken(false, "no_token", "connection %q was refused a token (%.300s): check its client_id, client_secret, client_auth and scope", o.name, words)
}

// noToken is the failure of an attempt that sent nothing, for want of a token.
func noToken(transient bool, code, format string, args ...any) *nodes.Failure {
	return &nodes.Failure{Refused: true, Transient: transient, Cause: nodes.Errorf(code, format, args...)}
}
