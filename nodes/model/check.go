package model

import (
	"fmt"
	"slices"
)

// MaxTools is the most tools that one request may offer.
const MaxTools = 128

// Check returns a Rejected error for a request that a strict provider would refuse:
// too many tools, a name that is not a wire name, or a call parted from its result.
func (r Request) Check() error {
	if len(r.Tools) > MaxTools {
		return rejected("the request offers %d tools, and providers take at most %d: turn discovery_first on, or wire fewer", len(r.Tools), MaxTools)
	}
	for _, tool := range r.Tools {
		if !validName(tool.Name) {
			return rejected("the tool name %q is not up to %d letters, digits, _ or -", tool.Name, maxNameLength)
		}
	}
	var open []Call
	for _, message := range r.Messages {
		if message.Role != RoleTool {
			if len(open) > 0 {
				break
			}
			open = slices.Clone(message.Calls)
			continue
		}
		i := slices.IndexFunc(open, func(c Call) bool { return c.ID == message.CallID })
		if i < 0 {
			return rejected("the request has a result for %q, but no such call is open", message.CallID)
		}
		open = slices.Delete(open, i, i+1)
	}
	if len(open) > 0 {
		return rejected("the request has no result for the call %q to %s", open[0].ID, open[0].Name)
	}
	return nil
}

func rejected(format string, args ...any) *Error {
	return &Error{Kind: Rejected, Message: fmt.Sprintf(format, args...)}
}
