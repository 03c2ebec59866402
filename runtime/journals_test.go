package runtime_test

import (
	"encoding/json"
	"errors"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tenon/graph"
	"tenon/nodes/builtin"
	"tenon/nodes/model"
	"tenon/runtime"
	"tenon/store"
)

const journalsDir = "testdata/journals"

var keepJournals = flag.String("keep-journals", "", "adds a set of journals with this name to "+journalsDir)

// An interruption is a way to leave a run of the office unfinished.
type interruption struct {
	// at is the act that meets the status, or a crash if that is 0.
	at     string
	status int
	// next is the first act that is left to do, and asks what a person is asked from there on.
	next string
	asks []runtime.PendingKind
}

var interruptions = map[string]interruption{
	"approval":    {next: "send write 0", asks: []runtime.PendingKind{runtime.PendingApproval}},
	"in-doubt":    {at: "book write 0", status: http.StatusBadGateway, next: "expert model 1", asks: []runtime.PendingKind{runtime.PendingInDoubt, runtime.PendingApproval}},
	"mid-write":   {at: "send write 0", next: "check read 0", asks: []runtime.PendingKind{runtime.PendingInDoubt}},
	"mid-nested":  {at: "expert model 1", next: "expert model 1", asks: []runtime.PendingKind{runtime.PendingApproval}},
	"mid-rewrite": {at: "helper judge 1", next: "helper judge 1", asks: []runtime.PendingKind{runtime.PendingApproval}},
	"failed":      {at: "check read 0", status: http.StatusServiceUnavailable, next: "check read 0"},
}

// A keptRun is all that is stored of a run, as a file has it.
type keptRun struct {
	ID           string          `json:"id"`
	Graph        string          `json:"graph"`
	Status       string          `json:"status"`
	User         string          `json:"user"`
	Conversation string          `json:"conversation"`
	Stopped      bool            `json:"stopped"`
	WakeAt       *time.Time      `json:"wake_at"`
	Inbox        []keptMessage   `json:"inbox"`
	Events       []runtime.Event `json:"events"`
}

type keptMessage struct {
	Key  string          `json:"key"`
	Data json.RawMessage `json:"data"`
}

// officeRig is a rig that does not serve, and whose engine acts on an office.
func officeRig(t *testing.T, now time.Time) (*rig, *office) {
	r := newRig(t)
	r.stopServing()
	o := &office{World: runtime.Live(r.connections), now: now, requests: map[string]model.Request{}}
	r.Engine = runtime.New(runtime.Config{Store: r.store, Types: builtin.Registry(), World: o})
	return r, o
}

// agree advances a run, approves what it asks and vouches for its doubts, and returns what was asked.
func (r *rig) agree(id string, until func(*runtime.Run) bool) (run *runtime.Run, asked []runtime.PendingKind, err error) {
	choices := map[runtime.PendingKind]runtime.Choice{runtime.PendingApproval: runtime.Approve, runtime.PendingInDoubt: runtime.MarkDelivered}
	for {
		if run, err = r.Advance(r.t.Context(), id); err != nil || run.Status != runtime.Waiting || until != nil && until(run) {
			return run, asked, err
		}
		asked = append(asked, run.Pending[0].Kind)
		r.must(r.decide(run, choices[run.Pending[0].Kind], ""))
	}
}

