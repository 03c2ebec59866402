package graph

// Report is what compiling found out, as far as the document's problems allowed.
type Report struct {
	Problems Problems           `json:"problems"`
	Nodes    map[string]Outline `json:"nodes" doc:"Each node whose type is known. One in a body is under its path, such as each/helper."`
	Channels []Channel          `json:"channels"`
}

// Outline is what an editor needs to draw a node and its ports.
type Outline struct {
	Entry      bool     `json:"entry" doc:"The run starts here, so nothing flows in."`
	Ports      []string `json:"ports" doc:"Outgoing ports: \"\" is the normal one, and the last is error."`
	TakesTools bool     `json:"takes_tools" doc:"It has the incoming port tools."`
	CanBeTool  bool     `json:"can_be_tool"`
	IsTool     bool     `json:"is_tool" doc:"It is wired to an agent's tools."`
	Terminal   bool     `json:"terminal"`
	Writes     bool     `json:"writes"`
	HasBody    bool     `json:"has_body" doc:"It repeats the nodes of its setting body."`
	Summary    string   `json:"summary" doc:"One line about its settings, such as the model or the URL."`
}

func (n *Node) outline() Outline {
	return Outline{
		Entry: n.Shape.Entry, Ports: n.ports(), TakesTools: n.Shape.TakesTools,
		CanBeTool: n.Shape.Tool != nil, IsTool: n.IsTool(), Terminal: n.terminal(),
		Writes: n.Writes, HasBody: n.Shape.Body != nil, Summary: n.Shape.Summary,
	}
}

// Channel says who delivers on a channel.
type Channel struct {
	Name     string `json:"name" doc:"The channel's name, or its destination as written."`
	Owner    string `json:"owner" doc:"The node that delivers."`
	Agent    string `json:"agent,omitempty" doc:"The agent that calls the owner, if the owner is a tool."`
	Fallback string `json:"fallback,omitempty" doc:"The paired node, which delivers only if the agent answers in text."`
}

// within gives a channel of a body or a called graph the paths that it has outside.
func (c Channel) within(owner string) Channel {
	for _, id := range []*string{&c.Owner, &c.Agent, &c.Fallback} {
		if *id != "" {
			*id = owner + "/" + *id
		}
	}
	return c
}

// String says in one sentence who delivers.
func (c Channel) String() string {
	switch {
	case c.Fallback != "":
		return c.Owner + " delivers; " + c.Fallback + " only if " + c.Agent + " answers in text"
	case c.Agent != "":
		return c.Owner + " delivers when " + c.Agent + " calls it"
	}
	return c.Owner + " delivers"
}
