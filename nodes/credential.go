package nodes

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// The kinds of credential.
const (
	AuthBearer = "bearer"
	AuthHeader = "header"
	AuthBasic  = "basic"
	AuthQuery  = "query"
	AuthPath   = "path"
	AuthOAuth2 = "oauth2"
)

// SecretPlaceholder stands for the secret in the path of a base_url.
const SecretPlaceholder = "{secret}"

// Auth says how a connection's credential is got and sent. It holds no secret.
type Auth struct {
	Kind         string            `json:"auth,omitempty" enum:"bearer,header,basic,query,path,oauth2" doc:"For http and mcp: how the credential is sent. Left out, basic with a username, path with {secret} in base_url, and else bearer."`
	AuthName     string            `json:"auth_name,omitempty" doc:"For header and query: the name that api_key is sent under."`
	TokenURL     string            `json:"token_url,omitempty" doc:"For oauth2: where tokens come from."`
	AuthorizeURL string            `json:"authorize_url,omitempty" doc:"For oauth2: where a person gives consent. Left out, the grant is client credentials."`
	ClientID     string            `json:"client_id,omitempty"`
	ClientAuth   string            `json:"client_auth,omitempty" enum:"basic,body" doc:"For oauth2: how client_secret is sent. Left out, basic."`
	Scope        string            `json:"scope,omitempty" doc:"For oauth2: the scopes, with spaces between."`
	OAuthParams  map[string]string `json:"oauth_params,omitempty" doc:"For oauth2: further parameters, such as audience or access_type."`
	PerRun       bool              `json:"per_run,omitempty" doc:"It has no credential of its own: each run brings one, in secrets."`
}

// TokenSource is where an OAuth2 connection's access tokens come from.
type TokenSource interface {
	// Token returns one that is in date. Its error is a *Failure that is Refused.
	Token(ctx context.Context) (string, error)
	// Reject notes that a receiver answered 401 to a token, so that the next one is fresh.
	Reject(token string)
	// Recent lists the access and refresh tokens that a reply could echo.
	Recent() []string
}

// AuthKind is the kind of credential, as named or as the other settings imply it.
func (c Connection) AuthKind() string {
	switch {
	case c.Kind != "":
		return c.Kind
	case c.Username != "":
		return AuthBasic
	case strings.Contains(c.BaseURL, SecretPlaceholder):
		return AuthPath
	}
	return AuthBearer
}

// RoundTrip sends a request once through send, with the connection's credential. The request that it is given stays
// as it is, and no error that it returns holds a secret. If it sends nothing, as to another origin than the
// connection's or for want of a token, the error is a *Failure.
func (c Connection) RoundTrip(request *http.Request, send func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	if c.Address() == "" && c.APIKey == "" {
		return send(request)
	}
	base, err := url.Parse(c.Address())
	if err != nil || Origin(base) != Origin(request.URL) {
		return nil, misdirected("nothing was sent to %s, which is not the origin of its connection", Origin(request.URL))
	}
	// Where sites share an address, the Host header chooses which of them gets the request.
	named := &url.URL{Scheme: base.Scheme, Host: cmp.Or(request.Host, base.Host)}
	if Origin(named) != Origin(base) && (c.APIKey != "" || c.Username != "" || c.Tokens != nil) {
		return nil, misdirected("nothing was sent: the Host header, %.100q, is not the host of its connection", request.Host)
	}
	secret := c.APIKey
	if c.Tokens != nil {
		if secret, err = c.Tokens.Token(request.Context()); err != nil {
			return nil, err
		}
	}
	// Wherever the request has its host from, it is the one that the connection names.
	sent := request.Clone(context.WithValue(WithTypedHost(request.Context(), base), sentWith{}, c))
	if err := c.present(sent, base, secret); err != nil {
		return nil, err
	}
	response, err := send(sent)
	if err != nil {
		return nil, c.maskError(err)
	}
	if response.StatusCode == http.StatusUnauthorized && c.Tokens != nil {
		c.Tokens.Reject(secret)
	}
	response.Request = c.asAnswered(request, sent, response.Request)
	return response, nil
}

func misdirected(format string, args ...any) *Failure {
	return &Failure{Refused: true, Cause: Errorf("wrong_origin", format, args...)}
}

// present puts the credential in a request, in place of whatever the node put there.
func (c Connection) present(request *http.Request, base *url.URL, secret string) error {
	switch kind := c.AuthKind(); {
	case kind == AuthBasic:
		request.SetBasicAuth(cmp.Or(c.Username, secret), c.Password)
	case secret == "":
	case kind == AuthHeader:
		request.Header.Set(c.AuthName, secret)
	case kind == AuthQuery:
		pairs := QueryWithout(request.URL, func(name, _ string) bool { return name == c.AuthName })
		request.URL.RawQuery = strings.Join(append(pairs, url.Values{c.AuthName: {secret}}.Encode()), "&")
	case kind == AuthPath:
		return fillPath(request.URL, base, secret)
	default:
		request.Header.Set("Authorization", "Bearer "+secret)
	}
	return nil
}

// QueryWithout gives the pairs of a query but those to drop, as they are spelled, since a server may have signed them.
func QueryWithout(u *url.URL, drop func(name, value string) bool) []string {
	return slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		value, _ = url.QueryUnescape(value)
		return pair == "" || drop(name, value)
	})
}

// fillPath fills only the place that base has for the secret. A placeholder anywhere
// else stays text, since data may have put it where the receiver would publish it.
func fillPath(u, base *url.URL, secret string) error {
	segments := strings.Split(u.EscapedPath(), "/")
	for i, want := range strings.Split(base.Path, "/") {
		if i == len(segments) {
			break
		}
		if got, _ := url.PathUnescape(segments[i]); got != want {
			break
		}
		if strings.Contains(want, SecretPlaceholder) {
			segments[i] = (&url.URL{Path: strings.Replace(want, SecretPlaceholder, secret, 1)}).EscapedPath()
			u.RawPath = strings.Join(segments, "/")
			u.Path, _ = url.PathUnescape(u.RawPath)
			return nil
		}
	}
	return misdirected("nothing was sent: the URL must start with %s%s, as its connection's base_url does", Origin(base), base.Path)
}

// asAnswered is the request that a response is to name: the one that was asked for, at the address where redirects ended.
func (c Connection) asAnswered(asked, sent, last *http.Request) *http.Request {
	if last == nil || *last.URL == *sent.URL {
		return asked
	}
	answered := *asked
	if address, err := url.Parse(c.Mask(last.URL.String())); err == nil {
		answered.URL = address
	}
	return &answered
}

// sentWith is the key of the connection in the context of a request that RoundTrip sends.
type sentWith struct{}

// CheckLeaving refuses, with a *Failure, a redirect to another origin whose address repeats the credential of the first request.
func CheckLeaving(next *http.Request) error {
	c, _ := next.Context().Value(sentWith{}).(Connection)
	if address := next.URL.String(); c.Mask(address) != address {
		return misdirected("a redirect to %s was not followed, since its address holds the connection's secret", c.Mask(Origin(next.URL)))
	}
	return nil
}

// maskedError has another's words without the secrets. It tells what that one is, and does not hand it out.
type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string        { return e.text }
func (e maskedError) Is(target error) bool { return errors.Is(e.cause, target) }

func (c Connection) maskError(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok && !errors.Is(err, ErrNotSent) {
		err = wrapped.Err // The rest is the URL.
	}
	if text := c.Mask(err.Error()); text != err.Error() {
		return maskedError{text, err}
	}
	return err
}
