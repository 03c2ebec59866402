package runtime_test

import (
	"testing"

	"tenon/nodes/model/modeltest"
	"tenon/runtime"
	"tenon/store"
)

func TestErasingAUserLeavesOthersAlone(t *testing.T) {
	r := newRig(t, modeltest.Reply{Text: "1"}, modeltest.Reply{Text: "2"})
	theirs := []*runtime.Run{
		r.runWith(runtime.Start{User: "u", Input: r.upload("theirs")}, stating("user"), runtime.Succeeded),
		r.runWith(runtime.Start{User: "u", Graph: "another", Input: r.upload("shared")}, passing, runtime.Succeeded),
		r.runWith(runtime.Start{User: "u", Conversation: "c"}, talking, runtime.Succeeded),
		r.runWith(runtime.Start{User: "u"}, posting("approval: always"), runtime.Waiting),
	}
	others := []*runtime.Run{
		r.runWith(runtime.Start{User: "u2", Conversation: "c", Input: r.upload("shared")}, talking, runtime.Succeeded),
		r.runWith(runtime.Start{Input: r.upload("nobody's")}, posting("approval: always"), runtime.Waiting),
	}
	r.upload("about to be used")
	arrived, release := r.hold("/w")
	sending, err := r.Start(t.Context(), runtime.Start{User: "u", Source: r.source(posting("retries: 0"))}, 0)
	r.must(err)
	<-arrived

	_, err = r.Erase(t.Context(), []string{"u", ""}, "tester")
	r.wantCode(err, "invalid_request")
	r.wantRuns(true, theirs...)

	// The write in flight is answered only once its run is stopping.
	go func() {
		defer release()
		for update, err := range r.Watch(t.Context(), sending.ID, 0) {
			if err != nil {
				t.Error(err)
			}
			for _, e := range update.Events {
				if e.Type == "run.stopping" {
					return
				}
			}
		}
	}()
	for _, want := range []runtime.Erased{{Runs: 5, Cancelled: 2, Memories: 3, Files: 1}, {}} {
		got, err := r.Erase(t.Context(), []string{"u"}, "tester")
		if r.must(err); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	r.wantRuns(false, append(theirs, sending)...)
	r.wantRuns(true, others...)
	r.wantFiles(false, "theirs")
	r.wantFiles(true, "shared", "nobody's", "about to be used")
	r.wantMemories(store.MemoryFilter{Graph: "g"}, 2)
	r.wantMemories(store.MemoryFilter{Graph: "g", User: "u2"}, 2)
	if sent := len(r.requests()); sent != 1 {
		t.Errorf("%d writes were sent, and only one had begun", sent)
	}
}
