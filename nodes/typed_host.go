package nodes

import (
	"context"
	"net/http"
	"net/url"
)

type typedOrigin struct{}

// WithTypedHost marks the requests of a context as going to a host that an author or an operator wrote, which may be private.
// A request with no such mark counts as having its host from data.
func WithTypedHost(ctx context.Context, address *url.URL) context.Context {
	return context.WithValue(ctx, typedOrigin{}, Origin(address))
}

// HostIsTyped reports whether a request, and each one that was redirected to it, is for the marked origin, or for its https form.
// Once another server has had a say, the way back counts as its choice too.
func HostIsTyped(request *http.Request) bool {
	typed, _ := request.Context().Value(typedOrigin{}).(string)
	for {
		u := request.URL
		upgraded := u.Scheme == "https" && (u.Port() == "" || u.Port() == "443") && "http"+Origin(u)[len("https"):] == typed
		if Origin(u) != typed && !upgraded {
			return false
		}
		if request.Response == nil {
			return true
		}
		request = request.Response.Request
	}
}
