package runtime_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"tenon/nodes/model/modeltest"
	"tenon/runtime"
)

const streamingAgent = "a: {type: agent, settings: {model: m/x, prompt: hi, stream: true}}"

// readUntil connects a screen to a run, and leaves once it shows this text. With "" it stays to the end.
func (r *rig) readUntil(s *screen, id, text string) {
	r.t.Helper()
	public, err := runtime.ResumePublic(id, s.lastID)
	r.must(err)
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	for update, err := range r.Watch(ctx, id, 0) {
		r.must(err)
		for _, e := range public.Apply(update) {
			if s.apply(e); s.done || text != "" && s.texts["a"] == text {
				return
			}
		}
	}
	r.t.Fatalf("the stream ended at %.100q", s.log)
}

func TestAnotherProcessHasAnAnswerFromItsFirstWord(t *testing.T) {
	text, held := strings.Repeat("<é", 2000)+" and more.", make(chan struct{})
	holder, join := pair(t, modeltest.Reply{Text: text, Hold: held})
	id := holder.begin(document(streamingAgent, "in a"))
	var here, late screen
	holder.readUntil(&here, id, text)

	// The model is silent by now, so all that the other process gets is repeated for it.
	other := join()
	other.readUntil(&late, id, text)
	close(held)
	other.readUntil(&here, id, "")
	for _, s := range []screen{here, late} {
		if s.texts["a"] != text || slices.Contains(s.log, "×") {
			t.Errorf("a reader was sent %.60q", s.log)
		}
	}
}

func TestGuardedTextIsNotPublicAsItIsWritten(t *testing.T) {
	r := newRig(t, modeltest.Reply{Text: "A secret", Hold: make(chan struct{})})
	id := r.begin(document(strings.Replace(streamingAgent, "stream:", "guards: [{at: round_end, pattern: secret}], stream:", 1), "in a"))
	var s screen
	public := runtime.NewPublic(id)
	for update, err := range r.Watch(t.Context(), id, 0) {
		r.must(err)
		if s.apply(public.Apply(update)...); slices.ContainsFunc(update.Events, func(e runtime.Event) bool { return e.Type == "text.delta" }) {
			break
		}
	}
	if len(s.log) > 0 {
		t.Errorf("the end user was sent %q", s.log)
	}
}

func TestTextIsWithdrawnWhenARunIsTakenUpAgain(t *testing.T) {
	r := newRig(t, modeltest.Reply{Text: "Before the restart", Hold: make(chan struct{})}, modeltest.Reply{Text: "After it."})
	id := r.begin(document(streamingAgent, "in a"))
	var s screen
	r.readUntil(&s, id, "Before the restart")
	r.restart()
	if r.readUntil(&s, id, ""); s.texts["a"] != "After it." || !slices.Contains(s.log, "×") {
		t.Errorf("the reader was sent %q", s.log)
	}
}
