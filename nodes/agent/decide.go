package agent

import "tenon/nodes/model"

// facts is all that deciding may know: this round's response, and whether another may follow.
type facts struct {
	finish   model.Finish
	calls    bool
	terminal bool
	last     bool
}

// A move is what follows a response.
type move int

const (
	// runCalls runs them all and continues. The response's text is narration.
	runCalls move = iota
	// runTerminal runs the other calls, and then perhaps the first terminal one.
	runTerminal
	// judgeText takes the text as the candidate.
	judgeText
	stopTruncated
	stopRefused
	stopSpent
)

// decide never meets an empty response, which is a provider's failure.
func decide(f facts) move {
	switch {
	case f.finish == model.Truncated:
		return stopTruncated
	case f.finish == model.Refused:
		return stopRefused
	case f.terminal:
		return runTerminal
	case !f.calls:
		return judgeText
	case f.last: // The model could never read the results.
		return stopSpent
	}
	return runCalls
}
