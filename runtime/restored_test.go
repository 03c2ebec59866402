package runtime_test

import (
	"net/http"
	"strings"
	"testing"

	"tenon/runtime"
)

func TestAfterARestoreOnlyNewRunsWriteUnasked(t *testing.T) {
	r := newRig(t)
	r.handle("/w", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	failed := r.run(posting("retries: 0"), runtime.Failed)
	r.handle("/w", nil)
	// A receiver forgets its keys in time, so even an idempotent write is not sent again by itself.
	waiting := r.run(posting("approval: always, idempotent: true"), runtime.Waiting)
	unattended := r.run(posting("approval: always, on_doubt: fail"), runtime.Waiting)
	restore := func() {
		r.must(r.store.MarkRestored(t.Context()))
		r.restart()
	}
	asks := func(id string, sent int) *runtime.Run {
		t.Helper()
		run := r.rest(id, runtime.Waiting)
		if q := run.Pending[0]; q.Kind != runtime.PendingInDoubt || !strings.Contains(q.Reason, "restored from a backup") || len(r.requests()) != sent {
			t.Fatalf("after %d requests, it asks %+v", len(r.requests()), q)
		}
		return run
	}
	restore()

	r.must(r.decide(unattended, runtime.Approve, ""))
	d, err := r.Diagnose(t.Context(), r.rest(unattended.ID, runtime.Failed).ID)
	if r.must(err); !strings.Contains(d.Hypotheses[0], "after the backup") {
		t.Errorf("the diagnosis is %+v", d)
	}
	r.must(r.decide(waiting, runtime.Approve, ""))
	waiting = asks(waiting.ID, 1)
	retry, err := r.Retry(t.Context(), failed.ID, runtime.Retry{Evidence: []string{"It is allowed now."}}, patience)
	r.must(err)
	r.must(r.decide(asks(retry.ID, 1), runtime.MarkDelivered, ""))
	r.rest(retry.ID, runtime.Succeeded)
	r.run(posting("retries: 0"), runtime.Succeeded)

	// A second restore may have lost the answer to the first one's question.
	restore()
	r.must(r.decide(waiting, runtime.Resend, ""))
	r.must(r.decide(asks(waiting.ID, 2), runtime.Resend, ""))
	r.wantEffects(r.rest(waiting.ID, runtime.Succeeded), "w delivered")
	if sent := len(r.requests()); sent != 3 {
		t.Errorf("the receiver got %d requests, want 3", sent)
	}
}
