package main

import (
	"bytes"
	"testing"

	"tenon/fixtures"
	"tenon/graph"
)

func TestAPullChangesOnlyWhatChanged(t *testing.T) {
	for _, c := range []struct{ here, there, want string }{
		{"b: 1 # B.\na: 2\n", `{"a":2,"b":1}`, "b: 1 # B.\na: 2\n"},
		{"a: {x: 1}\n", `{"a":{"z":9007199254740993}}`, "a: {z: 9007199254740993}\n"},
		{"a:\n  - p # P.\n  - q\n  - r # R.\n", `{"a":["p","r","s"]}`, "a:\n  - p # P.\n  - r # R.\n  - s\n"},
		{"a:\n  - p # P.\n  - {k: 1, l: 2} # K.\n", `{"a":["o","p",{"k":3,"l":2}]}`, "a:\n  - o\n  - p # P.\n  - {k: 3, l: 2} # K.\n"},
		{"a: [p, q, r]\n", `{"a":["r","q","p"]}`, "a: [r, q, p]\n"},
		{"a:\r\n  - k: one\r\n    l: 2\r\n", `{"a":[{"k":"one\n\ntwo","l":2}]}`, "a:\r\n  - k: |-\r\n      one\r\n\r\n      two\r\n    l: 2\r\n"},
		{"a: one # A.\n", `{"a":"one\ntwo"}`, "a: |- # A.\n  one\n  two\n"},
		{"\xFF\xFEa\x00:\x00\r\x00\n\x00", "b:\n", "\xFF\xFEb\x00:\x00\r\x00\n\x00"},
		{"a:\n  - p\n", `{"a":[]}`, "a: []\n"},
		{"\uFEFFa: 1\r\n", "# Theirs.\na: 2\n", "\uFEFF# Theirs.\r\na: 2\r\n"},
		{"", `{"a":{"text":"One.\nTwo: 😀\n","value":"{{ x }}"},"b":[{"from":"p","to":"true"}],"c":["1e3","<<",1e+100,null,""]}`,
			"a:\n  text: |\n    One.\n    Two: 😀\n  value: \"{{ x }}\"\nb:\n  - from: p\n    to: \"true\"\nc:\n  - \"1e3\"\n  - \"<<\"\n  - 1e+100\n  - null\n  - \"\"\n"},
	} {
		if got, err := revised("g.yaml", []byte(c.here), []byte(c.there)); err != nil || string(got) != c.want {
			t.Errorf("%s into %q:\n got %q, %v\nwant %q", c.there, c.here, got, err, c.want)
		}
	}
}

func TestAnyExampleCanBePulledOverAnother(t *testing.T) {
	t.Parallel()
	examples := fixtures.Examples()
	for i, e := range examples {
		tree, _ := graph.Parse(e.Graph)
		for _, here := range [][]byte{nil, examples[(i+1)%len(examples)].Graph} {
			got, err := revised("g.yaml", here, tree.JSON())
			if err != nil || !sameWork(got, tree.JSON()) || !bytes.Contains(got, []byte("\n  - {from: ")) {
				t.Errorf("%s: %v\n%s", e.Name, err, got)
			}
		}
	}
}
