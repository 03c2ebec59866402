package runtime

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// Retry is a request for a new run that takes over from one that failed or was cancelled.
type Retry struct {
	// Source is nil for the old run's own document. Version is 0 unless it is a published one.
	Source  []byte
	Version int
	// Graphs has the graphs that it calls. Left nil, they are the published ones. One that it lacks is as the old run had it.
	Graphs graph.Library
	// Input is nil, or null, for the old run's.
	Input json.RawMessage
	// Evidence is what has been learned since, in any words.
	Evidence []string
	// StartOver carries nothing over.
	StartOver bool
	// Secrets is as in Start. The old run's are erased, so each that is still used must be given again.
	Secrets map[string]string
}

// Handoff is what a retry knows of the runs before it.
type Handoff struct {
	Run         string          `json:"run" doc:"The run that this one retries."`
	Digest      string          `json:"digest" doc:"Of that run's journal."`
	Diagnosis   Diagnosis       `json:"diagnosis"`
	Strategy    string          `json:"strategy" enum:"resume,new_version,new_input,start_over"`
	Changes     []string        `json:"changes"`
	Evidence    []string        `json:"evidence"`
	Limitations []string        `json:"limitations" doc:"Where this run asks less than an earlier one of its chain did."`
	Earlier     []EarlierEffect `json:"earlier" doc:"Writes of the chain that are in doubt, or were delivered and not carried over. While there are any, every write waits for a person."`
}

// EarlierEffect is a write of an earlier run of the chain.
type EarlierEffect struct {
	Effect
	Run    string `json:"run"`
	Step   string `json:"step"`
	Digest string `json:"digest" doc:"Of its request."`
}

// chain is what the retry gate remembers. Each retry's journal starts with it, so none need read further back than one run.
type chain struct {
	// Seen names evidence by its content, and Failed holds the targets whose failure was not transient.
	Seen   []string `json:"seen,omitempty"`
	Failed []string `json:"failed,omitempty"`
	// Documents are those that the earlier runs ran.
	Documents []string `json:"documents,omitempty"`
}

// Retry makes the one retry of a run, and leaves that run as it was. Asking again in the same way returns the same retry.
// With a wait, it returns once the new run has ended or is waiting, or the time is up.
func (e *Engine) Retry(ctx context.Context, id string, r Retry, wait time.Duration) (*Run, error) {
	retryID, err := e.makeRetry(context.WithoutCancel(ctx), id, r)
	if err != nil {
		return nil, err
	}
	return e.Get(ctx, retryID, wait)
}

// successor is a retry that is not stored yet, with the run that it follows.
type successor struct {
	*birth
	asked Retry
	old   snapshot
	st    *state
}

// succeed fills a request in from the run that it retries.
func (e *Engine) succeed(ctx context.Context, id string, r Retry) (*successor, error) {
	old, err := e.loadFailed(ctx, id)
	if err != nil {
		return nil, err
	}
	if old.row.Trial != nil { // A retry would carry over what never happened.
		return nil, invalidTrial("", "a trial is not retried, since not all of it was real: try the draft again")
	}
	st := fold(old.events)
	if r.Input == nil || string(r.Input) == "null" {
		r.Input = st.started.Input
	}
	if r.Source == nil {
		if r.Source, err = e.store.Document(ctx, old.row.Document); err != nil {
			return nil, err
		}
		r.Version = old.row.Version
	}
	if r.Graphs == nil {
		r.Graphs = e.Published(ctx)
	}
	r.Graphs = either(r.Graphs, e.begunWith(ctx, st.started))
	return &successor{asked: r, old: old, st: st}, nil
}

// conceiveRetry checks the request, and gives the successor its birth.
func (e *Engine) conceiveRetry(ctx context.Context, b *successor) (err error) {
	r, old, started := b.asked, b.old.row, b.st.started
	b.birth, _, err = e.conceive(ctx, Start{
		Graphs: r.Graphs, Trigger: started.Trigger, History: started.History,
		Graph: old.Graph, Version: r.Version, Source: r.Source, Input: r.Input, User: old.User, Conversation: old.Conversation, Script: old.Script,
		Secrets: r.Secrets, owed: strings.Fields(old.SecretNames),
	})
	if err != nil {
		return err
	}
	input := dataOf[runStarted](b.events[0]).Input
	b.row.RetryOf, b.row.RequestDigest = &old.ID, digest(b.row.Document, string(input), fmt.Sprintf("%q %t", r.Evidence, r.StartOver))
	return nil
}

