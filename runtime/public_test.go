package runtime_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/runtime"
)

// told is what a viewer of a run is told, an event a line: its type, its step, and its data. Lines that
// start with & share the update of the line before. A step is its node, or that and a colon and more.
func told(script string) (updates []runtime.Update) {
	seq := 0
	for line := range strings.Lines("run.started - {}\n" + strings.TrimSpace(script)) {
		line, joined := strings.CutPrefix(strings.TrimSpace(line), "& ")
		parts := strings.SplitN(line, " ", 3)
		node, _, _ := strings.Cut(strings.Trim(parts[1], "-"), ":")
		data, problems := graph.Parse([]byte(parts[2]))
		if problems != nil {
			panic(problems)
		}
		e := runtime.Event{Type: parts[0], Node: node, Step: strings.ReplaceAll(strings.Trim(parts[1], "-"), ":", "/"), Data: data.JSON()}
		if !joined {
			updates = append(updates, runtime.Update{})
		}
		update := &updates[len(updates)-1]
		if !strings.HasPrefix(e.Type, "text.") {
			seq++
			e.Seq, update.Run = seq, &runtime.Run{}
		}
		if update.Events = append(update.Events, e); e.Type == "run.finished" {
			update.Run.Status = runtime.Succeeded
		}
	}
	return updates
}

// screen is a client that applies events.
type screen struct {
	texts    map[string]string
	log      []string
	progress []string
	lastID   string
	done     bool
}

func (s *screen) apply(events ...runtime.PublicEvent) {
	if s.texts == nil {
		s.texts = map[string]string{}
	}
	for _, e := range events {
		switch s.lastID = e.ID; e.Type {
		case runtime.PublicDelta:
			s.texts[e.Data.Node] += e.Data.Text
			s.log = append(s.log, e.Data.Text)
		case runtime.PublicWithdrawn:
			delete(s.texts, e.Data.Node)
			s.log = append(s.log, "×")
		case runtime.PublicProgress:
			s.progress = append(s.progress, e.Data.Kind+" "+e.Data.Node)
		case runtime.PublicDone:
			s.done = true
		}
	}
}

var publicCases = map[string]struct {
	script, sees string
	ends         map[string]string
}{
	"an answer": {sees: "Grüß |dich.", ends: map[string]string{"a": "Grüß dich."}, script: `
		node.started a {}
		text.delta a:1 {public: true, text: "Grüß "}
		text.delta a:1 {public: true, text: dich.}
		model.responded a:1 {public: true, finish: complete, text: Grüß dich.}
		node.finished a {result: {text: Grüß dich.}}`},
	"missed pieces": {sees: "It |shipped.", ends: map[string]string{"a": "It shipped."}, script: `
		text.delta a:1 {public: true, text: "It "}
		model.responded a:1 {public: true, finish: complete, text: It shipped.}
		text.delta a:1 {public: true, text: shipped.}
		node.finished a {result: {text: It shipped.}}
		text.delta a:2 {public: true, text: late}`},
	"narration, and then a terminal tool": {sees: "Let me see.|×|Sent.", ends: map[string]string{"a": "Sent."}, script: `
		text.delta a:1 {public: true, text: Let me see.}
		model.responded a:1 {public: true, finish: complete, text: Let me see., calls: [{name: send}]}
		tool.started send {}
		tool.finished send {result: {text: a result}}
		node.finished a {result: {text: Sent.}}`},
	"pieces that overtake the journal": {sees: "Bad.|×|Go|od.", ends: map[string]string{"a": "Good."}, script: `
		text.delta a:1 {public: true, text: Bad.}
		text.delta a:2 {public: true, text: Go}
		model.responded a:1 {public: true, finish: complete, text: Bad.}
		agent.rewriting a {}
		model.responded a:2 {public: true, finish: complete, text: Good.}
		& node.finished a {result: {text: Good.}}`},
	"a rejected candidate of the same length": {sees: "Four|×|Five", ends: map[string]string{"a": "Five"}, script: `
		model.responded a:1 {public: true, finish: complete, text: Four}
		agent.rewriting a {}
		text.delta a:2 {public: true, text: Five}
		model.responded a:2 {public: true, finish: complete, text: Five}
		node.finished a {result: {text: Five}}`},
	"a broken stream whose withdrawal is lost": {sees: "Half an|×|No.", ends: map[string]string{"a": "No."}, script: `
		text.delta a:1 {public: true, text: Half an}
		model.retried a:1 {}
		text.delta a:1 {public: true, text: " answer"}
		model.responded a:2 {public: true, finish: complete, text: No.}
		node.finished a {result: {text: No.}}`},
	"a crash and a replay": {sees: "Before the crash|×|After|wards.", ends: map[string]string{"a": "Afterwards."}, script: `
		text.delta a:1 {public: true, text: Before the crash}
		text.withdrawn a:1 {public: true}
		text.delta a:1 {public: true, text: After}
		model.responded a:1 {public: true, finish: complete, text: Afterwards.}
		node.finished a {result: {text: Afterwards.}}`},
	"a failed agent": {sees: "Maybe.|×", script: `
		model.responded a:1 {public: true, finish: complete, text: Maybe.}
		node.failed a {error: {code: judge_error}}
		node.started b {}`},
	"a truncated response": {sees: "And so|×", script: `
		text.delta a:1 {public: true, text: And so}
		model.responded a:1 {public: true, finish: truncated, text: And so}`},
	"a cancelled run": {sees: "Well|×", script: `text.delta a:1 {public: true, text: Well}`},
	"a guard": {sees: "It is [redacted].", ends: map[string]string{"a": "It is [redacted]."}, script: `
		text.delta a:1 {text: It is hunter2.}
		model.responded a:1 {public: true, held: true, finish: complete, text: It is hunter2.}
		node.finished a {result: {text: "It is [redacted]."}}`},
	"an agent that is not public": {script: `
		text.delta a:1 {text: Notes.}
		model.responded a:1 {finish: complete, text: Notes.}
		node.finished a {result: {text: Notes.}}`},
	"two items, of which one fails": {sees: "One|Two|.|×", ends: map[string]string{"각[0]/a": "One."}, script: `
		text.delta 각[0]/a:1 {public: true, text: One}
		text.delta 각[1]/a:1 {public: true, text: Two}
		model.responded 각[0]/a:1 {public: true, finish: complete, text: One.}
		item.failed 각[1] {}
		node.finished 각[0]/a {result: {text: One.}}`},
}

