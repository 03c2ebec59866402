package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
)

// scrub replaces what the guard looks for. Much of what an agent handles is JSON, whole,
// cut or inside other text, so it also looks where JSON's escapes would hide a find.
func (g guard) scrub(text string) string {
	mark := "[redacted]"
	if g.Action == "redact" {
		mark = cmp.Or(g.Message, mark)
	}
	for _, find := range g.finders() {
		replace := func(text string) string {
			if strings.Contains(text, `\`) {
				plain, offsets := unescape(text)
				spans := find(plain)
				for _, span := range spans {
					span[0], span[1] = offsets[span[0]], offsets[span[1]]
				}
				text = replaceSpans(text, spans, mark)
			}
			return replaceSpans(text, find(text), mark)
		}
		// Value by value first, which keeps JSON valid and lets ^ and $ match.
		if data, err := nodes.ParseReply(text); err == nil && strings.ContainsAny(text, "{[") {
			if before, after := graph.JSON(data), graph.JSON(graph.MapText(data, replace)); !bytes.Equal(before, after) {
				text = string(after)
			}
		}
		text = replace(text)
	}
	return text
}

// finders return the spans of what a pattern or pii guard looks for.
func (g guard) finders() (finders []func(string) [][]int) {
	if g.Pattern.Regexp != nil {
		finders = append(finders, func(text string) [][]int { return g.Pattern.FindAllStringIndex(text, -1) })
	}
	for _, d := range detectors {
		if slices.Contains(g.PII, d.kind) {
			finders = append(finders, d.find)
		}
	}
	return finders
}

func replaceSpans(text string, spans [][]int, mark string) string {
	if spans == nil {
		return text
	}
	var b strings.Builder
	end := 0
	for _, span := range spans {
		b.WriteString(text[end:span[0]] + mark)
		end = span[1]
	}
	return b.String() + text[end:]
}

// escape takes any number of backslashes, since JSON inside JSON doubles them.
var escape = regexp.MustCompile(`\\+(["/bfnrt]|u[0-9a-fA-F]{4})`)

// unescape undoes JSON's escapes wherever they stand. offsets gives each byte of plain, and its end, a place in text.
func unescape(text string) (plain string, offsets []int) {
	var b strings.Builder
	at := 0
	keep := func(until int) {
		for b.WriteString(text[at:until]); at < until; at++ {
			offsets = append(offsets, at)
		}
	}
	for _, match := range escape.FindAllStringSubmatchIndex(text, -1) {
		keep(match[0])
		var character string
		_ = json.Unmarshal([]byte(`"\`+text[match[2]:match[3]]+`"`), &character) // The pattern allows only valid escapes.
		b.WriteString(character)
		offsets, at = append(offsets, slices.Repeat([]int{at}, len(character))...), match[1]
	}
	keep(len(text))
	return b.String(), append(offsets, len(text))
}
