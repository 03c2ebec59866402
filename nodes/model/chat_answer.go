package model

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
)

// chatChunk is one event of a stream, or a whole completion.
type chatChunk struct {
	Choices []struct {
		Delta        *chatDelta `json:"delta"`
		Message      *chatDelta `json:"message"`
		FinishReason string     `json:"finish_reason"`
	} `json:"choices"`
	Usage  *chatUsage      `json:"usage"`
	Error  json.RawMessage `json:"error"`
	Object string          `json:"object"`
}

type chatUsage struct {
	Prompt     *int `json:"prompt_tokens"`
	Completion *int `json:"completion_tokens"`
	Total      int  `json:"total_tokens"`
	Details    struct {
		Read    int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	// Cost is OpenRouter's charge in dollars. Other servers put other things under the name.
	Cost json.RawMessage `json:"cost"`
	// OwnKey says that Cost is only a fee, and the model's maker charges Upstream besides.
	OwnKey      bool `json:"is_byok"`
	CostDetails struct {
		Upstream float64 `json:"upstream_inference_cost"`
	} `json:"cost_details"`
}

// counted returns nil for zeros too: they stand in for counts that a server does not have.
func (u *chatUsage) counted() *Usage {
	if u == nil || u.Prompt == nil || u.Completion == nil || *u.Prompt+*u.Completion <= 0 {
		return nil
	}
	usage := &Usage{
		// Gemini counts thinking in the total only.
		InputTokens: *u.Prompt, OutputTokens: max(*u.Completion, u.Total-*u.Prompt),
		CacheReadTokens: u.Details.Read, CacheWriteTokens: u.Details.Written,
	}
	if usd, err := strconv.ParseFloat(string(u.Cost), 64); err == nil && usd >= 0 {
		if u.OwnKey {
			usd += u.CostDetails.Upstream
		}
		usage.USD = new(roundUSD(usd))
	}
	return usage
}

type chatDelta struct {
	Content   chatContent     `json:"content"`
	Refusal   string          `json:"refusal"`
	Reasoning looseText       `json:"reasoning"`
	ToolCalls []chatCallDelta `json:"tool_calls"`
	chatReplay
}

// chatContent is a string, or the text parts of a list.
type chatContent string

func (c *chatContent) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Type, Text string }
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		if part.Type == "text" {
			*c += chatContent(part.Text)
		}
	}
	return err
}

// chatAnswer puts a response together from its chunks.
type chatAnswer struct {
	onText func(string)

	text, refusal, reasoning strings.Builder
	// wantsReasoning is set if the reasoning came as reasoning_content.
	wantsReasoning bool
	calls          chatCalls
	replay         chatReplay
	usage          *Usage
	// chosen is set once a chunk has had a choice.
	chosen bool
	finish Finish
}

func (a *chatAnswer) add(data []byte) *Error {
	var chunk chatChunk
	if err := json.Unmarshal(data, &chunk); err != nil {
		return &Error{Kind: BrokenStream, Message: "the stream broke off, or has a chunk that cannot be read: " + err.Error()}
	}
	if present(chunk.Error) || chunk.Object == "error" {
		return eventError(data)
	}
	a.usage = cmp.Or(chunk.Usage.counted(), a.usage)
	if len(chunk.Choices) == 0 {
		return nil
	}
	a.chosen = true
	choice := chunk.Choices[0]
	if delta := cmp.Or(choice.Delta, choice.Message); delta != nil {
		a.addDelta(delta)
	}
	return a.end(choice.FinishReason)
}

func (a *chatAnswer) addDelta(delta *chatDelta) {
	a.text.WriteString(string(delta.Content))
	if delta.Content != "" {
		a.onText(string(delta.Content))
	}
	a.refusal.WriteString(delta.Refusal)
	// vLLM may send the same reasoning under both names.
	a.reasoning.WriteString(cmp.Or(delta.ReasoningContent, string(delta.Reasoning)))
	a.wantsReasoning = a.wantsReasoning || delta.ReasoningContent != ""
	if present(delta.ExtraContent) {
		a.replay.ExtraContent = delta.ExtraContent
	}
	a.replay.ReasoningDetails = append(a.replay.ReasoningDetails, delta.ReasoningDetails...)
	for _, piece := range delta.ToolCalls {
		a.calls.add(piece)
	}
}

// end notes a finish_reason. Gemini adds a cause to some, after a colon.
func (a *chatAnswer) end(reason string) *Error {
	switch name, _, _ := strings.Cut(strings.ToLower(reason), ":"); name {
	case "":
	case "length", "max_tokens", "model_length":
		a.finish = Truncated
	case "content_filter", "refusal", "safety":
		a.finish = Refused
	case "error", "abort", "insufficient_system_resource":
		return &Error{Kind: BrokenStream, Message: "the model server gave up while answering: finish_reason is " + reason}
	default:
		a.finish = cmp.Or(a.finish, Complete)
	}
	return nil
}

func (a *chatAnswer) response() Response {
	response := Response{
		Text:      a.text.String(),
		Calls:     a.calls.finished(),
		Reasoning: a.reasoning.String(),
		Finish:    cmp.Or(a.finish, Complete),
		Usage:     a.usage,
	}
	if a.refusal.Len() > 0 {
		response.Text, response.Finish = response.Text+a.refusal.String(), Refused
	}
	if a.wantsReasoning && len(response.Calls) > 0 {
		a.replay.ReasoningContent = response.Reasoning
	}
	response.Replay = a.replay.stored()
	return response
}
