package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/runtime"
	"tenon/web"
)

// remote is a server, reached through its API.
type remote struct {
	address, key string
}

func newRemote(address string) remote {
	return remote{strings.TrimSuffix(cmp.Or(address, "http://127.0.0.1:7300"), "/"), strings.TrimSpace(os.Getenv("TENON_API_KEY"))}
}

func (r remote) flags() string { return "--server " + r.address }

func (r remote) diagnose(ctx context.Context, id string) (d runtime.Diagnosis, err error) {
	err = r.call(ctx, http.MethodGet, id, "/diagnosis", nil, &d)
	return d, err
}

func (r remote) record(ctx context.Context, id string, beside bool) (recording fixtures.Recording, err error) {
	err = r.call(ctx, http.MethodGet, id, fmt.Sprint("/fixture?beside=", beside), nil, &recording)
	return recording, err
}

func (r remote) get(ctx context.Context, id string) (*runtime.Run, error) {
	var run runtime.Run
	return &run, r.call(ctx, http.MethodGet, id, "", nil, &run)
}

func (r remote) follow(ctx context.Context, id string) (*runtime.Run, error) {
	for {
		var run runtime.Run
		if err := r.call(ctx, http.MethodGet, id, "?wait=30s", nil, &run); err != nil {
			return nil, err
		}
		if run.Status.Ended() || run.Status == runtime.Waiting {
			showQuestions(run.Pending)
			return &run, nil
		}
	}
}

func (r remote) decide(ctx context.Context, id string, d runtime.Decision) (*runtime.Run, error) {
	if err := r.call(ctx, http.MethodPost, id, "/decisions", graph.JSON(d), &runtime.Run{}); err != nil {
		return nil, err
	}
	return r.follow(ctx, id)
}

func (r remote) retry(ctx context.Context, id string, request web.RetryRequest, file string) (*runtime.Run, error) {
	if file != "" {
		return nil, badUsage(errors.New("--graph goes with --data; on a server, save the graph and use --draft or --version"))
	}
	var run runtime.Run
	if err := r.call(ctx, http.MethodPost, id, "/retry", graph.JSON(request), &run); err != nil {
		return nil, err
	}
	return r.follow(ctx, run.ID)
}

// call makes a request about a run.
func (r remote) call(ctx context.Context, method, id, rest string, body []byte, into any) error {
	return r.askKeeper(ctx, method, "/runs/"+url.PathEscape(id)+rest, body, into)
}

// askKeeper makes a request that a data folder could answer too. The server's refusal comes back as a *nodes.Error.
func (r remote) askKeeper(ctx context.Context, method, path string, body []byte, into any) error {
	if r.key == "" {
		return badUsage(errors.New("set TENON_API_KEY to ask a server, or name a data folder with --data"))
	}
	answer, err := r.ask(ctx, method, path, nil, body)
	if err != nil {
		return err
	}
	return r.decode(answer, into)
}
