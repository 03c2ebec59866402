package agent

import "slices"

// ScreensText reports whether a guard could block or redact what the model says.
func (s *settings) ScreensText() bool {
	return slices.ContainsFunc(s.Guards, func(g guard) bool { return g.At == afterModel || g.At == roundEnd })
}

// Keeps reports whether it has a memory.
func (s *settings) Keeps() bool { return s.Memory != nil }
