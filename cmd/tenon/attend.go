package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"tenon/nodes"
	"tenon/runtime"
)

// atTerminal is who the journal says decided or cancelled.
const atTerminal = "terminal"

// An attendant takes one run through its waits, for the person at the terminal if there is one.
type attendant struct {
	engine *runtime.Engine
	id     string
	// kept says that the run outlasts this process.
	kept bool
	// progress is nil if nobody can see it, and prompt if nobody can answer.
	progress *progress
	prompt   *prompt
}

func newAttendant(engine *runtime.Engine, id string, kept bool) attendant {
	a := attendant{engine: engine, id: id, kept: kept}
	if isTerminal(os.Stderr) {
		a.progress = newProgress(stderr)
		if isTerminal(os.Stdin) {
			a.prompt = newPrompt(os.Stdin, stderr)
		}
	}
	return a
}

// attend returns the run once it has ended, or waits with nobody to ask. The end of interrupt cancels it.
func (a attendant) attend(ctx, interrupt context.Context) (*runtime.Run, error) {
	cancelled := make(chan error, 1)
	defer context.AfterFunc(interrupt, func() { cancelled <- a.engine.Cancel(ctx, a.id, atTerminal) })()
	for {
		run, err := a.advance(ctx)
		if err != nil || run.Status.Ended() {
			return run, err
		}
		goesOn, err := a.ask(ctx, interrupt, run.Pending)
		if len(run.Pending) == 0 && run.WakesAt != nil {
			goesOn = a.sleep(interrupt, *run.WakesAt)
		}
		if interrupt.Err() != nil {
			if err := <-cancelled; err != nil {
				return nil, err
			}
			return a.advance(ctx)
		}
		if err != nil || !goesOn {
			return run, err
		}
	}
}

// sleep sits a wait out, unless it is long and the run can be taken up later.
func (a attendant) sleep(interrupt context.Context, until time.Time) bool {
	if a.kept && time.Until(until) > time.Minute {
		return false
	}
	select {
	case <-time.After(time.Until(until)):
	case <-interrupt.Done():
	}
	return true
}

// advance runs until the run ends or waits, and returns once its progress is shown.
func (a attendant) advance(ctx context.Context) (*runtime.Run, error) {
	if a.progress == nil {
		return a.engine.Advance(ctx, a.id)
	}
	watching, stop := context.WithCancel(ctx)
	listening, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		listens := sync.OnceFunc(func() { close(listening) })
		defer listens()
		for update, err := range a.engine.Watch(watching, a.id, a.progress.seq) {
			if err != nil {
				return
			}
			listens()
			a.progress.show(update.Events)
		}
	}()
	<-listening // Streamed text reaches only those who already watch.
	run, err := a.engine.Advance(ctx, a.id)
	stop()
	<-done

	// What the watcher had not reached yet, or could not read.
	rest, unread := a.engine.Events(ctx, a.id, a.progress.seq)
	a.progress.show(rest)
	a.progress.endText()
	return run, cmp.Or(err, unread)
}

// ask puts the first question to the person, or shows them all if there is nobody.
func (a attendant) ask(ctx, interrupt context.Context, pending []runtime.Pending) (answered bool, err error) {
	if a.prompt == nil || len(pending) == 0 {
		showQuestions(pending)
		return false, nil
	}
	showQuestion(stderr, pending[0])
	for {
		decision, ok := a.prompt.ask(interrupt, pending[0])
		if !ok {
			return false, nil
		}
		err := a.engine.Decide(ctx, a.id, decision, atTerminal)
		refusal, refused := errors.AsType[*nodes.Error](err)
		if !refused {
			return err == nil, err
		}
		stderr.printf("%s\n", oneLine(refusal.Message))
		if refusal.Code != "invalid_decision" { // It expired, and the run goes on without the answer.
			return true, nil
		}
	}
}
