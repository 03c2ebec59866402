package agent

import (
	"encoding/json"
	"slices"

	"tenon/nodes"
	"tenon/nodes/model"
)

// The stop reasons of an agent that succeeded.
const (
	answered     = "answered"
	terminalTool = "terminal_tool"
)

// The stop reasons that fail the node, as its error's code.
const (
	maxIterations    = "max_iterations"
	retriesExhausted = "retries_exhausted"
	timeout          = "timeout"
	policyBlocked    = "policy_blocked"
	judgeError       = "judge_error"
	truncated        = "truncated"
	refused          = "refused"
)

var stops = []string{
	maxIterations, retriesExhausted, timeout, policyBlocked, judgeError, truncated, refused,
	nodes.ProviderError, nodes.BudgetExceeded, nodes.UnknownPrice,
}

// asStop returns the stop that err is, or nil if it is a wait or some other failure.
func asStop(err error) *nodes.Error {
	if e := nodes.AsError(err); slices.Contains(stops, e.Code) {
		return e
	}
	return nil
}

// A candidate is a response that could be the answer: its text, or a terminal call.
type candidate struct {
	Text string          `json:"text"`
	Data json.RawMessage `json:"data"`
}

type counts struct {
	// Iterations counts the agent's responses.
	Iterations int `json:"iterations"`
	// Rewrites counts the times that it was sent back by a rejection.
	Rewrites int `json:"rewrites"`
	// ProviderRetries counts failed attempts that were made again, the judge's too.
	ProviderRetries int `json:"provider_retries"`
	// ToolCalls counts calls that ran. The agent's own tools and refused calls are not among them.
	ToolCalls int `json:"tool_calls"`
}

// standing is what an agent reports however it ends.
type standing struct {
	StopReason string       `json:"stop_reason"`
	Verdict    *verdict     `json:"verdict"`
	Counts     counts       `json:"counts"`
	Usage      *model.Usage `json:"usage"`
}

type result struct {
	candidate
	standing
}

// details is what an error branch gets. The candidate is apart, so that it cannot pass for an answer.
type details struct {
	Candidate *candidate `json:"candidate"`
	standing
}
