package mcpclient

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tenon/nodes"
	"tenon/nodes/outbound"
)

const (
	versionHeader = "Mcp-Protocol-Version"
	sessionHeader = "Mcp-Session-Id"
	// maxRefusal is how much is read of a reply outside 2xx.
	maxRefusal = 64 << 10
)

// web carries a session's HTTP requests.
type web struct {
	session       *session
	pooled, fresh *outbound.Transport
}

func newWeb(s *session, dial nodes.Dial) *web {
	return &web{session: s, pooled: outbound.Pooled(outbound.Typed(), dial), fresh: outbound.Fresh(outbound.Typed(), dial)}
}

func (w *web) transport() mcp.Transport {
	client := &http.Client{Transport: w, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	// The retries are GETs that resume a reply's stream. They do not send the call again.
	return &mcp.StreamableClientTransport{Endpoint: w.session.conn.Address(), HTTPClient: client, MaxRetries: 2, DisableStandaloneSSE: true, MaxEventSize: 2 * maxMessage}
}

// RoundTrip gives the SDK a call's bad reply as an error. Of most bad replies it would end the session, and with it every other call.
func (w *web) RoundTrip(request *http.Request) (*http.Response, error) {
	x, posts := exchangeOf(request.Context()), request.Method == http.MethodPost
	if posts {
		x.refusal.Store(nil)
	}
	response, err := w.send(x, request)
	if failure, ok := errors.AsType[*nodes.Failure](err); ok && posts {
		x.refusal.Store(failure)
	}
	if err != nil {
		return nil, err
	}
	response.Body = &boundedBody{ReadCloser: response.Body, x: x}
	accepted := response.StatusCode/100 == 2
	if !posts || accepted && strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return response, nil
	}
	var rest io.Reader = response.Body
	if !accepted {
		rest = io.LimitReader(rest, maxRefusal)
	}
	body, err := io.ReadAll(rest)
	_ = response.Body.Close()
	if !accepted {
		refusal := w.refusal(x, request, response, string(body))
		if x.refusal.Store(refusal); !x.handshake { // From a refused handshake the SDK learns which version to speak.
			err = refusal
		}
	}
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func (w *web) send(x *exchange, request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", "Tenon")
	// The SDK tells the version only to a transport that nothing wraps.
	if version := w.session.version.Load(); version != nil {
		request.Header.Set(versionHeader, *version)
	}
	transport := w.pooled
	if x.key != "" && request.Method == http.MethodPost {
		transport = w.fresh
		request.Header.Set("Idempotency-Key", x.key)
	}
	return w.session.conn.RoundTrip(request, func(r *http.Request) (*http.Response, error) {
		trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { x.sent.Store(true) }}
		return transport.RoundTrip(r.WithContext(httptrace.WithClientTrace(r.Context(), trace)))
	})
}

// refusal classes a status outside 2xx, as for any HTTP request.
func (w *web) refusal(x *exchange, request *http.Request, response *http.Response, body string) *nodes.Failure {
	status, mask := response.StatusCode, w.session.conn.Mask
	failure := nodes.StatusFailure(response, x.key != "", time.Now())
	failure.Cause = nodes.Errorf("http_status", "the MCP server answered %d %s", status, http.StatusText(status))
	if body = strings.TrimSpace(body); body != "" {
		failure.Cause.Message += fmt.Sprintf(": %.500s", mask(body))
	}
	if nodes.Moved(status) {
		failure.Cause.Message += fmt.Sprintf(" (no redirect is followed; set base_url to %.200q)", mask(response.Header.Get("Location")))
	}
	// A session that the server has forgotten is a 404, or from many servers a 400.
	if (status == http.StatusBadRequest || status == http.StatusNotFound) && request.Header.Get(sessionHeader) != "" {
		failure.Transient = true
		w.session.broken.Store(true)
	}
	return failure
}

// boundedBody aborts its exchange once the reply is too large, so that the SDK does not try to resume it.
type boundedBody struct {
	io.ReadCloser
	x    *exchange
	size int
}

func (b *boundedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.size += n; b.size > maxMessage {
		b.x.abort(errTooLarge)
		return 0, errTooLarge
	}
	return n, err
}
