package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"tenon/nodes"
)

// served is a server's answer. For a draft or a fixture, it has no body if the server has none.
type served struct {
	body []byte
	etag string
}

// ask makes a request of the API. The server's refusal comes back as a *nodes.Error.
func (r remote) ask(ctx context.Context, method, path string, header http.Header, body []byte) (served, error) {
	request, err := http.NewRequestWithContext(ctx, method, r.address+"/api/v1"+path, bytes.NewReader(body))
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
		Code, Detail, Node string
		Details            json.RawMessage
	}
	if json.Unmarshal(answer, &problem) != nil || problem.Code == "" {
		return served{}, fmt.Errorf("%s answered %s", r.address, response.Status)
	}
	return served{}, &nodes.Error{Code: problem.Code, Message: problem.Detail, Node: problem.Node, Details: problem.Details}
}

func (r remote) decode(answer served, into any) error {
	if err := json.Unmarshal(answer.body, into); err != nil {
		return fmt.Errorf("%s does not answer as Tenon does: %w", r.address, err)
	}
	return nil
}
