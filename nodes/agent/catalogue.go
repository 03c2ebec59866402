package agent

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
)

const (
	// discoverFrom is the size of catalogue at which an unset discovery_first turns on.
	discoverFrom = 12
	// maxHits is how many tools one search promotes.
	maxHits = 5
)

// searchTool is the agent's own, so no node offers it.
var searchTool = nodes.Tool{
	Name:        "tool_search",
	Description: "Find tools by what they do, or by name. The best matches are defined in full from your next response on.",
	Parameters: graph.MustSchema(`{"type":"object","required":["query"],` +
		`"properties":{"query":{"type":"string","description":"A few words on what you need to do."}}}`),
}

// catalogue is an agent's tools, and which of them the model is shown in full.
type catalogue struct {
	tools  []nodes.Tool
	byWire map[string]nodes.Tool
	// wire maps a tool's name to the name that the model knows it by.
	wire     map[string]string
	discover bool
	// shown holds wire names. Those from promotedFrom on were promoted, oldest first.
	shown        []string
	promotedFrom int
	index        *index
}

func newCatalogue(tools []nodes.Tool, discoveryFirst *bool) (*catalogue, error) {
	c := &catalogue{tools: tools, byWire: map[string]nodes.Tool{}, wire: map[string]string{}, discover: len(tools) >= discoverFrom}
	if discoveryFirst != nil {
		c.discover = *discoveryFirst
	}
	all := tools
	if c.discover {
		all = append([]nodes.Tool{searchTool}, tools...)
	}
	names := make([]string, len(all))
	for i, tool := range all {
		names[i] = tool.Name
	}
	for i, wire := range model.WireNames(names) {
		c.byWire[wire], c.wire[all[i].Name] = all[i], wire
		if !c.discover || all[i].Terminal || all[i].Node == "" {
			c.shown = append(c.shown, wire)
		}
	}
	if c.promotedFrom = len(c.shown); len(c.shown) > model.MaxTools {
		return nil, nodes.Errorf("too_many_tools", "a request can define %d tools, and this agent would send %d; turn discovery_first on", model.MaxTools, len(c.shown))
	}
	return c, nil
}

// find takes any connected tool, shown or not.
func (c *catalogue) find(wire string) (nodes.Tool, *nodes.Error) {
	if tool, ok := c.byWire[wire]; ok {
		return tool, nil
	}
	fault := nodes.Errorf("unknown_tool", "there is no tool %.80q", wire)
	if nearest := graph.Nearest(wire, slices.Collect(maps.Keys(c.byWire))); nearest != "" {
		fault.Message += "; did you mean " + nearest + "?"
	}
	return nodes.Tool{Name: wire}, fault
}

func (c *catalogue) definitions() []model.Tool {
	definitions := make([]model.Tool, len(c.shown))
	for i, wire := range c.shown {
		definitions[i] = model.Tool{Name: wire, Description: c.byWire[wire].Description, Parameters: parameters(c.byWire[wire])}
	}
	return definitions
}

func parameters(tool nodes.Tool) json.RawMessage {
	if !tool.Parameters.IsSet() {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return tool.Parameters.JSON()
}

// promote shows a tool in full. At a request's limit, the oldest promoted tool gives way.
func (c *catalogue) promote(name string) {
	if wire := c.wire[name]; !slices.Contains(c.shown, wire) {
		if c.shown = append(c.shown, wire); len(c.shown) > model.MaxTools {
			c.shown = slices.Delete(c.shown, c.promotedFrom, c.promotedFrom+1)
		}
	}
}

// brief names the tools that a search can find.
func (c *catalogue) brief() string {
	var names []string
	for _, tool := range c.tools {
		if c.discover && !tool.Terminal {
			names = append(names, c.wire[tool.Name])
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "You also have these tools. Use tool_search to get the definitions of those you need: " + strings.Join(names, ", ") + "."
}

// search answers a call of tool_search. The hits are journalled, so a replay promotes the same tools.
func (l *loop) search(c *call) {
	var event searched
	_ = json.Unmarshal(c.args, &event) // The arguments have passed the schema.
	if l.tools.index == nil {
		l.tools.index = newIndex(l.tools.tools)
	}
	event.Promoted = l.tools.index.search(event.Query, maxHits)
	_ = json.Unmarshal(l.step.Emit(c.address, eventSearched, event), &event)

	c.reply, c.succeeded = "No tool matches. Try other words, or a tool's name.", true
	if len(event.Promoted) > 0 {
		c.reply = "These tools are now defined in full:"
	}
	for _, name := range event.Promoted {
		l.tools.promote(name)
		wire := l.tools.wire[name]
		c.reply += "\n- " + wire + ": " + l.tools.byWire[wire].Description
	}
}