func (e *Engine) makeRetry(ctx context.Context, id string, r Retry) (retryID string, err error) {
	b, err := e.succeed(ctx, id, r)
	if err == nil {
		err = e.conceiveRetry(ctx, b)
	}
	if err != nil {
		return "", err
	}
	retry, err := e.store.RetryOf(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		err = e.saveRetry(ctx, b)
		if retry = b.row; errors.Is(err, store.ErrConflict) {
			retry, err = e.store.RetryOf(ctx, id)
		}
	}
	if err != nil {
		return "", err
	}
	if retry.RequestDigest != b.row.RequestDigest {
		return "", nodes.Errorf("already_retried", "a run has one retry, and this one's is %s; if that failed too, retry it", retry.ID)
	}
	return retry.ID, nil
}

func (e *Engine) saveRetry(ctx context.Context, b *successor) error {
	h, stale, err := e.inherit(ctx, b)
	if err != nil {
		return err
	}
	if stale {
		refusal := nodes.Errorf("stale_evidence", "this graph has failed on this input, with these connections, in a way that does not pass by itself. "+
			"Change one of them, or give evidence that is new. The run's diagnosis suggests: %s", h.Diagnosis.NextCheck)
		refusal.Details = graph.JSON(h.Diagnosis)
		return refusal
	}
	_, err = e.save(ctx, b.birth)
	return err
}

// inherit gives a new run its handoff and the events that it carries over. stale says that the gate refuses it.
func (e *Engine) inherit(ctx context.Context, b *successor) (h *Handoff, stale bool, err error) {
	started, old, st, r := dataOf[runStarted](b.events[0]), b.old, b.st, b.asked
	h = &Handoff{
		Run: old.row.ID, Digest: store.Digest(graph.JSON(old.events)), Diagnosis: diagnose(old, st),
		Changes: []string{}, Evidence: append([]string{}, r.Evidence...), Limitations: []string{},
	}
	started.Handoff, started.Chain = h, st.started.Chain
	if !h.Diagnosis.Transient {
		started.Chain.Failed = append(started.Chain.Failed, st.started.target())
	}
	stale = !started.Chain.witness(r.Evidence) && slices.Contains(started.Chain.Failed, started.target())

	started.Chain.Documents = append(slices.DeleteFunc(started.Chain.Documents, func(d string) bool { return d == old.row.Document }), old.row.Document)
	var before *graph.Plan // The old run's comes last. It is nil if that no longer compiles.
	for _, document := range started.Chain.Documents {
		var err error
		before, err = e.storedPlan(ctx, document, either(e.begunWith(ctx, st.started), r.Graphs))
		if err != nil && !refused(err) {
			return nil, false, err
		}
		if before != nil {
			h.Limitations = append(h.Limitations, b.plan.Lowered(before)...)
		}
	}
	if b.row.Script != nil {
		h.Limitations = append(h.Limitations, "models and receivers are scripted")
	}
	slices.Sort(h.Limitations)
	h.Limitations = slices.Compact(h.Limitations)

	var carried []Event
	sameInput := bytes.Equal(started.Input, st.started.Input)
	if before != nil {
		if h.Changes = append(h.Changes, b.plan.Changes(before)...); sameInput && !r.StartOver {
			carried = carry(old.events, st, before, b.plan)
		}
	}
	carried = append(carried, keptClaims(old.events, st, carried)...)
	h.Earlier, started.Carried = leftBehind(old.row.ID, st, fold(carried)), len(carried)
	if started.Connections != st.started.Connections && started.Digest == st.started.Digest {
		h.Changes = append(h.Changes, "a connection has changed")
	}
	switch {
	case !sameInput:
		h.Strategy, h.Changes = "new_input", append(h.Changes, "the input is another")
	case r.StartOver:
		h.Strategy = "start_over"
	case started.Digest != st.started.Digest:
		h.Strategy = "new_version"
	default:
		h.Strategy = "resume"
	}
	b.events = append([]Event{newEvent(eventRunStarted, "", "", b.row.CreatedAt, started)}, carried...)
	return h, stale, nil
}

// target names what a run attempts.
func (s runStarted) target() string { return digest(s.Digest, string(s.Input), s.Connections) }

// witness burns the evidence, and reports whether any of it was new. Case and spacing make no text new.
func (c *chain) witness(evidence []string) (fresh bool) {
	for _, text := range evidence {
		words := strings.Fields(strings.ToLower(text))
		if name := digest(words...); len(words) > 0 && !slices.Contains(c.Seen, name) {
			c.Seen, fresh = append(c.Seen, name), true
		}
	}
	return fresh
}
