package model

import (
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"
)

// splitTools says which tools the model sees at once, and which only when a result refers to them.
// A search changes neither list. A deferred tool that is in use, though no result of the history
// has brought it in, is loaded: that costs the cache and the earlier thinking once.
func splitTools(req Request) (loaded, deferred []Tool) {
	findable := map[string]bool{}
	for _, tool := range req.Deferred {
		findable[tool.Name] = validName(tool.Name)
	}
	loaded = slices.DeleteFunc(slices.Clone(req.Tools), func(tool Tool) bool { return findable[tool.Name] })
	if len(loaded) == 0 || !recent(req.Model) {
		// The API refuses a list in which all are deferred.
		return req.Tools, nil
	}

	referred, unreferred := map[string]bool{}, map[string]bool{}
	use := func(name string) { unreferred[name] = unreferred[name] || !referred[name] }
	for _, message := range req.Messages {
		for _, call := range message.Calls {
			use(call.Name)
		}
		for _, name := range message.Promotes {
			referred[name] = true
		}
	}
	for _, tool := range req.Tools {
		use(tool.Name)
	}
	for _, tool := range req.Deferred {
		if unreferred[tool.Name] {
			loaded = append(loaded, tool)
		} else if findable[tool.Name] {
			deferred = append(deferred, tool)
		}
	}
	return loaded, deferred
}

// calledTools defines the tools that a history has called, by name only.
func calledTools(history []Message) (tools []Tool) {
	for _, message := range history {
		for _, call := range message.Calls {
			if !slices.ContainsFunc(tools, func(tool Tool) bool { return tool.Name == call.Name }) {
				tools = append(tools, Tool{Name: call.Name, Description: "No longer available."})
			}
		}
	}
	return tools
}

func anthropicTools(loaded, deferred []Tool) (tools []anthropic.ToolUnionParam) {
	for i, tool := range slices.Concat(loaded, deferred) {
		wire := anthropic.ToolParam{
			Name: tool.Name, Description: param.NewOpt(tool.Description),
			InputSchema: param.Override[anthropic.ToolInputSchemaParam](toolSchema(tool.Parameters)),
		}
		if i >= len(loaded) {
			wire.DeferLoading = param.NewOpt(true)
		} else if i == len(loaded)-1 {
			// A deferred tool may not carry the mark.
			wire.CacheControl = anthropic.NewCacheControlEphemeralParam()
		}
		tools = append(tools, anthropic.ToolUnionParam{OfTool: &wire})
	}
	return tools
}
