package runtime_test

import (
	"testing"
	"time"

	"tenon/runtime"
)

func TestATurnWaitsForTheOneBeforeIt(t *testing.T) {
	r := newRig(t)
	arrived, release := r.hold("/w")
	turn := runtime.Start{Source: r.source(posting("")), Conversation: "c"}
	first, err := r.Start(t.Context(), turn, 0)
	r.must(err)
	<-arrived
	second, err := r.Start(t.Context(), turn, 50*time.Millisecond)
	r.must(err)
	r.wantStatus(second, runtime.Queued)
	release()
	r.rest(first.ID, runtime.Succeeded)
	r.rest(second.ID, runtime.Succeeded)
}
