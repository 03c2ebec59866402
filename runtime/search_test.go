package runtime_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"tenon/runtime"
	"tenon/store"
)

func TestSearchCoversNamesInputOutputAndError(t *testing.T) {
	r := newRig(t)
	r.handle("/check", answering(404))
	start := func(document, input, user string) *runtime.Run {
		run, err := r.Start(t.Context(), runtime.Start{Source: r.source(document), Input: []byte(input), User: user}, patience)
		r.must(err)
		return run
	}
	answers := document("end: {type: output.response, settings: {value: 'Shipped on Monday'}}", "in end")
	ids := []string{
		start(answers, `{"text":"Où est <ÉCLAIR> 100%?","order":9007199254740993}`, "Rider-7").ID,
		start(charging, `{"n":"배송 조회"}`, "").ID,
		start(document("w: {type: wait, settings: {for: 1h}}", "in w"), `{}`, "").ID,
		start(posting("approval: always"), `{}`, "").ID,
	}
	search := func(f store.RunFilter, text string) (found []int, page runtime.RunPage) {
		page, err := r.Search(t.Context(), f, text)
		r.must(err)
		for _, run := range page.Runs {
			found = append(found, slices.Index(ids, run.ID))
		}
		return found, page
	}
	for text, want := range map[string][]int{
		"": {3, 2, 1, 0}, "<éclair>": {0}, "9007199254740993": {0}, "MONDAY rider-7": {0}, "monday 배송": nil, "배송": {1}, "answered 404": {1},
		"%": {0}, "_x": nil, "order": nil, ids[2]: {2}, ids[1][28:]: {1},
	} {
		if got, _ := search(store.RunFilter{Limit: 50}, text); !slices.Equal(got, want) {
			t.Errorf("%q found %v, want %v", text, got, want)
		}
	}
	if got, _ := search(store.RunFilter{Limit: 50, Within: []string{"other"}}, ids[2]); got != nil {
		t.Error("a whole id got past the filter")
	}
	_, page := search(store.RunFilter{Limit: 50}, "")
	if asks, sleeps, failed := page.Runs[0], page.Runs[1], page.Runs[2]; asks.Questions != 1 || asks.WakesAt != nil ||
		sleeps.Questions != 0 || sleeps.WakesAt == nil || !strings.Contains(failed.Failure, "404") || failed.Gist != "n: 배송 조회" {
		t.Errorf("got %+v", page.Runs)
	}

	// The match is now further back than one page looks.
	done := make(chan error)
	for range 1001 {
		go func() {
			done <- r.store.CreateRun(t.Context(), store.Run{ID: uuid.Must(uuid.NewV7()).String(), Graph: "g", Status: "succeeded"}, nil, nil)
		}()
	}
	for range 1001 {
		r.must(<-done)
	}
	got, page := search(store.RunFilter{Limit: 50}, "monday")
	if got != nil || page.NextCursor == "" || page.SearchedTo == nil {
		t.Fatalf("the first page is %+v", page)
	}
	if got, page = search(store.RunFilter{Limit: 50, Cursor: page.NextCursor}, "monday"); !slices.Equal(got, []int{0}) || page.NextCursor != "" {
		t.Errorf("the second page is %+v", page)
	}
	if got, _ := search(store.RunFilter{Limit: 50}, ids[0]); !slices.Equal(got, []int{0}) {
		t.Errorf("its whole id found %v", got)
	}
}

