package nodes

import (
	"net/http"
	"net/url"
)

// RoundTrip sends a request through send, with the connection's credential. The request that it is given stays
// as it is, and no error that it returns holds a secret. It refuses another origin than the connection's with a *Failure.
func (c Connection) RoundTrip(request *http.Request, send func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	if c.Address() != "" || c.APIKey != "" {
		if base, err := url.Parse(c.Address()); err != nil || Origin(base) != Origin(request.URL) {
			return nil, &Failure{Refused: true, Cause: Errorf("wrong_origin", "nothing was sent to %s, which is not the origin of its connection", Origin(request.URL))}
		}
	}
	if c.APIKey != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+c.APIKey)
	}
	return send(request)
}
