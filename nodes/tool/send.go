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
	limited, cancel := context.WithTimeout(ctx, time.Duration(x.Timeout))
	defer cancel()
	request, err := x.request(limited, attempt)
	if err != nil {
		return nil, err
	}
	// A message names the request without its query, which often holds a token.
	what := request.Method + " " + nodes.Origin(request.URL) + request.URL.EscapedPath()

	response, err := x.roundTrip(request, attempt, what)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if accepted := response.StatusCode/100 == 2 || x.Write && response.StatusCode == http.StatusSeeOther; !accepted {
		return nil, x.refusal(ctx, what, response, attempt)
	}
	reply, err := x.read(ctx, response, attempt)
	if ended := linkBase(response.Request.URL); x.paged && *ended != *linkBase(request.URL) {
		reply.RedirectedTo = ended.String()
	}
	encoded := graph.JSON(reply)
	if len(encoded) > nodes.MaxResultSize-replyHeadroom {
		reply.Body, err = nil, nodes.Errorf("too_large", "as data, the reply is larger than %d MiB; use response: file", nodes.MaxResultSize>>20)
	}
	fault, isReplys := errors.AsType[*nodes.Error](err)
	switch {
	case err == nil:
		return encoded, nil
	case x.Write: // The status has settled a write, whatever became of the body.
		reply.BodyError = fmt.Sprintf("%.500s", attempt.Connection.Mask(err.Error()))
	case isReplys:
		return nil, &nodes.Failure{Cause: nodes.Errorf(fault.Code, "%s: %s", what, fault.Message)}
	default:
		return nil, x.noReply(attempt, what, err)
	}
	return graph.JSON(reply), nil
}

// replyHeadroom is kept free in a receipt, for its body_error.
const replyHeadroom = 4 << 10

// roundTrip sends a request with its connection's credential, and classes the lack of a reply.
func (x Exchange) roundTrip(request *http.Request, attempt nodes.Attempt, what string) (*http.Response, error) {
	response, err := attempt.Connection.RoundTrip(request, func(r *http.Request) (*http.Response, error) { return attempt.World.HTTP(attempt.Site, r) })
	if err != nil {
		return nil, x.noReply(attempt, what, err)
	}
	response.Request = cmp.Or(response.Request, request)
	return response, nil
}

func (x Exchange) request(ctx context.Context, attempt nodes.Attempt) (*http.Request, error) {
	var p prepared
	if err := json.Unmarshal(attempt.Payload, &p); err != nil {
		return nil, err
	}
	body, contentType, err := p.encodeBody(ctx, attempt)
	if refused, ok := errors.AsType[*nodes.Error](err); ok { // A model that named a wrong file may hear of it.
		return nil, &nodes.Failure{Refused: true, Cause: refused}
	} else if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, p.Method, p.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if !p.HostFromData {
		request = request.WithContext(nodes.WithTypedHost(ctx, request.URL))
	}
	request.Header.Set("User-Agent", "Tenon")
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	if attempt.Key != "" {
		request.Header.Set("Idempotency-Key", attempt.Key)
	}
	for name, value := range p.Headers {
		request.Header.Set(name, value)
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	return request, x.sign(request, body, attempt)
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
func (x Exchange) refusal(ctx context.Context, what string, response *http.Response, attempt nodes.Attempt) *nodes.Failure {
	reply, _ := explanation.read(ctx, response, attempt)
	status, failure := response.StatusCode, nodes.StatusFailure(response, x.Write, attempt.World.Now())
	failure.Cause = nodes.Errorf("http_status", "%s answered %s", what, strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status))))
	if failure.Cause.Details = graph.JSON(reply); reply.Body != nil {
		failure.Cause.Message += fmt.Sprintf(": %.500s", graph.AsText(reply.Body))
	}
	if nodes.Moved(status) {
		failure.Cause.Message += fmt.Sprintf(" (a write follows no redirect; this one points to %.200q)", reply.Headers["location"])
	}
	return failure
}
