package agent

// The events that the agent emits itself. Its Step emits those of model and tool calls.
const (
	eventSearched  = "tool.searched"
	eventScored    = "judge.scored"
	eventUnusable  = "judge.unusable"
	eventRewriting = "agent.rewriting"
)

type searched struct {
	Query string `json:"query"`
	// Promoted names the tools that the next round defines in full.
	Promoted []string `json:"promoted"`
}

type scored struct {
	Candidate candidate `json:"candidate"`
	verdict
}

type unusable struct {
	Reason string `json:"reason"`
}

type rewriting struct {
	// Rewrite counts from 1.
	Rewrite int `json:"rewrite"`
	// Cause is judge, output_schema, or repeated for a candidate that the judge had already rejected.
	Cause    string `json:"cause"`
	Feedback string `json:"feedback"`
}
