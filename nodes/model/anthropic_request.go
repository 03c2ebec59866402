package model

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"
)

// defaultMaxTokens fills the required max_tokens. Every model in the catalogue allows it.
const defaultMaxTokens = 32000

type block = anthropic.ContentBlockParamUnion

// beforeToolSearch matches the models before Claude 4.5.
var beforeToolSearch = regexp.MustCompile(`^claude-(\d|(opus|sonnet)-4($|-[01]($|-)|-20))`)

// recent reports whether a model can load tools late, and enforce an output schema.
func recent(model string) bool {
	return strings.HasPrefix(model, "claude-") && !beforeToolSearch.MatchString(model)
}

// newAnthropicRequest also gives a digest of the system prompt, tools and history, to which the
// response's thinking is bound. Thinking whose digest no longer holds is left out: it would be refused.
func newAnthropicRequest(req Request) (wire anthropic.MessageNewParams, before string) {
	wire.Model, wire.MaxTokens = req.Model, int64(cmp.Or(req.MaxOutputTokens, defaultMaxTokens))
	if !blank(req.System) {
		wire.System = []anthropic.TextBlockParam{{Text: req.System, CacheControl: anthropic.NewCacheControlEphemeralParam()}}
	}
	if schema := anthropicGrammar.strict(objectSchema(req.OutputSchema)); schema != nil && recent(req.Model) {
		wire.OutputConfig.Format.SetExtraFields(map[string]any{"schema": schema})
	}
	history := withCallIDs(req.Messages, portableID)
	loaded, deferred := splitTools(req)
	if len(loaded) == 0 {
		// Some servers want a definition for each call in the history.
		if loaded = calledTools(history); len(loaded) > 0 {
			wire.ToolChoice.OfNone = &anthropic.ToolChoiceNoneParam{}
		}
	}
	wire.Tools = anthropicTools(loaded, deferred)

	before = digestJSON(req.System, [][]Tool{loaded, deferred})
	for _, message := range history {
		if message.Detached {
			message.Replay = nil
		}
		replayed := false
		switch message.Role {
		case RoleAssistant:
			var parts []part
			parts, replayed = partsOf(message, before)
			wire.Messages = addAssistant(wire.Messages, assistantBlocks(parts))
		case RoleTool:
			wire.Messages = addUser(wire.Messages, resultBlocks(message, deferred)...)
		default:
			wire.Messages = addUser(wire.Messages, userBlocks(message)...)
		}
		message.Replay, message.Detached = nil, false
		before = digestJSON(before+strconv.FormatBool(replayed), message)
	}
	// A lone question with no tools has no next round to gain from the dearer write.
	if len(wire.Tools) > 0 || len(wire.Messages) > 1 {
		markHistory(wire.Messages)
	}
	return wire, before
}

// digestJSON escapes HTML, so that a value has one digest before and after it was stored.
func digestJSON[T Message | [][]Tool](before string, v T) string {
	data, _ := json.Marshal(v)
	return digest(before, string(data))
}

// orEmpty stands in for blank text, which the API refuses.
func orEmpty(text string) string {
	if blank(text) {
		return "(empty)"
	}
	return text
}

// addUser joins all that lies between two of the model's turns into one message, with the results of tools first.
func addUser(messages []anthropic.MessageParam, blocks ...block) []anthropic.MessageParam {
	if len(messages) == 0 || messages[len(messages)-1].OfUser == nil {
		messages = append(messages, anthropic.NewUserMessage())
	}
	user := messages[len(messages)-1].OfUser
	for _, b := range blocks {
		at := len(user.Content)
		for b.OfToolResult != nil && at > 0 && user.Content[at-1].OfToolResult == nil {
			at--
		}
		user.Content = slices.Insert(user.Content, at, b)
	}
	return messages
}

func addAssistant(messages []anthropic.MessageParam, blocks []block) []anthropic.MessageParam {
	if n := len(messages); n > 0 && messages[n-1].OfAssistant != nil {
		messages, blocks = messages[:n-1], append(messages[n-1].OfAssistant.Content, blocks...)
	}
	if len(blocks) == 0 {
		return messages
	}
	return append(messages, anthropic.NewAssistantMessage(blocks...))
}

func assistantBlocks(parts []part) (blocks []block) {
	for _, p := range parts {
		switch {
		case p.Opaque != nil:
			blocks = append(blocks, param.Override[block](p.Opaque))
		case p.IsCall:
			blocks = append(blocks, anthropic.NewToolUseBlock(p.call.ID, json.RawMessage(p.call.Args), p.call.Name))
		case !blank(p.text):
			blocks = append(blocks, anthropic.NewTextBlock(p.text))
		}
	}
	return blocks
}

// resultBlocks gives a tool's result. One that loads tools may hold nothing else, so its text follows it.
func resultBlocks(message Message, deferred []Tool) []block {
	result := anthropic.ToolResultBlockParam{ToolUseID: message.CallID}
	blocks := []block{{OfToolResult: &result}}
	for _, name := range message.Promotes {
		if slices.ContainsFunc(deferred, func(tool Tool) bool { return tool.Name == name }) {
			result.Content = append(result.Content, anthropic.ToolResultBlockParamContentUnion{OfToolReference: &anthropic.ToolReferenceBlockParam{ToolName: name}})
		}
	}
	text := orEmpty(message.Text)
	if len(result.Content) > 0 {
		return append(blocks, anthropic.NewTextBlock("The call "+message.CallID+" also returned:\n"+text))
	}
	result.Content = []anthropic.ToolResultBlockParamContentUnion{{OfText: &anthropic.TextBlockParam{Text: text}}}
	if message.IsError {
		result.IsError = param.NewOpt(true)
	}
	return blocks
}

// markHistory asks to cache up to the last two user messages: where the last round's entry ends, and
// where this one's will. With those on the tools and the system prompt, that is the four marks allowed.
func markHistory(messages []anthropic.MessageParam) {
	for _, message := range messages[max(len(messages)-3, 0):] {
		if user := message.OfUser; user != nil {
			*user.Content[len(user.Content)-1].GetCacheControl() = anthropic.NewCacheControlEphemeralParam()
		}
	}
}