func TestQuestionsAreListedUntilTheyAreSettled(t *testing.T) {
	r := newRig(t)
	var questions runtime.Questions
	list := func(limit int) (asked []string) {
		for cursor, more := "", true; more; more = cursor != "" {
			page, err := questions.List(t.Context(), r.Engine, cursor, limit)
			r.must(err)
			for _, q := range page.Questions {
				asked = append(asked, fmt.Sprint(q.Kind, " ", q.Node))
			}
			cursor = page.NextCursor
		}
		slices.Sort(asked)
		return asked
	}
	want := func(asked ...string) {
		t.Helper()
		for _, limit := range []int{1, 50} {
			if got := list(limit); !slices.Equal(got, asked) {
				t.Errorf("in pages of %d: got %q, want %q", limit, got, asked)
			}
		}
	}
	stands := func(run *runtime.Run, want string) {
		t.Helper()
		q, err := r.Question(t.Context(), run.ID, run.Pending[0].ID)
		if r.must(err); strings.TrimSpace(q.Standing+" "+q.By) != want || q.Pending.Node != run.Pending[0].Node {
			t.Errorf("got %+v, want it %s", q, want)
		}
	}

	r.run(document("w: {type: wait, settings: {for: 1h}}", "in w"), runtime.Waiting)
	r.handle("/w", answering(500))
	doubt := r.run(posting("retries: 0"), runtime.Waiting)
	// This run asks while another branch of it still runs.
	r.hold("/slow")
	busy := r.until(r.begin(document(`
		ask: {type: approval, settings: {message: Go on?}}
		slow: {type: http, settings: {url: $R/slow}}`, "in ask", "in slow")), func(run *runtime.Run) bool { return len(run.Pending) > 0 })
	twice := r.run(document(`
		one: {type: approval, settings: {message: First?}}
		two: {type: approval, settings: {message: Second?}}`, "in one", "one.approved two"), runtime.Waiting)
	want("approval ask", "approval one", "in_doubt w")
	stands(twice, "open")

	r.must(r.decide(twice, runtime.Approve, ""))
	stands(twice, "decided tester")
	r.until(twice.ID, func(run *runtime.Run) bool { return run.Status == runtime.Waiting && run.Pending[0].Node == "two" })
	stands(twice, "decided tester")
	r.must(r.Cancel(t.Context(), busy.ID, "tester"))
	stands(busy, "withdrawn")
	want("approval two", "in_doubt w")

	_, err := r.Question(t.Context(), doubt.ID, "none")
	r.wantCode(err, "not_found")
}

func TestAPreviewSaysWhatARetryThenDoes(t *testing.T) {
	r := newRig(t)
	r.handle("/check", answering(404, 200))
	old := r.run(charging, runtime.Failed)
	before := r.record(old.ID)
	preview := func(request runtime.Retry, want string) runtime.RetryPreview {
		t.Helper()
		p, err := r.PreviewRetry(t.Context(), old.ID, request)
		r.must(err)
		if got := fmt.Sprint(p.Handoff.Strategy, p.Nodes[1:], p.Handoff.Changes, len(p.Handoff.Earlier), p.NeedsEvidence); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		return p
	}
	preview(runtime.Retry{}, "resume[{charge carried} {check anew} {ship anew}] [] 0 true")
	preview(runtime.Retry{Input: []byte(`{"n":2}`)}, "new_input[{charge anew} {check anew} {ship anew}] [the input is another] 1 false")
	request := runtime.Retry{Source: r.source(strings.Replace(charging, "/ship", "/post", 1))}
	p := preview(request, "new_version[{charge carried} {check anew} {ship anew}] [ship has other settings] 0 false")
	if r.record(old.ID) != before || len(r.requests()) != 2 {
		t.Error("a preview changed or sent something")
	}
	run := r.retry(old, request, runtime.Succeeded)
	for _, n := range p.Nodes {
		if run.Nodes[n.Node].Carried != (n.Fate == "carried") {
			t.Errorf("%s was to be %s, and is %+v", n.Node, n.Fate, run.Nodes[n.Node])
		}
	}
}

func TestAViewerWhoStallsHoldsNoRunUpAndThenGetsPages(t *testing.T) {
	r := newRig(t)
	arrived, release := r.hold("/gate")
	id := r.begin(document(`
		gate: {type: http, settings: {url: $R/gate}}
		each: {type: for_each, settings: {items: '{{ 1..400 }}', body: {nodes: {t: {type: transform, settings: {value: '{{ item }}'}}}}}}`,
		"in gate", "gate each"))
	<-arrived
	seq, pages, last := 0, 0, (*runtime.Run)(nil)
	for update, err := range r.Watch(t.Context(), id, 0) {
		if r.must(err); seq == 0 { // The whole run happens while the viewer is busy with its first update.
			release()
			r.rest(id, runtime.Succeeded)
		}
		for _, e := range update.Events {
			if seq++; e.Seq != seq {
				t.Fatalf("got the seq %d, want %d", e.Seq, seq)
			}
		}
		if last = update.Run; last == nil {
			pages++
		}
		if len(update.Events) > 500 {
			t.Errorf("one update has %d events", len(update.Events))
		}
	}
	events, err := r.Events(t.Context(), id, 0)
	if r.must(err); pages != 2 || seq != len(events) || last == nil || last.Nodes["each"].Status != runtime.Succeeded {
		t.Errorf("got %d of %d events, %d pages with no run, and at last %+v", seq, len(events), pages, last)
	}
}
