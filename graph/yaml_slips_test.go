package graph

import (
	"strings"
	"testing"
)

func TestASlipOfTypingIsNamedWithItsLine(t *testing.T) {
	for source, want := range map[string]string{
		// YAML would take these, and read something else.
		"a: {text: Hello, world}":   "text with a comma needs straight quotes",
		"a: {text: “Hello, world”}": "text with a comma needs straight quotes",
		"a: {status:201}":           "a colon needs a space after it",
		"when: ! input.done":        "text that starts with ! needs quotes",
		"\u00a0\u00a0b: 1":          "no-break space",
		"\ufeffb: 1":                "invisible character",
		"a: {\"b\": 1 // one\n}":    "a comment starts with #",

		"a:\u00a01\nb: 2":           "no-break space",
		"a: x\u2028y\nb: 2":         "Unicode line separator",
		"```":                       "Markdown fence",
		"\tb: 1":                    "indent with spaces",
		"a: “Note: this”":           "curly quotes",
		`graph: "..\graphs\a.yaml"`: "single quotes",
		`graph: "C:\Users\a.yaml"`:  "single quotes",
		`a: "\ud83d\ude00"`:         "write the character itself",
		"replies: {each[0]/x: [1]}": "text that holds a bracket needs quotes",
		"replies: {each[*]/x: [1]}": "text that holds a bracket needs quotes",
		"a: [{node: each[0]/x}]":    "text that holds a bracket needs quotes",
		"a: {b: Hi {{ name }}}":     "text that holds a bracket needs quotes",
		"a: *bold*":                 "text that starts with * needs quotes",
		`that: "x" in output`:       "needs quotes around all of it",
	} {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			_, problems := Parse([]byte(strings.ReplaceAll("first: 'x'\n"+source, "\n", newline)))
			if got := problems.In("f"); !strings.HasPrefix(got, "f:2: ") || !strings.Contains(got, want) {
				t.Errorf("%q: got %q, want %q on line 2", source, got, want)
			}
		}
	}
}

func TestWhatLooksLikeASlipIsRead(t *testing.T) {
	for source, want := range map[string]string{
		"%YAML 1.2\n---\na: 1\n--- \n# end\n":       `{"a":1}`,
		"a:\tb\t\n\t\nc: [1,\t2]  \n":               `{"a":"b","c":[1,2]}`,
		"{é: , b : , c:\n}":                         `{"é":null,"b":null,"c":null}`,
		"a: Hi! there\nb: '! x'\nc: |\n  ! x":       `{"a":"Hi! there","b":"! x","c":"! x"}`,
		"a: “Hello”\nb: 5\u00a0km\n\"\u00a0\": 1":   "{\"a\":\"“Hello”\",\"b\":\"5\u00a0km\",\"\u00a0\":1}",
		`each[*]/x: ..\a.yaml`:                      `{"each[*]/x":"..\\a.yaml"}`,
		"{a: //host/x, b: 1,}":                      `{"a":"//host/x","b":1}`,
		"a: &x {p: 1}\nb: {<<: [*x, {p: 2, q: 2}]}": `{"a":{"p":1},"b":{"p":1,"q":2}}`,
	} {
		if tree, problems := Parse([]byte(source)); problems != nil || string(tree.JSON()) != want {
			t.Errorf("%q\n got %s %v\nwant %s", source, tree.JSON(), problems, want)
		}
	}
}

func TestASlipThatRunsOnIntoTheNextLinesIsNamed(t *testing.T) {
	for source, want := range map[string]string{
		"version:\u00a01\nname: a":          "f:1: …no-break space",
		"# Mine.\na:\u00a01\n\nb: 2":        "f:2: …no-break space",
		"// Mine.\n{\n  \"name\": \"a\"\n}": "f:1: …a comment starts with #",
		"a: 1\n// Mine.\nb: 2":              "f:2: …a comment starts with #",
		"a: |\n  // Code.\nb: c: d":         "f:3: …needs quotes",
	} {
		_, problems := Parse([]byte(source))
		if start, words, _ := strings.Cut(want, "…"); !strings.HasPrefix(problems.In("f"), start) || !strings.Contains(problems.In("f"), words) {
			t.Errorf("%q: got %q, want %q", source, problems.In("f"), want)
		}
	}
}

func TestAFaultInJSONOfSeveralLinesHasItsLine(t *testing.T) {
	if _, err := ParseJSON([]byte("{\n  \"a\": 1,\n  \"b\": NaN\n}")); err == nil || !strings.HasSuffix(err.Error(), "on line 3") {
		t.Errorf("got %v", err)
	}
}
