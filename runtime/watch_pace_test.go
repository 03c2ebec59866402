package runtime_test

import (
	"strings"
	"testing"
	"time"

	"tenon/graph"
	"tenon/runtime"
)

// A slow machine only loosens the bound.
func TestALargeRunIsSentToAViewerLessOften(t *testing.T) {
	r := newRig(t)
	_, watching := r.hold("/gate")
	source := document("gate: {type: http, settings: {url: $R/gate}}\n"+
		"l: {type: loop, settings: {until: index == 49, max_iterations: 50, body: {nodes: {w: {type: wait, settings: {for: 3ms}}}}}}", "in gate", "gate l")
	run, err := r.Start(t.Context(), runtime.Start{Source: r.source(source), Input: graph.JSON(strings.Repeat("x", 1<<19))}, 0)
	r.must(err)
	updates, began := 0, time.Now() // Each has 1 MiB: the input, and the result of the input node.
	for update, err := range r.Watch(t.Context(), run.ID, 0) {
		r.must(err)
		watching()
		run, updates = update.Run, updates+1
	}
	r.wantStatus(run, runtime.Succeeded)
	if most := 20 + int(4*time.Since(began).Seconds()); updates > most {
		t.Errorf("it was sent %d times, want at most %d", updates, most)
	}
}
