package model

import "math"

// Facts is what is known of a model before it is called.
type Facts struct {
	// ContextTokens is 0 if it is not known.
	ContextTokens int
	// Price is nil if it is not known.
	Price *Price
}

// Price is in US dollars for a million tokens.
type Price struct {
	Input, Output, CacheRead, CacheWrite float64
}

// Cost returns what a call's tokens cost.
func (p Price) Cost(u Usage) float64 {
	fresh := max(u.InputTokens-u.CacheReadTokens-u.CacheWriteTokens, 0)
	millionths := float64(fresh)*p.Input + float64(u.OutputTokens)*p.Output +
		float64(u.CacheReadTokens)*p.CacheRead + float64(u.CacheWriteTokens)*p.CacheWrite
	return roundUSD(millionths / 1e6)
}

// roundUSD keeps a sum from showing the noise of binary fractions.
func roundUSD(usd float64) float64 { return math.Round(usd*1e10) / 1e10 }
