package runtime

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"tenon/graph"
)

// FuzzScalars holds that a text is found as it was written, and that data which is cut short gives only the start of it.
func FuzzScalars(f *testing.F) {
	f.Add("a\"\\\u0001: {é", uint8(12))
	f.Fuzz(func(t *testing.T, text string, cut uint8) {
		if !utf8.ValidString(text) {
			return
		}
		data := graph.JSON(map[string][]string{"a": {text}})
		if got := slices.Collect(scalars(data)); len(got) != 1 || got[0] != (scalar{"a", "a", text}) {
			t.Errorf("%s gave %q", data, got)
		}
		for found := range scalars(data[:min(int(cut)+len(`{"a":`), len(data))]) {
			if !strings.HasPrefix(text, strings.TrimRight(found.text, "\uFFFD")) {
				t.Errorf("a part of %s gave %q", data, found.text)
			}
		}
	})
}
