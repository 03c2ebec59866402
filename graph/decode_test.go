package graph

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type sample struct {
	Count int      `json:"count" default:"3" min:"0" max:"9"`
	Auto  *bool    `json:"auto"`
	Mode  string   `json:"mode" enum:"ask,fail" default:"ask"`
	Wait  Duration `json:"wait" default:"7d"`
	Rows  []struct {
		Name   string  `json:"name" required:"true"`
		Weight float64 `json:"weight" default:"1"`
	} `json:"rows"`
}

func decodeSample(source string) (s sample, problems string) {
	tree, _ := Parse([]byte(source))
	return s, Decode(tree, &s).In("f")
}

func TestUnsetTakesTheDefaultAndZeroDoesNot(t *testing.T) {
	defaults := sample{Count: 3, Mode: "ask", Wait: Duration(7 * 24 * time.Hour)}
	for source, want := range map[string]sample{
		`{}`: defaults,
		`{count: null, auto: null, mode: null, wait: null, rows: null}`: defaults,
		`{count: "", auto: "", mode: "", wait: "", rows: ""}`:           defaults,
		`{count: 0, auto: false, mode: fail, wait: 1d12h}`:              {Auto: new(false), Mode: "fail", Wait: Duration(36 * time.Hour)},
	} {
		if got, problems := decodeSample(source); problems != "" || !cmp.Equal(got, want) {
			t.Errorf("%s: %s%s", source, problems, cmp.Diff(want, got))
		}
	}
}

func TestDecodeReportsEveryProblem(t *testing.T) {
	for source, want := range map[string]string{
		"cont: 1\nmode: fial": "f:1: unknown key \"cont\" (did you mean \"count\"?) [unknown_key]\n" +
			"f:2: mode must be one of ask, fail, not \"fial\" (did you mean \"fail\"?) [invalid_value]",
		"count: 10":                         "f:1: count must be at most 9 [invalid_value]",
		"count: 1.5":                        "f:1: count must be a whole number, not 1.5 [invalid_value]",
		"count: '{{ input.n }}'":            "f:1: count must be a whole number, and takes no template [invalid_value]",
		"auto: yes":                         "f:1: auto must be true or false, not the text \"yes\" [invalid_value]",
		"wait: 30":                          "f:1: wait must be a time above zero with its unit, such as 30s, 5m or 7d, not 30 [invalid_value]",
		"rows:\n  - name: a\n  - weight: 2": "f:3: rows[1].name is required [missing_key]",
		"rows:\n  - name: 7":                "f:2: rows[0].name must be text; put 7 in quotes [invalid_value]",
	} {
		if _, got := decodeSample(source); got != want {
			t.Errorf("%q\n got %s\nwant %s", source, got, want)
		}
	}
}
