//go:build unix

package main

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"tenon/runtime"
)

func TestARunOnAServerIsDecidedDiagnosedAndRetried(t *testing.T) {
	o := newOutside(t, t.TempDir())
	s := o.serve()
	s.publish("notify")
	tenon := func(key string, code int, words string, args ...string) {
		t.Helper()
		cmd := o.command(append(args, "--server", s.url)...)
		cmd.Env = append(cmd.Env, "TENON_API_KEY="+key)
		printed, err := cmd.CombinedOutput()
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			check(t, err)
		}
		if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(printed), words) {
			t.Fatalf("tenon %v exited with %d, want %d and %q:\n%s", args, cmd.ProcessState.ExitCode(), code, words, printed)
		}
	}
	run := s.run("POST", "/graphs/notify/runs?wait=60s", `{"input":{"how":"break"}}`, runtime.Waiting)

	tenon("a-wrong-key", exitFailed, "[unauthorized]", "decide", run.ID)
	tenon(adminKey, exitWaiting, run.Pending[0].ID, "decide", run.ID)
	tenon(adminKey, exitFailed, "[in_doubt]", "decide", run.ID, run.Pending[0].ID, "fail")
	tenon(adminKey, 0, "The reply's status was 500.", "diagnose", run.ID)
	tenon(adminKey, exitWaiting, "Earlier, in run "+run.ID, "retry", run.ID, "--input", `{"how":"accept"}`)
	o.received(`{"text":"ping"}`)
}

func TestAKilledRunIsResumedAndHoldsUpItsConversationOpenly(t *testing.T) {
	o := newOutside(t, t.TempDir())
	turn := []string{"run", "notify.yaml", "--data", "d", "--conversation", "c", "--input", `{"how": "hold"}`}
	killed := o.start(turn...)
	o.awaitHeld()
	killed.kill()

	again := o.start(turn...)
	id := again.expect(`no run was made.* tenon resume (\S+) `)
	again.exits(exitFailed)
	looking := o.start("decide", id, "--data", "d")
	looking.expect(`is queued, and is kept`)
	looking.exits(exitWaiting)

	resumed := o.start("resume", id, "--data", "d")
	resumed.expect(`hook is in doubt`)
	resumed.exits(exitWaiting)
	o.received(`{"text":"ping"}`)
}
