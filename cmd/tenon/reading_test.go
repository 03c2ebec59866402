//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tenon/runtime"
)

// finishes runs a command to its end, and checks its exit code and what it printed.
func (o *outside) finishes(code int, pattern string, args ...string) {
	o.t.Helper()
	p := o.start(args...)
	p.expect(pattern)
	p.exits(code)
}

// runs lists all that a query chooses.
func (s server) runs(query string) (runs []runtime.RunSummary) {
	s.t.Helper()
	for cursor := ""; ; {
		var page struct {
			Runs []runtime.RunSummary
			Next string `json:"next_cursor"`
		}
		check(s.t, json.Unmarshal(s.must("GET", "/runs?limit=200&"+query+cursor, ""), &page))
		if runs, cursor = append(runs, page.Runs...), "&cursor="+page.Next; page.Next == "" {
			return runs
		}
	}
}

// eventually polls, for what another process gives no signal of.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// field returns a text in a JSON object.
func field(t *testing.T, object []byte, name string) (text string) {
	t.Helper()
	var fields map[string]json.RawMessage
	if json.Unmarshal(object, &fields) != nil || json.Unmarshal(fields[name], &text) != nil {
		t.Fatalf("there is no text %q in %s", name, object)
	}
	return text
}

func contents(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return data
}
