package model

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/url"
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

// sharedClient keeps enough idle connections for many runs on one server. It has no
// time-out: a local model may think for minutes, and the caller's context bounds that.
var sharedClient = func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 512, 256
	return &http.Client{Transport: transport}
}()

// Compatible is a client of a Chat Completions server, such as Ollama, vLLM,
// llama.cpp, Gemini or OpenRouter. It sends no credential but APIKey.
type Compatible struct {
	// BaseURL is the address before /chat/completions.
	BaseURL string
	APIKey  string
	// HTTP may be nil. Redirects are never followed, whatever it says.
	HTTP *http.Client
}

// Generate makes one attempt, and hands text to onText, which may be nil, as it
// arrives. Its error is an *Error, or the context's.
func (c Compatible) Generate(ctx context.Context, req Request, onText func(string)) (Response, error) {
	if err := req.Check(); err != nil {
		return Response{}, err
	}
	endpoint, err := url.Parse(strings.TrimSpace(c.BaseURL))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return Response{}, rejected("the connection's base_url is not an address that starts with http:// or https://")
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), chatPath) + chatPath
	c.APIKey = strings.TrimSpace(c.APIKey)

	response, failure := c.attempt(ctx, endpoint, req, onText)
	switch {
	case failure == nil:
		return response, nil
	case ctx.Err() != nil:
		return Response{}, ctx.Err()
	}
	failure.Message = req.Model + " at " + bare(endpoint) + ": " + c.printable(failure.Message)
	return Response{}, failure
}

func (c Compatible) attempt(ctx context.Context, endpoint *url.URL, req Request, onText func(string)) (Response, *Error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	post, failure := c.prepare(ctx, endpoint, req)
	if failure != nil {
		return Response{}, failure
	}
	client := *cmp.Or(c.HTTP, sharedClient)
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	reply, err := client.Do(post)
	if err != nil {
		return Response{}, transportError(err)
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode/100 != 2 {
		return Response{}, replyError(reply)
	}

	answer := chatAnswer{onText: onText}
	body := http.MaxBytesReader(nil, reply.Body, maxResponseBytes)
	if failure := answer.read(body); failure != nil {
		return Response{}, failure
	}
	// Only a connection that was read to its end is used again.
	defer time.AfterFunc(drainTime, cancel).Stop()
	_, _ = io.Copy(io.Discard, body)
	return answer.response(req.Messages), nil
}

func (c Compatible) prepare(ctx context.Context, endpoint *url.URL, req Request) (*http.Request, *Error) {
	if strings.ContainsFunc(c.APIKey, unicode.IsControl) {
		return nil, rejected("the connection's api_key has a line break or another control character in it")
	}
	body, err := encode(newChatRequest(req, endpoint.Hostname()))
	if err != nil {
		return nil, rejected("the request cannot be encoded: %v", err)
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, transportError(err)
	}
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("Accept", "text/event-stream, application/json")
	post.Header.Set("User-Agent", "tenon")
	if c.APIKey != "" {
		post.Header.Set("Authorization", "Bearer "+c.APIKey)
	}
	return post, nil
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
func (c Compatible) printable(message string) string {
	if len(c.APIKey) >= 4 {
		message = strings.ReplaceAll(message, c.APIKey, "[api_key]")
	}
	words := strings.FieldsFunc(message, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(strings.Join(words, " "))
	if len(runes) > maxMessageRunes {
		runes = append(runes[:maxMessageRunes], '…')
	}
	return string(runes)
}
