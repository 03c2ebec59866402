package graph

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestParseReadsValuesAsWritten(t *testing.T) {
	for source, want := range map[string]string{
		"b: 1\na: 2":                               `{"b":1,"a":2}`,
		"n: 9007199254740993":                      `{"n":9007199254740993}`,
		"n: 123456789012345678901234567890":        `{"n":123456789012345678901234567890}`,
		`{"n": 123456789012345678901234567}`:       `{"n":123456789012345678901234567}`,
		"[1e3, -0.5, .5, 2.0]":                     `[1000,-0.5,0.5,2]`,
		"[007, 01234, 1_000, 0x1F, +4917]":         `["007","01234","1_000","0x1F","+4917"]`,
		"[no, on, 2026-01-02, 1.2.3, .inf]":        `["no","on","2026-01-02","1.2.3",".inf"]`,
		`["7", '8', !!str 9, true, ~]`:             `["7","8","9",true,null]`,
		"a: |\n  7\nb: >-\n  x\n  y":               `{"a":"7\n","b":"x y"}`,
		"a: x\ty\nb: |-\n  z  \n":                  `{"a":"x\ty","b":"z  "}`,
		"{q: Is it ready?, u: http://h/x?a=1}":     `{"q":"Is it ready?","u":"http://h/x?a=1"}`,
		"404: gone\ntrue: 1":                       `{"404":"gone","true":1}`,
		"---\na: 1\n...\n":                         `{"a":1}`,
		"a: &x {p: 1, q: 2}\nb:\n  <<: *x\n  q: 3": `{"a":{"p":1,"q":2},"b":{"q":3,"p":1}}`,
		"{\n\t\"a\": \"\\ud83d\\ude00 \\/\"\n}":    `{"a":"😀 /"}`,
		"# only a comment":                         `null`,
	} {
		tree, problems := Parse([]byte(source))
		if got := string(tree.JSON()); problems != nil || got != want {
			t.Errorf("%q\n got %s %v\nwant %s", source, got, problems, want)
		}
	}
}

func TestParseTakesAFileAsEditorsSaveIt(t *testing.T) {
	const clean = "name: 주문\nnodes:\n  a:\n    text: |\n      one\n      two\n    last: x\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want, _ := Parse([]byte(clean))
	for name, source := range map[string]string{
		"BOM": "\uFEFF" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"), "UTF-16": utf16,
	} {
		got, problems := Parse([]byte(source))
		if problems != nil || string(got.JSON()) != string(want.JSON()) || got.lineOf("nodes.a.last") != 7 {
			t.Errorf("%s: got %s %v", name, got.JSON(), problems)
		}
	}
}

func TestParseNamesTheFaultAndItsLine(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 10; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for _, c := range []struct{ source, want string }{
		{"a: 1\nb: 2\na: 3", `f:3: "a" is written twice [duplicate_key]`},
		{"{\"a\": 1,\n\"a\": 2}", `f:2: "a" is written twice [duplicate_key]`},
		{"a: 1\nprompt: {{ input.q }}", `f:2: a value that starts with {{ needs quotes`},
		{"a: 1\nb:\n  url: {{ input.base }}/x", `f:3: a value that starts with {{ needs quotes`},
		{"a: 1\nb: [1, 2\nc: 3", `f:3: did not find expected ',' or ']' while parsing a flow sequence that starts on line 2`},
		{"a: 1\nb:\n  c:\n    d: 1\n   e: 2", `f:5: did not find expected key`},
		{"a: 1\nb: 2\nc: Note: this", `f:3: mapping values are not allowed in this context; text that holds ": " needs quotes`},
		{"a:\n  b: 1\nc:\n\td: 1", `f:4: found character that cannot start any token; indent with spaces`},
		{"a: 1\n---\nb: 2", `f:3: a second YAML document`},
		{"a: *nowhere", `unknown anchor 'nowhere'`},
		{"a: &a [*a]", `nested more than 100 deep`},
		{"a: !env KEY", `the YAML tag !env`},
		{"a: 1e999", `too large`},
		{"a: caf\xe9", `not UTF-8`},
		{laughs, `has too many values`},
		{strings.Repeat("[", 100_000), `nested more than 100 deep`},
		{strings.Repeat("- ", 100_000), `nested more than 100 deep`},
		{strings.Repeat("[", 200) + strings.Repeat("]", 200), `nested more than 100 deep`},
		{strings.Repeat("#", MaxFileSize+1), `larger than 2 MiB`},
	} {
		if tree, problems := Parse([]byte(c.source)); tree != nil || !strings.Contains(problems.In("f"), c.want) {
			t.Errorf("%.40q: got %q, want %q", c.source, problems.In("f"), c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: [1, {b: c}]", "a: &x 1\nb: *x", `{"a": 1.5}`, "? a\n: b", "a: |\n x", "- !!str", "<<: 1", "a: &b"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		tree, problems := Parse(source)
		if problems != nil {
			return
		}
		if again, problems := Parse(tree.JSON()); problems != nil || string(again.JSON()) != string(tree.JSON()) {
			t.Errorf("%s does not survive as JSON: %v", tree.JSON(), problems)
		}
	})
}