func TestWhatAnEndUserSees(t *testing.T) {
	t.Parallel()
	for name, c := range publicCases {
		var s screen
		public := runtime.NewPublic("r")
		for _, update := range told(c.script + "\nrun.finished - {}") {
			s.apply(public.Apply(update)...)
		}
		if sees := strings.Join(s.log, "|"); sees != c.sees || !maps.Equal(s.texts, c.ends) || !s.done {
			t.Errorf("%s: saw %q and ended with %q, want %q and %q", name, sees, s.texts, c.sees, c.ends)
		}
	}
}

// A reader leaves after each event, and comes back at each later moment, to a server that has only the journal.
func TestAnEndUserCanComeBackAtAnyMoment(t *testing.T) {
	t.Parallel()
	for name, c := range publicCases {
		updates := told(c.script + "\nrun.finished - {}")
		var sent []runtime.PublicEvent
		var sentAt []int
		first := runtime.NewPublic("r")
		for at, update := range updates {
			for _, e := range first.Apply(update) {
				sent, sentAt = append(sent, e), append(sentAt, at)
			}
		}
		var whole screen
		whole.apply(sent...)
		for left := range len(sent) - 1 {
			for back := sentAt[left]; back < len(updates); back++ {
				var s screen
				s.apply(sent[:left+1]...)
				second, err := runtime.ResumePublic("r", s.lastID)
				if err != nil {
					t.Fatal(err)
				}
				var journal runtime.Update
				for _, update := range updates[:back+1] {
					if update.Run != nil {
						journal = runtime.Update{Events: slices.Concat(journal.Events, update.Events), Run: update.Run}
					}
				}
				s.apply(second.Apply(journal)...)
				for _, update := range updates[back+1:] {
					if update.Run != nil {
						s.apply(second.Apply(update)...)
					}
				}
				needless := !slices.Contains(whole.log, "×") && slices.Contains(s.log, "×")
				if !maps.Equal(s.texts, c.ends) || !slices.Equal(s.progress, whole.progress) || !s.done || needless {
					t.Errorf("%s: left after %s and back at update %d: %+v", name, sent[left].ID, back, s)
				}
			}
		}
	}
}

func TestAnEndUserLearnsOnlyThatARunWaitsOrHasFailed(t *testing.T) {
	t.Parallel()
	public, noon := runtime.NewPublic("r"), time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	asks := []runtime.Pending{{ID: "q", Kind: runtime.PendingApproval, Node: "pay", Reason: "secret", Preview: []byte(`"secret"`), Args: []byte(`"secret"`)}}
	for _, c := range []struct {
		status runtime.Status
		run    runtime.Run
		want   string
	}{
		{runtime.Running, runtime.Run{Pending: asks}, `pending {"run":"r","pending":[{"id":"q","kind":"approval","node":"pay"}]}`},
		{runtime.Waiting, runtime.Run{Pending: asks}, ""},
		{runtime.Running, runtime.Run{WakesAt: &noon}, ""},
		{runtime.Waiting, runtime.Run{WakesAt: &noon}, `pending {"run":"r","pending":[],"wakes_at":"2030-01-01T12:00:00Z"}`},
		{runtime.Failed, runtime.Run{Error: &nodes.Error{Code: "timeout", Message: "secret"}}, `done {"run":"r","status":"failed","error":{"code":"timeout"}}`},
	} {
		var got string
		c.run.Status = c.status
		for _, e := range public.Apply(runtime.Update{Run: &c.run}) {
			got += fmt.Sprintf("%s %s", e.Type, graph.JSON(e.Data))
		}
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestABadEventIDIsRefused(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"x", "-1", "3~", "3~a", "3~a.1.-5.1", "3~a.1.5.1 ", "3~a.1.5.1~a.1.5.1", "99999999999999999999"} {
		if _, err := runtime.ResumePublic("r", id); err == nil {
			t.Errorf("%q was taken", id)
		}
	}
}
