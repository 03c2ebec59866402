package runtime

import (
	"context"
	"slices"
	"sync"
	"time"

	"tenon/nodes"
	"tenon/store"
)

// QuestionHeading is what a list shows of an open question.
type QuestionHeading struct {
	Run       RunSummary  `json:"run"`
	ID        string      `json:"id"`
	Kind      PendingKind `json:"kind" enum:"approval,in_doubt"`
	Node      string      `json:"node"`
	Gist      string      `json:"gist" doc:"The start of a form's message, or of the values in the request."`
	AskedAt   time.Time   `json:"asked_at"`
	ExpiresAt *time.Time  `json:"expires_at,omitempty"`
}

// QuestionPage is a page of the open questions of all runs.
type QuestionPage struct {
	Questions  []QuestionHeading `json:"questions" doc:"The newest run's first. A page has all of a run's questions, so it may be longer than limit."`
	NextCursor string            `json:"next_cursor,omitempty" doc:"Absent on the last page."`
}

// Question is one question of a run, and what has become of it.
type Question struct {
	Run      RunSummary `json:"run"`
	Pending  Pending    `json:"pending"`
	AskedAt  time.Time  `json:"asked_at"`
	Standing string     `json:"standing" enum:"open,decided,expired,withdrawn" doc:"A question is withdrawn when its run, or its part of the run, ends before anyone decides."`
	Decision *Decision  `json:"decision,omitempty"`
	By       string     `json:"by,omitempty" doc:"Who decided."`
}

// maxRemembered is how many runs' questions a Questions keeps.
const maxRemembered = 2000

// Questions lists what all runs ask of people. Every open page of the canvas polls it,
// so it keeps the questions of waiting runs, which cannot change unless their rows do.
type Questions struct {
	mu    sync.Mutex
	known map[waitingRun][]QuestionHeading
}

type waitingRun struct {
	id              string
	epoch, inboxLen int
}

// List returns a page of open questions, from past a cursor.
func (qs *Questions) List(ctx context.Context, e *Engine, cursor string, limit int) (QuestionPage, error) {
	rows, err := e.store.AskingRuns(ctx, cursor, limit+1)
	page := QuestionPage{Questions: []QuestionHeading{}}
	for i, row := range rows {
		if i == limit || len(page.Questions) >= limit {
			page.NextCursor = rows[i-1].ID
			break
		}
		open, err := qs.of(ctx, e, row)
		if err != nil && !refused(err) { // A refusal says that the run has just been deleted.
			return page, err
		}
		page.Questions = append(page.Questions, open...)
	}
	return page, err
}

func (qs *Questions) of(ctx context.Context, e *Engine, row store.Run) ([]QuestionHeading, error) {
	qs.mu.Lock()
	open, known := qs.known[waitingRun{row.ID, row.Epoch, row.InboxLen}]
	qs.mu.Unlock()
	if known && Status(row.Status) == Waiting {
		return open, nil
	}
	f, err := e.replay(ctx, row.ID, false)
	if err != nil {
		return nil, err
	}
	open = nil
	for _, q := range f.state.open {
		if f.asks(q.ID) {
			open = append(open, QuestionHeading{
				Run: summarize(f.row), ID: q.ID, Kind: q.Kind, Node: q.Node, Gist: q.gist(), AskedAt: q.at, ExpiresAt: q.ExpiresAt,
			})
		}
	}
	if Status(f.row.Status) == Waiting {
		qs.mu.Lock()
		defer qs.mu.Unlock()
		if qs.known == nil || len(qs.known) >= maxRemembered {
			qs.known = map[waitingRun][]QuestionHeading{}
		}
		qs.known[waitingRun{row.ID, f.row.Epoch, f.row.InboxLen}] = open
	}
	return open, nil
}

// asks reports whether a question can still be answered.
func (f folded) asks(id string) bool {
	return !f.row.Stopped && f.state.question(id) != nil && f.answerTo(id) < 0
}

// answerTo returns the index of a question's answer in the inbox, or -1.
func (f folded) answerTo(id string) int {
	return slices.IndexFunc(f.inbox, func(m store.Message) bool { return m.Key == id })
}

// gist is what tells a question from the others of its node: a tool's arguments, or else what the request says and then where it goes.
func (p Pending) gist() string {
	if p.Form {
		return gist(p.Reason, 0)
	}
	data := p.Args
	if len(data) <= len("{}") {
		data = p.Preview
	}
	var content, address []scalar
	for v := range scalars(data[:min(len(data), 4<<10)]) {
		switch v.field {
		case "method", "headers":
		case "url":
			address = append(address, v)
		default:
			content = append(content, v)
		}
	}
	return gistOf(append(content, address...))
}

// Question returns a question that a run has asked, open or not.
func (e *Engine) Question(ctx context.Context, runID, id string) (Question, error) {
	var q Question
	var step string
	var given *answer
	f := folded{state: fold(nil)}
	for read, more := 0, true; more; {
		s, err := e.current(ctx, runID, read, replayPage)
		if err != nil {
			return q, err
		}
		f.row, f.inbox, read, more = s.row, s.inbox, read+len(s.events), len(s.events) == replayPage
		e.foldOnto(f.state, runID, s.events)
		for _, event := range s.events {
			if event.Type == eventAsked && dataOf[question](event).ID == id {
				q.Pending, q.AskedAt, step = dataOf[question](event).Pending, event.At, event.Step
			} else if event.Type == eventDecided && event.Step == step {
				given = new(dataOf[answer](event))
			}
		}
	}
	if step == "" {
		return q, nodes.Errorf("not_found", "the run has asked no question with the id %.80q", id)
	}
	if i := f.answerTo(id); given == nil && i >= 0 {
		given = new(answerIn(f.inbox[i]))
	}
	switch q.Run = summarize(f.row); {
	case f.asks(id):
		q.Standing = "open"
	case given == nil:
		q.Standing = "withdrawn"
	case given.Expired:
		q.Standing = "expired"
	default:
		q.Standing, q.Decision, q.By = "decided", &given.Decision, given.By
	}
	return q, nil
}
