package model

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

const (
	messagesPath = "/messages"
	// maxPauses is how often one attempt lets the server pause a turn.
	maxPauses = 4
)

// Anthropic is a client of Anthropic's Messages API. That API has no temperature, so none is sent.
type Anthropic Endpoint

// Generate implements Client.
func (c Anthropic) Generate(ctx context.Context, req Request, onText func(string)) (Response, error) {
	return Endpoint(c).generate(ctx, messagesPath, anthropicAttempt, req, onText)
}

func anthropicAttempt(ctx context.Context, x *exchange, req Request, onText func(string)) (Response, *Error) {
	if failure := checkAnthropicFiles(req); failure != nil {
		return Response{}, failure
	}
	options := []option.RequestOption{option.WithBaseURL(x.origin()), option.WithHTTPClient(x), option.WithMaxRetries(0)}
	// The environment could otherwise put prompts into spans.
	options = append(options, option.WithoutOpenTelemetry())
	if x.APIKey != "" {
		options = append(options, option.WithAPIKey(x.APIKey))
	}
	// Unlike the SDK's client, a bare service takes no key, header or address from the environment.
	service := anthropic.NewMessageService(options...)
	req, aliases := withAliases(req)
	wire, before := newAnthropicRequest(req)
	history := wire.Messages

	var parts []part
	var thinking []string
	usage := &Usage{}
	for range maxPauses + 1 {
		message, failure := readMessage(ctx, &service, wire, onText)
		if failure != nil {
			return Response{}, failure
		}
		usage = usage.Plus(anthropicUsage(message.Usage))
		for _, block := range message.Content {
			p := blockPart(block)
			p.call = aliases.toWire(aliases.fromWire(p.call)) // As the next request will spell it, which thinking is bound to.
			parts = append(parts, p)
			if block.Thinking != "" {
				thinking = append(thinking, block.Thinking)
			}
		}
		response := assemble(parts, before)
		response.Usage, response.Reasoning = usage, strings.Join(thinking, "\n\n")
		switch message.StopReason {
		case anthropic.StopReasonMaxTokens, anthropic.StopReasonModelContextWindowExceeded:
			response.Finish = Truncated
		case anthropic.StopReasonRefusal:
			response.Finish = Refused
		}
		if message.StopReason != anthropic.StopReasonPauseTurn || len(response.Calls) > 0 {
			for i, call := range response.Calls {
				response.Calls[i] = aliases.fromWire(call)
			}
			return response, nil
		}
		// A paused turn goes on when it is sent back as it is.
		wire.Messages = addAssistant(slices.Clone(history), assistantBlocks(parts))
	}
	return Response{}, &Error{Kind: BrokenStream, Message: "the model server paused the turn again and again, and never ended it"}
}

func readMessage(ctx context.Context, service *anthropic.MessageService, wire anthropic.MessageNewParams, onText func(string)) (*anthropic.Message, *Error) {
	stream := service.NewStreaming(ctx, wire)
	defer func() { _ = stream.Close() }()
	var message anthropic.Message
	// The SDK puts {} in place of arguments that are not JSON, and the tool would run with those.
	args := map[int64][]byte{}
	for stream.Next() {
		event := stream.Current()
		if err := message.Accumulate(event); err != nil {
			return nil, readError(err)
		}
		if text := event.ContentBlock.Text + event.Delta.Text; text != "" {
			onText(text)
		}
		if piece := event.Delta.PartialJSON; piece != "" {
			args[event.Index] = append(args[event.Index], piece...)
		}
		if event.Type == "message_stop" {
			for i, written := range args {
				if i >= 0 && i < int64(len(message.Content)) {
					message.Content[i].Input = written
				}
			}
			return &message, nil
		}
	}
	if said, ok := errors.AsType[*anthropic.Error](stream.Err()); ok {
		return nil, eventError([]byte(said.RawJSON()))
	}
	return nil, streamError(stream.Err())
}

// blockPart keeps thinking, and any block that it does not know, to be sent back as it came.
func blockPart(block anthropic.ContentBlockUnion) part {
	switch block.Type {
	case "text":
		return textPart(block.Text)
	case "tool_use":
		return callPart(Call{ID: block.ID, Name: block.Name, Args: string(block.Input)})
	}
	return part{Opaque: json.RawMessage(block.RawJSON())}
}

// anthropicUsage adds the cached tokens, which Anthropic counts apart from the input.
func anthropicUsage(u anthropic.Usage) *Usage {
	input := u.InputTokens + u.CacheReadInputTokens + u.CacheCreationInputTokens
	if input+u.OutputTokens <= 0 {
		return nil
	}
	return &Usage{
		InputTokens: int(input), OutputTokens: int(u.OutputTokens),
		CacheReadTokens: int(u.CacheReadInputTokens), CacheWriteTokens: int(u.CacheCreationInputTokens),
	}
}
