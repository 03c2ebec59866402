package model

import (
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
)

// leastOutputTokens is the lowest limit that OpenAI takes.
const leastOutputTokens = 16

type inputItem = responses.ResponseInputItemUnionParam

func newOpenAIRequest(req Request) responses.ResponseNewParams {
	wire := responses.ResponseNewParams{Model: req.Model, Store: param.NewOpt(false)}
	known, _ := find("openai", req.Model)
	// The API now sends it unasked. Asking serves older gateways, but some models that do not reason refuse that.
	if known.CanReason {
		wire.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	if req.System != "" {
		wire.Instructions = param.NewOpt(req.System)
	}
	if req.Temperature != nil && !known.CanReason { // A model that reasons refuses it.
		wire.Temperature = param.NewOpt(*req.Temperature)
	}
	if req.MaxOutputTokens > 0 {
		wire.MaxOutputTokens = param.NewOpt(int64(max(req.MaxOutputTokens, leastOutputTokens)))
	}
	for _, message := range withCallIDs(req.Messages, portableID) {
		wire.Input.OfInputItemList = append(wire.Input.OfInputItemList, inputItems(message)...)
	}
	// Schemas go as extra fields: the SDK's maps would sort their keys and round their numbers.
	for _, tool := range req.Tools {
		// Strict mode, the default here, would make every optional parameter required.
		function := responses.FunctionToolParam{Name: tool.Name, Description: param.NewOpt(tool.Description), Strict: param.NewOpt(false)}
		function.SetExtraFields(map[string]any{"parameters": toolSchema(tool.Parameters)})
		wire.Tools = append(wire.Tools, responses.ToolUnionParam{OfFunction: &function})
	}
	if schema := objectSchema(req.OutputSchema); schema != nil {
		strict := openAIGrammar.strict(schema)
		if strict != nil {
			schema = strict
		}
		format := responses.ResponseFormatTextJSONSchemaConfigParam{Name: "reply", Strict: param.NewOpt(strict != nil)}
		format.SetExtraFields(map[string]any{"schema": schema})
		wire.Text.Format.OfJSONSchema = &format
	}
	return wire
}

func userItem(message Message) inputItem {
	if len(message.Attachments) == 0 {
		return responses.ResponseInputItemParamOfMessage(message.Text, responses.EasyInputMessageRoleUser)
	}
	var content responses.ResponseInputMessageContentListParam
	for _, a := range message.Attachments {
		var file responses.ResponseInputContentUnionParam
		if data := param.NewOpt(a.dataURL()); a.Type == pdfType {
			file.OfInputFile = &responses.ResponseInputFileParam{Filename: param.NewOpt(a.pdfName()), FileData: data}
		} else {
			file.OfInputImage = &responses.ResponseInputImageParam{ImageURL: data, Detail: responses.ResponseInputImageDetailAuto}
		}
		content = append(content, responses.ResponseInputContentParamOfInputText(Caption(a.Name)), file)
	}
	content = append(content, responses.ResponseInputContentParamOfInputText(message.Text))
	return responses.ResponseInputItemParamOfMessage(content, responses.EasyInputMessageRoleUser)
}

func inputItems(message Message) (items []inputItem) {
	switch message.Role {
	case RoleUser:
		return []inputItem{userItem(message)}
	case RoleTool:
		result := responses.ResponseInputItemFunctionCallOutputParam{CallID: param.NewOpt(message.CallID)}
		result.Output.OfString = param.NewOpt(message.Text)
		return []inputItem{{OfFunctionCallOutput: &result}}
	}
	// An item's id goes back only with the reasoning that led to it: the server refuses either without the other.
	parts, _ := partsOf(message, "")
	for _, p := range parts {
		switch {
		case p.Opaque != nil:
			items = append(items, param.Override[inputItem](p.Opaque))
		case p.IsCall:
			call := responses.ResponseFunctionToolCallParam{CallID: p.call.ID, Name: p.call.Name, Arguments: p.call.Args}
			if p.ID != "" {
				call.ID = param.NewOpt(p.ID)
			}
			items = append(items, inputItem{OfFunctionCall: &call})
		case p.ID != "":
			text := responses.ResponseOutputTextParam{Text: p.text, Annotations: []responses.ResponseOutputTextAnnotationUnionParam{}}
			items = append(items, inputItem{OfOutputMessage: &responses.ResponseOutputMessageParam{
				ID: p.ID, Status: responses.ResponseOutputMessageStatusCompleted, Phase: responses.ResponseOutputMessagePhase(p.Phase),
				Content: []responses.ResponseOutputMessageContentUnionParam{{OfOutputText: &text}},
			}})
		default:
			items = append(items, responses.ResponseInputItemParamOfMessage(p.text, responses.EasyInputMessageRoleAssistant))
		}
	}
	return items
}
