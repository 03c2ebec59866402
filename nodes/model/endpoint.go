package model

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	// maxResponseBytes leaves room for 128,000 tokens sent one to a chunk.
	maxResponseBytes = 64 << 20
	maxErrorBytes    = 64 << 10
	maxMessageRunes  = 700
	// drainTime is how long a server has to close its body after the end event.
	drainTime = 250 * time.Millisecond
)

// contentRefusals are the statuses with which a server refuses what a request holds.
var contentRefusals = []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity}

// sharedClient keeps enough idle connections for many runs on one server. It has no
// time-out: a local model may think for minutes, and the caller's context bounds that.
var sharedClient = func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 512, 256
	return &http.Client{Transport: transport}
}()

// Client is a provider's API.
type Client interface {
	// Generate makes one attempt, and hands text to onText, which may be nil, as it
	// arrives. Its error is an *Error, or the context's.
	Generate(ctx context.Context, req Request, onText func(string)) (Response, error)
}

// Endpoint is where a client sends. No credential but APIKey goes there, and nothing from the environment.
type Endpoint struct {
	// BaseURL usually ends in /v1.
	BaseURL string
	APIKey  string
	// HTTP may be nil. Redirects are never followed, whatever it says.
	HTTP *http.Client
	// Mask, if set, hides more spellings of the key in an error than the plain one.
	Mask func(string) string
}

// An attempt speaks one wire format. Its request holds only the Replay that the same model at the same address made.
type attempt func(ctx context.Context, x *exchange, req Request, onText func(string)) (Response, *Error)

// generate does what all clients do around an attempt.
func (e Endpoint) generate(ctx context.Context, path string, try attempt, req Request, onText func(string)) (Response, error) {
	if err := req.Check(); err != nil {
		return Response{}, err
	}
	address, err := url.Parse(strings.TrimSpace(e.BaseURL))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return Response{}, rejected("the connection's base_url is not an address that starts with http:// or https://")
	}
	base := strings.TrimSuffix(strings.TrimRight(address.Path, "/"), path)
	if path == messagesPath {
		// Anthropic's own tools take a base URL without the version.
		base = strings.TrimSuffix(base, "/v1") + "/v1"
	}
	address.Path = base + path
	e.APIKey = strings.TrimSpace(e.APIKey)
	if strings.ContainsFunc(e.APIKey, unicode.IsControl) {
		return Response{}, rejected("the connection's api_key has a line break or another control character in it")
	}
	if onText == nil {
		onText = func(string) {}
	}

	inner, cancel := context.WithCancel(ctx)
	defer cancel()
	x := &exchange{Endpoint: e, url: address}
	defer x.close()
	maker, history := digest(bare(address), req.Model), req.Messages
	req.Messages = mended(history, maker)
	response, failure := try(inner, x, req, onText)
	switch {
	case failure == nil:
		// Only a connection that was read to its end is used again.
		defer time.AfterFunc(drainTime, cancel).Stop()
		_, _ = io.Copy(io.Discard, x.body)
		return response.kept(history, maker), nil
	case ctx.Err() != nil:
		return Response{}, ctx.Err()
	}
	failure.Message = bare(address) + ": " + e.printable(failure.Message)
	if failure.Kind == Rejected && slices.Contains(contentRefusals, failure.Status) && req.attachments() != nil {
		failure.Message += " (the request has images or PDFs, which not every model and server takes)"
	}
	return Response{}, failure
}

// exchange is the HTTP side of one attempt. The SDKs send through it, so that
// redirects, size limits and the classes of errors are the same for every client.
type exchange struct {
	Endpoint
	url  *url.URL
	body io.ReadCloser
}

// send posts to the exchange's own address, and returns a 2xx reply whose body the exchange closes.
func (x *exchange) send(post *http.Request) (*http.Response, *Error) {
	x.close()
	post.URL = x.url
	client := *cmp.Or(x.HTTP, sharedClient)
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	reply, err := client.Do(post)
	if err != nil {
		return nil, transportError(err)
	}
	x.body = http.MaxBytesReader(nil, reply.Body, maxResponseBytes)
	if reply.StatusCode/100 != 2 {
		return nil, replyError(reply)
	}
	reply.Body = io.NopCloser(x.body)
	return reply, nil
}

// Do sends for an SDK, which would read any body as a stream, and find it empty.
func (x *exchange) Do(post *http.Request) (*http.Response, error) {
	reply, failure := x.send(post)
	if failure != nil {
		return nil, failure
	}
	body := bufio.NewReader(reply.Body)
	switch first, err := firstRune(body); {
	case err != nil:
		return nil, readError(err)
	case first == '<' || first == '{':
		data, _ := io.ReadAll(io.LimitReader(body, maxErrorBytes))
		if reportsError(data) {
			return nil, eventError(data)
		}
		return nil, rejected("the reply is not a stream of events (%s)", checkBaseURL)
	}
	reply.Body = io.NopCloser(body)
	return reply, nil
}

// origin is the base URL for an SDK, which refuses to send anywhere else.
func (x *exchange) origin() string { return x.url.Scheme + "://" + x.url.Host }

func (x *exchange) close() {
	if x.body != nil {
		_ = x.body.Close()
	}
}

// streamError classes what ended an SDK's stream before its end event. The SDKs give nil for one that was closed early.
func streamError(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	return readError(cmp.Or(err, io.EOF))
}

func replyError(reply *http.Response) *Error {
	// A body that breaks off still leaves the status to go by.
	body, _ := io.ReadAll(io.LimitReader(reply.Body, maxErrorBytes))
	failure := StatusError(reply.StatusCode, reply.Header, body)
	if to, err := reply.Location(); err == nil && reply.StatusCode/100 == 3 {
		failure.Message = "the model server redirects to " + bare(to) + ", and redirects are not followed: check the connection's base_url"
	}
	return failure
}

func transportError(err error) *Error {
	if classed, ok := errors.AsType[*Error](err); ok {
		return classed
	}
	// A url.Error repeats the address, with any secret in its query.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return rejected("no secure connection to the model server (check the connection's base_url): %v", err)
	}
	return &Error{Kind: Unreachable, Message: "the model server cannot be reached (is it running?): " + err.Error()}
}

// bare gives an address without the parts that may hold a secret.
func bare(u *url.URL) string { return u.Scheme + "://" + u.Host + u.EscapedPath() }

// printable makes a server's words one short line. It masks the key before it cuts,
// so that no part of it is left. A placeholder such as "x" would only garble them.
func (e Endpoint) printable(message string) string {
	if len(e.APIKey) >= 4 {
		message = strings.ReplaceAll(message, e.APIKey, "[api_key]")
	}
	if e.Mask != nil {
		message = e.Mask(message)
	}
	words := strings.FieldsFunc(message, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(strings.Join(words, " "))
	if len(runes) > maxMessageRunes {
		runes = append(runes[:maxMessageRunes], '…')
	}
	return string(runes)
}
