package runtime

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

const maxName = 255

// Start is a request for a run.
type Start struct {
	// Graph defaults to the document's name.
	Graph string
	// Version is 0 unless Source is a published version.
	Version int
	Source  []byte
	// Input is {} if it is empty.
	Input              json.RawMessage
	User, Conversation string
	// IdempotencyKey makes a repeat return the first run.
	IdempotencyKey string
	// Asked is the version as the caller named it, such as "3" or "draft", and "" for
	// the latest. A repeat must name the same, whatever the latest has become.
	Asked string
	// Script is given to Config.Scripted, whose world the run then acts on.
	Script []byte
	// State is what a scripted run's state begins with.
	State []store.Memory
	// Graphs has the graphs that it calls. Left nil, they are the published ones.
	Graphs graph.Library
	// Trigger is what expressions read as trigger.
	Trigger json.RawMessage
	// Merge makes a repeat of IdempotencyKey return the first run, even if the rest of it differs.
	Merge bool
	// History, from a caller that keeps the conversation itself, stands in for the turns that agents would recall.
	History []nodes.Turn
	// Secrets holds, by connection, a token that the run sends in place of that connection's own.
	// It is stored encrypted, outside the journal, until the run ends.
	Secrets map[string]string
	// Trial makes it a run with pins, of one node, or with its writes previewed.
	Trial *TrialRequest

	// owed names the connections that earlier runs of a retry's chain had secrets for.
	owed []string
}

// A birth is a run that has passed its checks and is not stored yet.
type birth struct {
	snapshot
	plan   *graph.Plan
	world  nodes.World
	source []byte
	// called and state are stored before the run.
	called map[string][]byte
	state  []store.Memory
}

// Start makes a run, which is durable when it returns. With a wait, it returns once
// the run has ended or is waiting, or the time is up. The end of ctx only cuts the wait short.
func (e *Engine) Start(ctx context.Context, s Start, wait time.Duration) (*Run, error) {
	b, earlier, err := e.conceive(context.WithoutCancel(ctx), s)
	if err != nil {
		return nil, err
	}
	if earlier != "" {
		return e.Get(ctx, earlier, wait)
	}
	if wait > 0 {
		if serving, ok := e.slots.take(newcomer); ok {
			if run, err := e.startHere(ctx, serving, *b, wait); !errors.Is(err, store.ErrMustQueue) {
				return run, err
			}
		}
	}
	id, err := e.save(ctx, b)
	if err != nil {
		return nil, err
	}
	if wait == 0 && id == b.row.ID {
		return fold(b.events).view(b.row, nil), nil
	}
	return e.accepted(ctx, b, id, wait)
}

// accepted is Get for a run that was just stored. An outage now must not look like a refusal, so it then returns the run as it began.
func (e *Engine) accepted(ctx context.Context, b *birth, id string, wait time.Duration) (*Run, error) {
	run, err := e.Get(ctx, id, wait)
	if errors.Is(err, store.ErrUnavailable) && id == b.row.ID {
		return fold(b.events).view(b.row, nil), nil
	}
	return run, err
}

// startHere begins a run with no job, in a slot that the caller has taken.
func (e *Engine) startHere(ctx, serving context.Context, b birth, wait time.Duration) (*Run, error) {
	b.row.Status, b.row.Epoch, b.row.Lease = string(Running), 1, e.lease
	x := e.hold(e.newExecution(serving, b.row, fold(b.events), b.world))
	id, err := e.save(ctx, &b)
	if err != nil || id != b.row.ID {
		e.release(x)
		e.slots.free()
		if err != nil {
			return nil, err
		}
		return e.Get(ctx, id, wait)
	}
	done := e.spawn(x, b.plan)
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case err := <-done:
		if err == nil {
			return x.journal.state.view(x.row, nil), nil
		}
	case <-timer.C:
	case <-ctx.Done():
	}
	return e.accepted(ctx, &b, id, 0)
}

// Create makes a queued run, for a caller that will Advance it and does not Serve.
func (e *Engine) Create(ctx context.Context, s Start) (id string, err error) {
	b, earlier, err := e.conceive(ctx, s)
	if err != nil || earlier != "" {
		return earlier, err
	}
	return e.save(ctx, b)
}

