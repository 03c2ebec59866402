package model

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"
)

const responsesPath = "/responses"

// OpenAI is a client of OpenAI's Responses API. It asks the server to store nothing.
type OpenAI Endpoint

// Generate implements Client.
func (c OpenAI) Generate(ctx context.Context, req Request, onText func(string)) (Response, error) {
	return Endpoint(c).generate(ctx, responsesPath, openAIAttempt, req, onText)
}

func openAIAttempt(ctx context.Context, x *exchange, req Request, onText func(string)) (Response, *Error) {
	// Unlike the SDK's client, a bare service takes nothing from the environment.
	service := responses.NewResponseService(
		option.WithBaseURL(x.origin()), option.WithAPIKey(x.APIKey), option.WithHTTPClient(x), option.WithMaxRetries(0))
	stream := service.NewStreaming(ctx, newOpenAIRequest(req))
	defer func() { _ = stream.Close() }()

	var items []responses.ResponseOutputItemUnion
	for stream.Next() {
		switch event := stream.Current(); event.Type {
		case "response.output_text.delta":
			onText(event.Delta)
		case "response.output_item.done":
			// Only here is a reasoning item's encrypted content sure to be whole.
			items = append(items, event.Item)
		case "response.completed", "response.incomplete":
			if len(items) < len(event.Response.Output) {
				items = append(items, event.Response.Output[len(items):]...)
			}
			return openAIResponse(items, event.Response), nil
		case "response.failed":
			return Response{}, eventError([]byte(event.Response.Error.RawJSON()))
		case "error":
			return Response{}, eventError([]byte(event.RawJSON()))
		}
	}
	if said, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		return Response{}, eventError(said.Event.Data)
	}
	return Response{}, streamError(stream.Err())
}

func openAIResponse(items []responses.ResponseOutputItemUnion, end responses.Response) Response {
	answered := slices.ContainsFunc(items, func(item responses.ResponseOutputItemUnion) bool { return item.Phase == "final_answer" })
	var parts []part
	var reasoning []string
	refused, replayable := false, true
	for _, item := range items {
		var text string
		for _, content := range item.Content {
			text, refused = text+content.Text+content.Refusal, refused || content.Type == "refusal"
		}
		switch {
		case item.Type == "reasoning":
			parts = append(parts, part{Opaque: json.RawMessage(item.RawJSON())})
			// With nothing stored, the server could not find it by its id.
			replayable = replayable && item.EncryptedContent != ""
			for _, summary := range item.Summary {
				reasoning = append(reasoning, summary.Text)
			}
		case item.Type == "message" && item.Phase == "commentary" && answered:
			// Narration is no part of the answer.
			parts, reasoning = append(parts, part{Opaque: json.RawMessage(item.RawJSON())}), append(reasoning, text)
		case item.Type == "message":
			parts = append(parts, part{ID: item.ID, Phase: string(item.Phase), TextBytes: len(text), text: text})
		case item.Type == "function_call":
			call := item.AsFunctionCall()
			parts = append(parts, part{ID: item.ID, IsCall: true, call: Call{ID: call.CallID, Name: call.Name, Args: call.Arguments}})
		}
	}
	// The server refuses reasoning that nothing follows.
	for len(parts) > 0 && parts[len(parts)-1].Opaque != nil {
		parts = parts[:len(parts)-1]
	}

	response := assemble(parts, "")
	response.Reasoning = strings.Join(reasoning, "\n\n")
	if !replayable {
		response.Replay = nil
	}
	switch {
	case refused, end.IncompleteDetails.Reason == "content_filter":
		response.Finish = Refused
	case end.Status == responses.ResponseStatusIncomplete:
		response.Finish = Truncated
	}
	if u := end.Usage; u.InputTokens+u.OutputTokens > 0 {
		response.Usage = &Usage{
			InputTokens: int(u.InputTokens), OutputTokens: int(u.OutputTokens),
			CacheReadTokens: int(u.InputTokensDetails.CachedTokens), CacheWriteTokens: int(u.InputTokensDetails.CacheWriteTokens),
		}
	}
	return response
}
