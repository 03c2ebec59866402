package agent

import (
	"regexp"
	"strings"
	"testing"

	"tenon/graph"
)

// FuzzScrub holds that what a guard looks for is gone, whatever stands around it, in plain text and in JSON.
func FuzzScrub(f *testing.F) {
	f.Add(`{"a": "\\u0041\`, `\n"}`)
	f.Add(`\ud83d`, "```")
	f.Fuzz(func(t *testing.T, before, after string) {
		g := guard{Pattern: graph.Pattern{Regexp: regexp.MustCompile(`s/x-\d+`)}}
		for _, found := range []string{"s/x-4711", `s\/x-4711`, `s\u002fx-4711`} {
			text := before + " " + found + " " + after
			for _, text := range []string{text, string(graph.JSON([]string{text}))} {
				if got := g.scrub(text); strings.Contains(got, "4711") && !strings.Contains(before+after, "4711") {
					t.Errorf("%q became %q", text, got)
				}
			}
		}
	})
}
