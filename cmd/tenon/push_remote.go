package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"tenon/nodes"
)

// syncFlags are shared by push and pull.
type syncFlags struct {
	Server     string `env:"TENON_SERVER" placeholder:"URL" help:"The server, asked with the key in TENON_API_KEY. Left out, http://127.0.0.1:7300."`
	Force      bool   `help:"Overwrite the other side, though it may have newer work."`
	DryRun     bool   `help:"Say what would change, and change nothing."`
	NoFixtures bool   `env:"TENON_NO_FIXTURES" help:"Move the graphs alone."`
}

// served is a draft or a fixture on a server. It has no body if the server has none.
type served struct {
	body []byte
	etag string
}

// guard makes a request fail if another has changed the server's copy since it was read.
func (s served) guard() http.Header {
	if s.body == nil {
		return http.Header{"If-None-Match": {"*"}}
	}
	return http.Header{"If-Match": {s.etag}}
}

func (r remote) readGraphs(ctx context.Context, path string) (served, error) {
	answer, err := r.askGraphs(ctx, http.MethodGet, path, nil, nil)
	if refusal, ok := errors.AsType[*nodes.Error](err); ok && refusal.Code == "not_found" {
		return served{}, nil
	}
	return answer, err
}

// askGraphs makes a request under /graphs. The server's refusal comes back as a *nodes.Error.
func (r remote) askGraphs(ctx context.Context, method, path string, header http.Header, body []byte) (served, error) {
	if r.key == "" {
		return served{}, badUsage(errors.New("set TENON_API_KEY to ask a server"))
	}
	request, err := http.NewRequestWithContext(ctx, method, r.address+"/api/v1/graphs"+path, bytes.NewReader(body))
	if err != nil || request.URL.Host == "" {
		return served{}, badUsage(fmt.Errorf("--server must be a URL such as http://127.0.0.1:7300, not %q", r.address))
	}
	if header != nil {
		request.Header = header
	}
	request.Header.Set("Authorization", "Bearer "+r.key)
	response, err := http.DefaultTransport.RoundTrip(request) // It follows no redirect, so the key stays here.
	if err != nil {
		return served{}, fmt.Errorf("cannot reach the server at %s: %w", r.address, err)
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode/100 == 2 {
		return served{answer, response.Header.Get("ETag")}, err
	}
	var problem struct {
		Code, Detail string
		Details      json.RawMessage
	}
	if json.Unmarshal(answer, &problem) != nil || problem.Code == "" {
		return served{}, fmt.Errorf("%s answered %s", r.address, response.Status)
	}
	return served{}, &nodes.Error{Code: problem.Code, Message: problem.Detail, Details: problem.Details}
}

// decodeGraphs reads a JSON answer.
func (r remote) decodeGraphs(ctx context.Context, method, path string, header http.Header, body []byte, into any) error {
	answer, err := r.askGraphs(ctx, method, path, header, body)
	if err == nil && json.Unmarshal(answer.body, into) != nil {
		return fmt.Errorf("%s does not answer as Tenon does", r.address)
	}
	return err
}
