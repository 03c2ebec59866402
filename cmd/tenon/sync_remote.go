package main

import (
	"context"
	"errors"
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
	return r.ask(ctx, method, "/graphs"+path, header, body)
}

// decodeGraphs reads a JSON answer.
func (r remote) decodeGraphs(ctx context.Context, method, path string, header http.Header, body []byte, into any) error {
	answer, err := r.askGraphs(ctx, method, path, header, body)
	if err != nil {
		return err
	}
	return r.decode(answer, into)
}
