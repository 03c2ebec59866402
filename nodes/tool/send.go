package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"tenon/graph"
	"tenon/nodes"
)

// Send implements nodes.Action.
func (x Exchange) Send(ctx context.Context, attempt nodes.Attempt) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(x.Timeout))
	defer cancel()
	request, err := x.request(ctx, attempt)
	if err != nil {
		return nil, err
	}
	// A message names the request without its query, which often holds a token.
	what := request.Method + " " + nodes.Origin(request.URL) + request.URL.EscapedPath()

	response, err := attempt.Connection.RoundTrip(request, func(r *http.Request) (*http.Response, error) { return attempt.World.HTTP(attempt.Site, r) })
	if err != nil {
		return nil, x.noReply(attempt, what, err)
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := readReply(response, attempt.Connection)
	accepted := response.StatusCode/100 == 2 || x.Write && response.StatusCode == http.StatusSeeOther
	switch {
	case !accepted:
		return nil, x.refusal(what, response, reply, attempt.World.Now())
	case err == nil || x.Write: // The status has settled a write, whatever became of the body.
		return graph.JSON(reply), nil
	case errors.Is(err, errReplyTooLarge):
		return nil, &nodes.Failure{Cause: nodes.Errorf("too_large", "%s: %v", what, err)}
	}
	return nil, x.noReply(attempt, what, err)
}

func (x Exchange) request(ctx context.Context, attempt nodes.Attempt) (*http.Request, error) {
	var p prepared
	if err := json.Unmarshal(attempt.Payload, &p); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, p.Method, p.URL, bytes.NewReader(p.Body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Tenon")
	if p.Body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if attempt.Key != "" {
		request.Header.Set("Idempotency-Key", attempt.Key)
	}
	for name, value := range p.Headers {
		request.Header.Set(name, value)
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	return request, x.sign(request, p.Body, attempt)
}

// sign signs a write, if its connection has a secret for that.
func (x Exchange) sign(request *http.Request, body []byte, attempt nodes.Attempt) error {
	conn := attempt.Connection
	if conn.SigningSecret == "" || attempt.Key == "" {
		return nil
	}
	signer, err := webhooks.NewWebhook(conn.SigningSecret)
	if err != nil {
		return nodes.Errorf("invalid_connection", "the signing_secret of %q must be whsec_ and then base64", x.Connection)
	}
	now := attempt.World.Now()
	signature, err := signer.Sign(attempt.Key, now, body)
	request.Header.Set(webhooks.HeaderWebhookID, attempt.Key)
	request.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(webhooks.HeaderWebhookSignature, signature)
	return err
}

func (x Exchange) noReply(attempt nodes.Attempt, what string, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return attempt.NoReply(what, time.Duration(x.Timeout), err)
}

// refusal classes a reply whose status is not success.
func (x Exchange) refusal(what string, response *http.Response, reply reply, now time.Time) *nodes.Failure {
	status := response.StatusCode
	failure := &nodes.Failure{
		Cause:  nodes.Errorf("http_status", "%s answered %s", what, strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status)))),
		Status: status, RetryAfter: retryAfter(response.Header.Get("Retry-After"), now),
	}
	if failure.Cause.Details = graph.JSON(reply); reply.Body != nil {
		failure.Cause.Message += fmt.Sprintf(": %.500s", graph.AsText(reply.Body))
	}
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		failure.Refused, failure.Transient = true, true
	case http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		failure.Refused = true
		failure.Cause.Message += fmt.Sprintf(" (a write follows no redirect; this one points to %.200q)", reply.Headers["location"])
	case http.StatusRequestTimeout, http.StatusInternalServerError, http.StatusBadGateway, http.StatusGatewayTimeout:
		failure.Refused, failure.Transient = status/100 == 4, !x.Write
	default:
		failure.Refused = status/100 == 4
	}
	return failure
}

func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(at.Sub(now), 0)
	}
	return 0
}