func TestKeptJournalsResume(t *testing.T) {
	if *keepJournals != "" && !onPostgres {
		keepSet(t, filepath.Join(journalsDir, *keepJournals))
	}
	files, err := filepath.Glob(filepath.Join(journalsDir, "*", "*.json"))
	if err != nil || len(files) < len(interruptions) {
		t.Fatalf("found %q: %v", files, err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		t.Run(filepath.Base(filepath.Dir(file))+"/"+name, func(t *testing.T) { resumeKept(t, file, interruptions[name]) })
	}
}

func resumeKept(t *testing.T, file string, left interruption) {
	r, o := officeRig(t, time.Time{})
	kept := r.restore(file)
	o.now = kept.Events[len(kept.Events)-1].At.Add(time.Minute)
	id := kept.ID
	if kept.Status == string(runtime.Failed) {
		retry, err := r.Retry(t.Context(), id, runtime.Retry{}, 0)
		r.must(err)
		id = retry.ID
	}
	run, asked, err := r.agree(id, nil)
	r.must(err)

	if want := officeActs[slices.Index(officeActs, left.next):]; !slices.Equal(o.acts, want) || !slices.Equal(asked, left.asks) {
		t.Errorf("it did %q and asked %q, want %q and %q", o.acts, asked, want, left.asks)
	}
	r.wantEffects(r.wantStatus(run, runtime.Succeeded), "charge delivered", "book delivered", "send delivered", "reply superseded")
	if want := `{"charged":9007199254740993,"text":"You have seat 4A."}`; string(run.Output) != want {
		t.Errorf("the output is %s, want %s", run.Output, want)
	}
	// This store has no memory of the turn before, so only the journal can give it.
	if req, made := o.requests["helper model 2"]; made && (!strings.Contains(req.System, officeNote) || req.Messages[0].Text != officeQuestion) {
		t.Errorf("the agent forgot what it had recalled: %s", graph.JSON(req))
	}
	if again, err := r.store.Recall(t.Context(), store.Memory{Graph: kept.Graph, Kind: "note", Scope: "user", User: kept.User}, 1); err != nil || len(again) > 0 {
		t.Errorf("its note was stored again: %v", err)
	}
}

// restore stores a kept run as it stood.
func (r *rig) restore(file string) (kept keptRun) {
	ctx := r.t.Context()
	data, err := os.ReadFile(file)
	r.must(errors.Join(err, json.Unmarshal(data, &kept)))
	source, err := os.ReadFile(filepath.Join(filepath.Dir(file), "graph.yaml"))
	r.must(err)
	var events []store.Event
	for _, e := range kept.Events {
		events = append(events, store.Event{Seq: e.Seq, Type: e.Type, Node: e.Node, Step: e.Step, At: e.At, Data: e.Data})
	}
	r.must(r.store.CreateRun(ctx, store.Run{
		ID: kept.ID, Graph: kept.Graph, Document: store.Digest(source), Status: string(runtime.Queued), User: kept.User, Conversation: kept.Conversation,
	}, source, events))
	for _, m := range kept.Inbox {
		r.must(r.store.Post(ctx, kept.ID, m.Key, m.Data, false))
	}
	row, err := r.store.Claim(ctx, kept.ID, nil, time.Hour)
	r.must(err)
	r.must(r.store.Append(ctx, store.Commit{
		RunID: row.ID, Epoch: row.Epoch, Status: kept.Status, Stop: kept.Stopped, InboxRead: row.InboxLen, WakeAt: kept.WakeAt, At: events[len(events)-1].At,
	}))
	return kept
}

// keepSet never replaces a set.
func keepSet(t *testing.T, dir string) {
	source, err := os.ReadFile(filepath.Join(journalsDir, "graph.yaml"))
	if err == nil {
		err = os.Mkdir(dir, 0o755)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "graph.yaml"), source, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	for name, how := range interruptions {
		r, o := officeRig(t, time.Now())
		r.must(os.WriteFile(filepath.Join(dir, name+".json"), r.keep(r.interrupt(o, source, how)), 0o644))
	}
	keepNested(t, dir)
}

// interrupt plays one whole turn of a conversation, for the next to recall, and leaves that one unfinished.
func (r *rig) interrupt(o *office, source []byte, how interruption) (id string) {
	create := func(question string) string {
		input := `{"n": 9007199254740993, "question": "` + question + `"}`
		id, err := r.Create(r.t.Context(), runtime.Start{Source: source, Input: []byte(input), User: "u", Conversation: "c"})
		r.must(err)
		return id
	}
	first, _, err := r.agree(create(officeQuestion), nil)
	r.must(err)
	r.wantStatus(first, runtime.Succeeded)

	met := how.at == ""
	o.meet = func(act string) int {
		if act != how.at {
			return 0
		}
		if met = true; how.status == 0 {
			r.must(r.store.TakeBack(r.t.Context()))
		}
		return how.status
	}
	id = create("A seat, please.")
	if _, _, err := r.agree(id, func(*runtime.Run) bool { return met }); !errors.Is(err, store.ErrFenced) {
		r.must(err)
	}
	return id
}

// keep writes one event to a line, with its data byte for byte.
func (r *rig) keep(id string) []byte {
	row, _, inbox, err := r.store.Journal(r.t.Context(), id, 0)
	r.must(err)
	kept := keptRun{ID: id, Graph: row.Graph, Status: row.Status, User: row.User, Conversation: row.Conversation, Stopped: row.Stopped, WakeAt: row.WakeAt}
	for _, m := range inbox {
		kept.Inbox = append(kept.Inbox, keptMessage{m.Key, m.Data})
	}
	kept.Events, err = r.Events(r.t.Context(), id, 0)
	r.must(err)
	return []byte(strings.ReplaceAll(string(graph.JSON(kept)), `{"seq":`, "\n"+`{"seq":`) + "\n")
}
