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

// The agent's own tools, which no node offers.
var (
	searchTool = nodes.Tool{
		Name:        "tool_search",
		Description: "Find tools by what they do, or by name. The best matches are defined in full from your next response on.",
		Parameters: graph.MustSchema(`{"type":"object","required":["query"],` +
			`"properties":{"query":{"type":"string","description":"A few words on what you need to do."}}}`),
	}
	recallTool = nodes.Tool{
		Name:        "recall_result",
		Description: "Read again a tool result that was removed to save room.",
		Parameters:  graph.MustSchema(`{"type":"object","required":["id"],"properties":{"id":{"type":"integer"}}}`),
	}
	rememberTool = nodes.Tool{
		Name:        "remember",
		Description: "Keep one fact or preference for later runs.",
		Parameters: graph.MustSchema(`{"type":"object","required":["text"],"additionalProperties":false,` +
			`"properties":{"text":{"type":"string","minLength":1,"maxLength":1000,"description":"One sentence that stands alone."}}}`),
	}
)

// catalogue is an agent's tools, and which of them the model is shown in full.
type catalogue struct {
	byWire map[string]nodes.Tool
	// wire maps a node's tool to the name that the model knows it by. The agent's own keep their names.
	wire map[string]string
	// standing holds the tools that are always shown, and promoted the rest that are, oldest first.
	standing, promoted []string
	// hidden holds the tools that a search can find, and deferred their definitions.
	hidden   []nodes.Tool
	deferred []model.Tool
	index    *index
}

func newCatalogue(tools []nodes.Tool, discoveryFirst *bool, notes bool) (*catalogue, error) {
	c := &catalogue{byWire: map[string]nodes.Tool{}, wire: map[string]string{}}
	discover, names := len(tools) >= discoverFrom, []string{recallTool.Name}
	if discoveryFirst != nil {
		discover = *discoveryFirst
	}
	if discover {
		c.show(searchTool)
	}
	if notes {
		c.show(rememberTool)
	}
	names = append(names, c.standing...)
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	for i, wire := range model.WireNames(names)[len(names)-len(tools):] {
		tool := tools[i]
		if c.byWire[wire], c.wire[tool.Name] = tool, wire; discover && !tool.Terminal {
			c.hidden, c.deferred = append(c.hidden, tool), append(c.deferred, c.define(wire))
		} else {
			c.standing = append(c.standing, wire)
		}
	}
	if len(c.standing) > model.MaxTools {
		return nil, nodes.Errorf("too_many_tools", "a request can define %d tools, and this agent would send %d; turn discovery_first on", model.MaxTools, len(c.standing))
	}
	return c, nil
}

// show offers one of the agent's own tools from now on, if a request has room for it.
func (c *catalogue) show(own nodes.Tool) {
	if c.byWire[own.Name] = own; !slices.Contains(c.standing, own.Name) && len(c.standing) < model.MaxTools {
		c.standing = append(c.standing, own.Name)
	}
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

// wireName also names a tool of an earlier turn that the agent no longer has.
func (c *catalogue) wireName(name string) string {
	if wire, ok := c.wire[name]; ok {
		return wire
	}
	return model.WireNames([]string{name})[0]
}

// definitions lists what a request defines. At its limit, the oldest promoted tools give way.
func (c *catalogue) definitions() (definitions []model.Tool) {
	excess := max(len(c.standing)+len(c.promoted)-model.MaxTools, 0)
	for _, wire := range slices.Concat(c.standing, c.promoted[excess:]) {
		definitions = append(definitions, c.define(wire))
	}
	return definitions
}

func (c *catalogue) define(wire string) model.Tool {
	return model.Tool{Name: wire, Description: c.byWire[wire].Description, Parameters: parameters(c.byWire[wire])}
}

func parameters(tool nodes.Tool) json.RawMessage {
	if !tool.Parameters.IsSet() {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return tool.Parameters.JSON()
}

// promote shows hidden tools in full, and returns the wire names of those that never were before.
func (c *catalogue) promote(names ...string) (added []string) {
	for _, name := range names {
		wire := c.wire[name]
		at := slices.Index(c.promoted, wire)
		switch {
		case slices.Contains(c.standing, wire):
		case at < 0:
			c.promoted, added = append(c.promoted, wire), append(added, wire)
		case len(c.standing)+len(c.promoted)-at > model.MaxTools: // It had given way.
			c.promoted = append(slices.Delete(c.promoted, at, at+1), wire)
		}
	}
	return added
}

// brief names the tools that a search can find.
func (c *catalogue) brief() string {
	if len(c.deferred) == 0 {
		return ""
	}
	names := make([]string, len(c.deferred))
	for i, tool := range c.deferred {
		names[i] = tool.Name
	}
	return "You also have these tools. Use tool_search to get the definitions of those you need: " + strings.Join(names, ", ") + "."
}

// search answers a call of tool_search. The hits are journalled, so a replay promotes the same tools.
func (l *loop) search(c *call) {
	var event searched
	_ = json.Unmarshal(c.args, &event) // The arguments have passed the schema.
	if l.tools.index == nil {
		l.tools.index = newIndex(l.tools.hidden, l.tools.wire)
	}
	event.Promoted = l.tools.index.search(event.Query, maxHits)
	event = emit(l.step, c.address, eventSearched, event)

	c.answer("No tool matches. Try other words, or a tool's name.")
	if c.promotes = l.tools.promote(event.Promoted...); len(event.Promoted) > 0 {
		c.reply = "These tools are now defined in full:"
	}
	for _, name := range event.Promoted {
		wire := l.tools.wire[name]
		c.reply += "\n- " + wire + ": " + l.tools.byWire[wire].Description
	}
}
