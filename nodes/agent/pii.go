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

// find returns the span of each find.
func (d detector) find(text string) (spans [][]int) {
	for from := 0; ; {
		at := d.pattern.FindStringIndex(text[from:])
		if at == nil {
			return spans
		}
		start, end := from+at[0], from+at[1]
		if d.confirm == nil || d.confirm(text[start:end]) {
			spans = append(spans, []int{start, end})
		} else if gap := strings.IndexAny(text[start:end], " -"); gap >= 0 { // The real number may begin at its second group.
			end = start + gap
		}
		from = end
	}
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
