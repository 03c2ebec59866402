package runtime

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"tenon/graph"
)

// The types of event that a run's end user gets.
const (
	PublicDelta     = eventTextDelta
	PublicWithdrawn = eventTextWithdrawn
	PublicProgress  = "progress"
	PublicPending   = "pending"
	PublicDone      = "done"
)

// PublicEvent is what a run's end user may know of it.
type PublicEvent struct {
	// ID says what its reader has once it is applied. ResumePublic reads it.
	ID   string
	Type string
	Data PublicData
}

// PublicData has every field that an end user is ever sent.
type PublicData struct {
	Run string `json:"run,omitempty"`
	// Kind is the type of the journal's event that progress tells of.
	Kind    string           `json:"kind,omitempty"`
	Node    string           `json:"node,omitempty"`
	Text    string           `json:"text,omitempty"`
	Pending []PublicQuestion `json:"pending,omitzero"`
	WakesAt *time.Time       `json:"wakes_at,omitempty"`
	Status  Status           `json:"status,omitempty"`
	Output  json.RawMessage  `json:"output,omitempty"`
	Error   *PublicError     `json:"error,omitempty"`
}

// PublicQuestion is enough of a Pending to answer it.
type PublicQuestion struct {
	ID        string      `json:"id"`
	Kind      PendingKind `json:"kind"`
	Node      string      `json:"node"`
	ExpiresAt *time.Time  `json:"expires_at,omitempty"`
}

// PublicError has no message, which could quote a prompt, a result or an address.
type PublicError struct {
	Code string `json:"code"`
}

// Public turns a run's updates, from the journal's start, into its end user's events. It does no I/O.
//
// It works out what text each node should show, and sends the difference from what the reader has.
// So a reader that missed pieces, or comes back elsewhere, needs no case of its own.
type Public struct {
	run    string
	reader bookmark
	voices voices
	// seq is that of the last event read, and asked is the last pending that was sent.
	seq   int
	asked string
	out   []PublicEvent
}

// NewPublic follows a run for a reader who has had nothing.
func NewPublic(run string) *Public {
	return &Public{run: run, reader: bookmark{has: map[string]excerpt{}}, voices: newVoices()}
}

// ResumePublic follows a run for a reader whose last event had this id. "" stands for none.
func ResumePublic(run, lastID string) (p *Public, err error) {
	if p = NewPublic(run); lastID != "" {
		p.reader, err = parseBookmark(lastID)
	}
	return p, err
}

// After returns the seq up to which the reader has been told.
func (p *Public) After() int { return p.reader.seq }

// Apply returns the events that bring the reader up to date.
func (p *Public) Apply(update Update) []PublicEvent {
	p.out = nil
	for _, e := range update.Events {
		p.voices.apply(e)
		p.seq = max(p.seq, e.Seq)
	}
	for _, node := range slices.Sorted(maps.Keys(p.reader.has)) {
		if p.voices.contradict(node, p.reader.has[node]) {
			delete(p.reader.has, node)
			p.send(PublicWithdrawn, PublicData{Node: node})
		}
	}
	for _, e := range update.Events {
		if e.Seq > p.reader.seq {
			p.tell(e)
		}
	}
	for _, node := range slices.Sorted(maps.Keys(p.voices.open)) {
		if step, text := p.voices.open[node].saying(); len(text) > p.reader.has[node].length {
			rest := text[p.reader.has[node].length:]
			p.reader.has[node] = excerpt{step: checksum([]byte(step)), length: len(text), sum: checksum(text)}
			p.send(PublicDelta, PublicData{Node: node, Text: string(rest)})
		}
	}
	if update.Run != nil {
		p.stand(update.Run)
	}
	return p.out
}

func (p *Public) send(eventType string, data PublicData) {
	p.out = append(p.out, PublicEvent{ID: p.reader.String(), Type: eventType, Data: data})
}

// tell sends what one event of the journal means to the reader, if anything.
func (p *Public) tell(e Event) {
	switch e.Type {
	case eventNodeFinished:
		answer, had := p.voices.answers[e.Node], p.reader.has[e.Node].length
		p.reader.seq = e.Seq
		if delete(p.reader.has, e.Node); len(answer) > had {
			p.send(PublicDelta, PublicData{Node: e.Node, Text: string(answer[had:])})
		}
	case eventRunStarted, eventNodeStarted, eventToolStarted, eventToolFinished, publicRewriting, eventDecided:
		// What goes on within a body or a called graph has no bound.
		if p.reader.seq = e.Seq; e.Type == eventDecided || !strings.Contains(e.Node, "/") {
			p.send(PublicProgress, PublicData{Run: p.run, Kind: e.Type, Node: e.Node})
		}
	}
}

// stand says that the run has ended, or what it waits for if that has changed.
func (p *Public) stand(run *Run) {
	if run.Status.Ended() {
		done := PublicData{Run: p.run, Status: run.Status, Output: run.Output}
		if run.Error != nil {
			done.Error = &PublicError{Code: run.Error.Code}
		}
		p.reader.seq = p.seq
		p.send(PublicDone, done)
		return
	}
	waits := PublicData{Run: p.run, Pending: []PublicQuestion{}}
	for _, q := range run.Pending {
		waits.Pending = append(waits.Pending, PublicQuestion{ID: q.ID, Kind: q.Kind, Node: q.Node, ExpiresAt: q.ExpiresAt})
	}
	if run.Status == Waiting {
		waits.WakesAt = run.WakesAt
	}
	if asked := string(graph.JSON(waits)); asked != p.asked && (len(waits.Pending) > 0 || waits.WakesAt != nil) {
		p.asked = asked
		p.send(PublicPending, waits)
	}
}
