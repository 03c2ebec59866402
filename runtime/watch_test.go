package runtime_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tenon/nodes/model/modeltest"
	"tenon/runtime"
)

func TestViewersSeeTextStreamAndBeWithdrawn(t *testing.T) {
	// A viewer is not shown an attempt that it knows to have ended, so each waits for it.
	seen, withdrawn := make(chan struct{}), make(chan struct{})
	r := newRig(t, modeltest.Reply{Text: "Half an", Hold: seen, Cut: true}, modeltest.Reply{Text: "A whole answer.", Hold: withdrawn})
	id := r.begin(document("a: {type: agent, settings: {model: m/x, prompt: hi}}", "in a"))

	shown, seq := "", 0
	for update, err := range r.Watch(t.Context(), id, 0) {
		r.must(err)
		for _, e := range update.Events {
			var data struct{ Text string }
			r.must(json.Unmarshal(e.Data, &data))
			switch provisional := strings.HasPrefix(e.Type, "text."); {
			case provisional && e.Seq != 0, !provisional && e.Seq != seq+1:
				t.Errorf("%s has the seq %d after %d", e.Type, e.Seq, seq)
			case !provisional:
				seq++
			case e.Type == "text.withdrawn":
				shown += "|withdrawn|"
				close(withdrawn)
			default:
				if shown += data.Text; shown == "Half an" {
					close(seen)
				}
			}
		}
	}
	// The response's own event may overtake its last pieces.
	if !strings.HasPrefix(shown, "Half an|withdrawn|") || !strings.HasPrefix("Half an|withdrawn|A whole answer.", shown) {
		t.Errorf("the viewer saw %q", shown)
	}
	if run := r.rest(id, runtime.Succeeded); !strings.Contains(string(run.Nodes["a"].Result), `"text":"A whole answer."`) {
		t.Errorf("got %s", run.Nodes["a"].Result)
	}
}

func TestASilentModelMeetsTheAgentsTimeout(t *testing.T) {
	r := newRig(t, modeltest.Reply{Text: "Let me", Hold: make(chan struct{})})
	run := r.run(document("a: {type: agent, settings: {model: m/x, prompt: hi, timeout: 100ms}}", "in a"), runtime.Failed)
	r.wantCode(run.Error, "timeout")
}
