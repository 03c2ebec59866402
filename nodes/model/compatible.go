package model

import (
	"bytes"
	"context"
	"net/http"
)

// Compatible is a client of a Chat Completions server, such as Ollama, vLLM,
// llama.cpp, Gemini or OpenRouter.
type Compatible Endpoint

// Generate implements Client.
func (c Compatible) Generate(ctx context.Context, req Request, onText func(string)) (Response, error) {
	return Endpoint(c).generate(ctx, chatPath, chatAttempt, req, onText)
}

func chatAttempt(ctx context.Context, x *exchange, req Request, onText func(string)) (Response, *Error) {
	body, err := encode(newChatRequest(req, x.url.Hostname()))
	if err != nil {
		return Response{}, rejected("the request cannot be encoded: %v", err)
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, x.url.String(), bytes.NewReader(body))
	if err != nil {
		return Response{}, transportError(err)
	}
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("Accept", "text/event-stream, application/json")
	post.Header.Set("User-Agent", "tenon")
	if x.APIKey != "" {
		post.Header.Set("Authorization", "Bearer "+x.APIKey)
	}
	reply, failure := x.send(post)
	if failure != nil {
		return Response{}, failure
	}
	defer func() { _ = reply.Body.Close() }()
	answer := chatAnswer{onText: onText}
	if failure := answer.read(reply.Body); failure != nil {
		return Response{}, failure
	}
	return answer.response(), nil
}
