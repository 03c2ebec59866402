package agent

import (
	"regexp"
	"slices"
	"strings"
)

// A detector finds one kind of personal data by its shape.
type detector struct {
	kind    string
	pattern *regexp.Regexp
	// confirm is nil if the shape is enough.
	confirm func(match string) bool
}

// Longer numbers come first, so that a part of one is not taken for a shorter kind.
var detectors = []detector{
	{kind: "email", pattern: regexp.MustCompile(`[\pL\pN._%+-]+@[\pL\pN-]+(\.[\pL\pN-]+)*\.([A-Za-z]{2,}|\pL{2,})`)},
	{kind: "iban", pattern: regexp.MustCompile(`\b[A-Z]{2}\d{2}( ?[A-Z0-9]{4}){2,7}( ?[A-Z0-9]{1,3})?\b`)},
	{kind: "card", pattern: regexp.MustCompile(`\b(\d{13,19}|\d{4}([ -]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{4,5})\b`), confirm: luhn},
	{kind: "ssn", pattern: regexp.MustCompile(`\b\d{3}-\d{2}-\d{4}\b`)},
	{kind: "phone", pattern: regexp.MustCompile(`\+\d([ .()-]{0,2}\d){6,14}\b|(\(\d{2,4}\) ?|\b\d{2,4}[ .-])\d{3,4}[ .-]\d{4}\b`)},
}

// replace puts the mark in place of each find.
func (d detector) replace(text, mark string) string {
	var b strings.Builder
	for at := d.pattern.FindStringIndex(text); at != nil; at = d.pattern.FindStringIndex(text) {
		match, end := text[at[0]:at[1]], at[1]
		if d.confirm == nil || d.confirm(match) {
			b.WriteString(text[:at[0]] + mark)
		} else {
			if gap := strings.IndexAny(match, " -"); gap >= 0 { // The real number may begin at its second group.
				end = at[0] + gap
			}
			b.WriteString(text[:end])
		}
		text = text[end:]
	}
	return b.String() + text
}

// luhn reports whether a number has a card's check digit.
func luhn(number string) bool {
	sum, double := 0, false
	for _, c := range slices.Backward([]byte(number)) {
		if c < '0' || c > '9' {
			continue
		}
		digit := int(c - '0')
		if double {
			digit = digit*2%10 + digit*2/10
		}
		sum, double = sum+digit, !double
	}
	return sum%10 == 0
}
