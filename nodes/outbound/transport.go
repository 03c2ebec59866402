package outbound

import (
	"net/http"
	"net/url"
	"time"

	"tenon/nodes"
)

const (
	maxIdleConns   = 5000 // One for each run that a process executes at once.
	maxHeaderBytes = 1 << 20
)

// Transport is an http.RoundTripper with one Reach. It shares no connection with another,
// so one that was dialled for a typed host never serves a host from data.
type Transport struct {
	direct, proxied *http.Transport
	proxy           func(*http.Request) (*url.URL, error)
	targets         *targets
}

// Pooled returns a transport that keeps its connections, for reads and model calls. dial is the reach's Dial, or stands in for it.
func Pooled(reach Reach, dial nodes.Dial) *Transport {
	return newTransport(reach, dial, &http.Transport{
		ForceAttemptHTTP2: true, MaxIdleConns: maxIdleConns, MaxIdleConnsPerHost: maxIdleConns, IdleConnTimeout: 90 * time.Second,
	})
}

// Fresh returns a transport that gives each request a new HTTP/1 connection, for writes. Go sends
// a request again by itself when a reused connection breaks, or an HTTP/2 stream is reset.
func Fresh(reach Reach, dial nodes.Dial) *Transport {
	once := &http.Transport{DisableKeepAlives: true, Protocols: new(http.Protocols)}
	once.Protocols.SetHTTP1(true)
	return newTransport(reach, dial, once)
}

func newTransport(reach Reach, dial nodes.Dial, direct *http.Transport) *Transport {
	direct.TLSHandshakeTimeout, direct.MaxResponseHeaderBytes = 10*time.Second, maxHeaderBytes
	t := &Transport{direct: direct, proxied: direct.Clone(), proxy: http.ProxyFromEnvironment, targets: newTargets(reach)}
	t.direct.DialContext = dial
	t.proxied.DialContext = Typed().Dial // The operator chose the proxy.
	t.proxied.Proxy = func(request *http.Request) (*url.URL, error) { return t.proxy(request) }
	return t
}

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	proxy, err := t.proxy(request)
	if err == nil && proxy == nil {
		return t.direct.RoundTrip(request)
	}
	if err == nil {
		err = t.targets.check(request.Context(), request.URL.Hostname())
	}
	if err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	response, err := t.proxied.RoundTrip(addressed(request, proxy))
	if err == nil {
		response.Request = request
	}
	return response, err
}

// addressed makes a plain HTTP request name the host that was checked. Go would ask the proxy for that of the Host header.
func addressed(request *http.Request, proxy *url.URL) *http.Request {
	forwards := request.URL.Scheme == "http" && (proxy.Scheme == "http" || proxy.Scheme == "https")
	if !forwards || request.Host == "" || request.Host == request.URL.Host {
		return request
	}
	request = request.Clone(request.Context())
	request.URL.Opaque = "//" + request.URL.Host + request.URL.EscapedPath()
	return request
}

// CloseIdleConnections closes those that no request is using.
func (t *Transport) CloseIdleConnections() {
	t.direct.CloseIdleConnections()
	t.proxied.CloseIdleConnections()
}
