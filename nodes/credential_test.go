package nodes

import (
	"errors"
	"net/http"
	"testing"
)

func TestAHostHeaderTakesNoCredentialElsewhere(t *testing.T) {
	const base = "https://api.example"
	for _, c := range []struct {
		conn Connection
		host string
		sent bool
	}{
		{Connection{APIKey: "key"}, "other.example", false},
		{Connection{APIKey: "key"}, "api.example:8443", false},
		{Connection{Username: "tenon", Password: "word"}, "other.example", false},
		{Connection{APIKey: "key"}, "API.example:443", true},
		{Connection{APIKey: "key"}, "", true},
		{Connection{}, "other.example", true},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, base, nil)
		if err != nil {
			t.Fatal(err)
		}
		c.conn.Type, c.conn.BaseURL, request.Host = "http", base, c.host
		errSent := errors.New("sent")
		_, err = c.conn.RoundTrip(request, func(*http.Request) (*http.Response, error) { return nil, errSent }) //nolint:bodyclose // There is no response.
		failure, refused := errors.AsType[*Failure](err)
		if errors.Is(err, errSent) != c.sent || !c.sent && (!refused || failure.Cause.Code != "wrong_origin") {
			t.Errorf("with Host %q, %s gives %v", c.host, c.conn.AuthKind(), err)
		}
	}
}
