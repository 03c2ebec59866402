//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestACrashesDoubtIsRecordedFromAServer(t *testing.T) {
	t.Parallel()
	o := newOutside(t, t.TempDir())
	s := o.serve()
	s.publish("notify")
	run := s.run("POST", "/graphs/notify/runs", `{"input":{"how":"hold"}}`, "queued")
	o.awaitHeld()
	s.kill()
	s = o.serve()
	s.run("GET", "/runs/"+run.ID+"?wait=60s", "", "waiting")

	record := o.command("record", run.ID, "--server", s.url, "--out", "tests/a.test.yaml")
	record.Env = append(record.Env, "TENON_API_KEY="+adminKey)
	if printed, err := record.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	fixture, err := os.ReadFile(filepath.Join(record.Dir, "tests", "a.test.yaml"))
	if check(t, err); !strings.Contains(string(fixture), "error: cut") || !strings.Contains(string(fixture), "{node: hook, kind: in_doubt}") {
		t.Errorf("the fixture is:\n%s", fixture)
	}
}
