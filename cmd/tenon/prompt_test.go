//go:build unix

package main

import (
	"strings"
	"syscall"
	"testing"
)

const (
	askApproval = `\[a\]pprove, \[e\]dit, \[r\]eject: `
	askDoubt    = `delivered, resend or fail: `
	ctrlC       = "\x03"
	ctrlD       = "\x04"
	ping        = `{"text":"ping"}`
)

func deskAtTerminal(t *testing.T, say string) (*outside, *process) {
	t.Parallel()
	o := newOutside(t, t.TempDir())
	return o, o.startAtTerminal("run", "desk.yaml", "--input", `{"say": "`+say+`"}`)
}

func TestOnlyAClearYesApproves(t *testing.T) {
	o, p := deskAtTerminal(t, "call:Hello.")
	p.expect(`clerk:\s+│ I will say Hello\.\r\n`)
	p.expect(`(?s)send needs approval.*"text": "Hello\."`)
	p.answer(askApproval, "\n")
	p.answer(askApproval, "yes but wait\n")
	p.expect(askApproval)
	o.received()

	p.answer("", "a\n")
	p.expect(`(?s)send: delivered.*reply: superseded by send.*\n"Hello\."`)
	p.exits(0)
	o.received(`{"text":"Hello."}`)
	if strings.Count(p.printed, "I will say") != 1 || strings.Count(p.printed, "ticket: done") != 1 {
		t.Errorf("progress was shown twice:\n%s", p.printed)
	}
}

func TestEditedArgumentsAreCheckedAndSent(t *testing.T) {
	o, p := deskAtTerminal(t, "call:Hello.")
	for _, refused := range [][2]string{{"", ""}, {"null", "must be a JSON object"}, {"{", "not valid JSON"}, {`{"text": 7}`, "do not fit"}} {
		p.answer(askApproval, "e\n")
		p.answer("go back\\): ", refused[0]+"\n")
		p.expect(refused[1])
	}
	p.answer(askApproval, "e\n")
	p.answer("go back\\): ", `{"text": "Good day."}`+"\n")
	p.exits(0)
	o.received(`{"text":"Good day."}`)
}

func TestARejectionReachesTheModelAndHoldsTheOutput(t *testing.T) {
	o, p := deskAtTerminal(t, "call:Refunded.")
	p.answer(askApproval, "r\n")
	p.answer(`Why\?`, "Ask a manager.\n")
	p.answer(`(?s)reply needs approval.*\[a\]pprove, \[r\]eject: `, "n\n")
	p.answer(`Why\?`, "\n")
	p.expect(`the run failed: reply: .*\[rejected\]`)
	p.exits(exitFailed)

	o.received()
	if told := string(o.model.Requests()[1].Body); !strings.Contains(told, "Ask a manager.") {
		t.Errorf("the model was not told why: %s", told)
	}
}

func TestAWriteInDoubtIsSentAgainOnlyOnRequest(t *testing.T) {
	for word, code := range map[string]int{"delivered": 0, "fail": exitFailed} {
		o := newOutside(t, t.TempDir())
		p := o.startAtTerminal("run", "notify.yaml", "--input", `{"how": "break"}`)
		p.answer(askDoubt, "r\n")
		p.expect(askDoubt)
		o.received(ping)

		p.answer("", "resend\n")
		p.answer(askDoubt, word+"\n")
		p.exits(code)
		o.received(ping, ping)
		if strings.Contains(p.printed, "\x1b") {
			t.Errorf("the receiver's escape reached the terminal: %q", p.printed)
		}
	}
}

func TestAModelCannotDriveTheTerminal(t *testing.T) {
	_, p := deskAtTerminal(t, `call:\u001b[2J \u009b1A \u202e \u0007 \b\r! \nsend: delivered`)
	p.answer(askApproval, "a\n")
	p.exits(0)
	screen := strings.ReplaceAll(p.printed, "\r\n", "\n")
	if strings.ContainsAny(screen, "\x1b\u009b\u202e\a\b\r") || strings.Count(screen, "\nsend: delivered") != 1 {
		t.Errorf("the model's text was obeyed: %q", screen)
	}
	if output := `"\u001b[2J \u009b1A \u202e \u0007 \b\r! \nsend: delivered"`; !strings.HasSuffix(screen, output+"\n") {
		t.Errorf("the output is not the same JSON: %q", screen)
	}
}

func TestTheEndOfInputLeavesTheRunWaiting(t *testing.T) {
	o, p := deskAtTerminal(t, "call:Hello.")
	p.answer(askApproval, ctrlD)
	p.expect("was not kept")
	p.exits(exitWaiting)
	o.received()
}

func TestCtrlCCancels(t *testing.T) {
	for say, when := range map[string]string{"call:Hello.": askApproval, "hang:Thinking": "│ Thinking"} {
		t.Run(say, func(t *testing.T) {
			o, p := deskAtTerminal(t, say)
			p.answer(when, ctrlC)
			p.expect("the run was cancelled")
			p.exits(exitFailed)
			o.received()
		})
	}
}

func TestACancelWaitsForTheWriteInFlight(t *testing.T) {
	o := newOutside(t, t.TempDir())
	p := o.start("run", "notify.yaml", "--input", `{"how": "hold"}`, "--json")
	o.awaitHeld()
	p.signal(syscall.SIGINT)
	p.expect("Cancelling the run")
	close(o.release)
	p.expect(`(?s)"effects".*"status": "delivered"`)
	o.received(ping)
}

func TestASecondSignalQuitsAtOnce(t *testing.T) {
	o := newOutside(t, t.TempDir())
	p := o.start("run", "notify.yaml", "--input", `{"how": "hold"}`)
	o.awaitHeld()
	p.signal(syscall.SIGTERM)
	p.expect("Cancelling the run")
	p.signal(syscall.SIGTERM)
	p.exits(-1)
}