// conceive checks a request. If it repeats an earlier one, it returns that run's id instead.
func (e *Engine) conceive(ctx context.Context, s Start) (b *birth, earlier string, err error) {
	if err := cmp.Or(checkName("user", s.User), checkName("conversation", s.Conversation), checkName("idempotency key", s.IdempotencyKey)); err != nil {
		return nil, "", err
	}
	if len(s.Input) == 0 {
		s.Input = json.RawMessage("{}")
	}
	input, err := graph.ParseJSON(s.Input)
	if err != nil {
		return nil, "", nodes.Errorf("invalid_input", "the input is not valid JSON: %v", err)
	}
	s.Input = graph.JSON(input)
	b = &birth{snapshot: snapshot{row: store.Run{
		ID: uuid.Must(uuid.NewV7()).String(), Graph: s.Graph, Version: s.Version, Document: store.Digest(s.Source),
		Status: string(Queued), User: s.User, Conversation: s.Conversation, Script: s.Script,
	}}}
	if s.IdempotencyKey != "" {
		if s.Trial != nil {
			return nil, "", invalidTrial("", "a trial takes no Idempotency-Key, which a real run may need later")
		}
		// A repeat may bring newer tokens, so only their names count.
		request := append([]string{string(s.Input), s.User, s.Conversation, s.Asked}, secretNames(s.Secrets)...)
		b.row.IdempotencyKey, b.row.RequestDigest = &s.IdempotencyKey, digest(request...)
		if s.Merge {
			b.row.RequestDigest = ""
		}
		if earlier, err = e.repeated(ctx, b.row); !errors.Is(err, store.ErrNotFound) {
			return nil, earlier, err
		}
	}

	graphs := s.Graphs
	if graphs == nil {
		graphs = e.Published(ctx)
	}
	if b.plan, err = e.plan(b.row.Document, func() ([]byte, error) { return s.Source, nil }, graphs); err != nil {
		return nil, "", err
	}
	if b.state = s.State; s.Graphs != nil {
		b.called = b.plan.Called
	}
	if err := b.plan.Entry.Shape.Input.Check(input); err != nil {
		return nil, "", &nodes.Error{Code: "invalid_input", Node: b.plan.Entry.ID, Message: "the input does not fit the graph's schema: " + err.Error()}
	}
	trial, err := b.beginTrial(s)
	if err != nil {
		return nil, "", err
	}
	if err := e.sealSecrets(ctx, b, s); err != nil {
		return nil, "", err
	}
	if b.world, err = e.worldOf(s.Script, &given{row: b.row}); err != nil {
		return nil, "", err
	}
	revisions, err := checkConnections(ctx, b.world, trial.needs(b.plan))
	if err != nil {
		return nil, "", err
	}
	if s.Version == 0 { // Publishing stored a version's source.
		b.source = s.Source
	}
	if s.Graph == "" {
		b.row.Graph = b.plan.Name
	}
	b.events = []Event{newEvent(eventRunStarted, "", "", b.world.Now(), runStarted{
		Input: s.Input, Trigger: s.Trigger, History: s.History, Digest: b.plan.Digest, Connections: revisions, Graphs: calledDocuments(b.plan), Trial: trial,
		Trace: traceOf(ctx),
	})}
	b.row.CreatedAt = b.events[0].At
	return b, "", nil
}

// checkName refuses what Postgres could not keep in an index, on every database alike.
func checkName(what, name string) error {
	if !utf8.ValidString(name) || strings.ContainsRune(name, 0) || utf8.RuneCountInString(name) > maxName {
		return nodes.Errorf("invalid_request", "the %s must be UTF-8 text of at most %d characters, with no NUL", what, maxName)
	}
	return nil
}

// checkConnections returns a digest of the revisions of the connections that a plan uses.
func checkConnections(ctx context.Context, world nodes.World, plan *graph.Plan) (revisions string, err error) {
	var each []string
	for _, use := range plan.Connections {
		conn, err := world.Connection(ctx, use.Connection, nodes.Purpose(use.Purpose))
		if refusal, ok := errors.AsType[*nodes.Error](err); ok {
			return "", &nodes.Error{Code: refusal.Code, Message: refusal.Message, Node: use.Node,
				Details: graph.JSON(map[string]string{"connection": use.Connection, "purpose": use.Purpose})}
		}
		if err != nil {
			return "", err
		}
		each = append(each, use.Connection+" "+conn.Revision)
	}
	if each == nil {
		return "", nil
	}
	slices.Sort(each)
	return digest(each...), nil
}
