package runtime

import (
	"encoding/json"
	"time"

	"tenon/nodes"
	"tenon/nodes/model"
	"tenon/store"
)

// Status is the state of a run or of a node.
type Status string

// A run's statuses. The last three never change.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Waiting   Status = "waiting"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Statuses that only a node has.
const (
	Skipped    Status = "skipped"
	Superseded Status = "superseded"
)

// Ended reports whether a run with this status is over.
func (s Status) Ended() bool { return s == Succeeded || s == Failed || s == Cancelled }

// RunSummary is what a list shows of a run.
type RunSummary struct {
	ID           string     `json:"id"`
	Graph        string     `json:"graph"`
	Version      int        `json:"version" doc:"0 for a draft or a file."`
	Status       Status     `json:"status" enum:"queued,running,waiting,succeeded,failed,cancelled"`
	Scripted     bool       `json:"scripted" doc:"A fixture stood in for models and receivers: nothing left the process."`
	Trial        *TrialMark `json:"trial,omitempty" doc:"It had pins, ran one node, or previewed its writes. No real run recalls what it remembered."`
	User         string     `json:"user,omitempty"`
	Conversation string     `json:"conversation,omitempty"`
	RetryOf      *string    `json:"retry_of" doc:"The run that this one retries."`
	CreatedAt    time.Time  `json:"created_at"`
	FinishedAt   *time.Time `json:"finished_at,omitempty"`
}

// Run is the run object: its journal, folded.
type Run struct {
	RunSummary
	StartedAt *time.Time           `json:"started_at,omitempty"`
	Input     json.RawMessage      `json:"input"`
	Output    json.RawMessage      `json:"output"`
	Error     *nodes.Error         `json:"error,omitempty"`
	Nodes     map[string]NodeState `json:"nodes" doc:"By path. A node that has not started is absent; a tool shows its last call. Of the nodes in finished items, only the first thousand or so are shown, and those of items that failed."`
	Effects   []Effect             `json:"effects" doc:"The ledger, in order."`
	Pending   []Pending            `json:"pending"`
	WakesAt   *time.Time           `json:"wakes_at,omitempty" doc:"When the first of its wait nodes ends."`
	Usage     *model.Usage         `json:"usage,omitempty" doc:"Absent if any model call reported none. What a retry carried over is not counted again."`
	Summary   Summary              `json:"summary"`
	Handoff   *Handoff             `json:"handoff,omitempty" doc:"On a retry. Show its limitations beside the status."`
}

// NodeState is where one node stands.
type NodeState struct {
	Status  Status          `json:"status" enum:"running,waiting,succeeded,failed,cancelled,skipped,superseded"`
	Result  json.RawMessage `json:"result"`
	Port    string          `json:"port,omitempty" doc:"The named port that it left by."`
	Error   *nodes.Error    `json:"error,omitempty"`
	Owner   string          `json:"owner,omitempty" doc:"The tool that superseded it."`
	Usage   *model.Usage    `json:"usage,omitempty" doc:"Of its own model calls and its judge's, so that the nodes add up to the run."`
	Carried bool            `json:"carried,omitempty" doc:"An earlier run of the chain made its result."`
	Pinned  bool            `json:"pinned,omitempty" doc:"It did not run: a pin gave its result."`
}

// EffectStatus is what is known of a write.
type EffectStatus string

// The ledger's statuses. Only a write in flight is intended.
const (
	EffectIntended   EffectStatus = "intended"
	EffectDelivered  EffectStatus = "delivered"
	EffectFailed     EffectStatus = "failed"
	EffectInDoubt    EffectStatus = "in_doubt"
	EffectSuperseded EffectStatus = "superseded"
	EffectPreviewed  EffectStatus = "previewed"
)

// Effect is one write in the ledger, however many attempts it took.
type Effect struct {
	Node        string          `json:"node"`
	Channel     string          `json:"channel"`
	Status      EffectStatus    `json:"status" enum:"intended,delivered,failed,in_doubt,superseded,previewed"`
	Owner       string          `json:"owner" doc:"The node that delivers on this channel."`
	Destination string          `json:"destination,omitempty" doc:"Where it went, as rendered."`
	Key         string          `json:"key,omitempty" doc:"Sent as Idempotency-Key, the same on every attempt."`
	Attempts    int             `json:"attempts"`
	Error       *nodes.Error    `json:"error,omitempty" doc:"What the last attempt met."`
	Carried     bool            `json:"carried,omitempty" doc:"An earlier run of the chain made it."`
	Preview     json.RawMessage `json:"preview,omitempty" doc:"Of a previewed write: the request that was not sent, as a question would show it."`
}

// PendingKind is the kind of question that a run has for a person.
type PendingKind string

// The kinds of question.
const (
	PendingApproval PendingKind = "approval"
	PendingInDoubt  PendingKind = "in_doubt"
)

// Pending is a question that waits for a person.
type Pending struct {
	ID         string          `json:"id"`
	Kind       PendingKind     `json:"kind" enum:"approval,in_doubt"`
	Node       string          `json:"node"`
	Form       bool            `json:"form,omitempty" doc:"An approval node asks, and nothing is about to be sent. reason is its message, and args and parameters are its fields."`
	Reason     string          `json:"reason" doc:"Why the run asks."`
	Preview    json.RawMessage `json:"preview" doc:"The request as it would be sent, less its credential. For HTTP: method, url, headers, and body (JSON) or text."`
	Args       json.RawMessage `json:"args,omitempty" doc:"A tool call's arguments, which an approval may replace."`
	Parameters json.RawMessage `json:"parameters,omitempty" doc:"The JSON Schema that edited arguments must pass."`
	ExpiresAt  *time.Time      `json:"expires_at,omitempty" doc:"When it counts as rejected."`
	Earlier    []EarlierEffect `json:"earlier,omitempty" doc:"In a retry: the chain's writes that this one could repeat."`
}

// Choice is what a person decides.
type Choice string

// Choices for an approval, then for an effect in doubt.
const (
	Approve       Choice = "approve"
	Reject        Choice = "reject"
	MarkDelivered Choice = "delivered"
	Resend        Choice = "resend"
	Fail          Choice = "fail"
)

// Decision answers one entry of a run's pending.
type Decision struct {
	ID       string          `json:"id" doc:"An entry of the run's pending."`
	Decision Choice          `json:"decision" enum:"approve,reject,delivered,resend,fail"`
	Args     json.RawMessage `json:"args,omitempty" doc:"With approve: the arguments to send instead or, for a form, the fields to change."`
	Reason   string          `json:"reason,omitempty" doc:"With reject: what the model is told."`
}

// Event is one entry of a run's journal.
type Event struct {
	Seq  int             `json:"seq,omitempty" doc:"From 1, with no gaps. A provisional event has none."`
	Type string          `json:"type"`
	Node string          `json:"node,omitempty"`
	Step string          `json:"step,omitempty" doc:"The address of the step, such as helper/round/2/call/0."`
	At   time.Time       `json:"at"`
	Data json.RawMessage `json:"data"`

	// Memory is stored in the event's commit, and is no part of the event as read.
	Memory *store.Memory `json:"-"`
}

// Update is what a viewer of a run is sent: new events, and the run after them.
type Update struct {
	Events []Event `json:"events"`
	Run    *Run    `json:"run,omitempty" doc:"Absent when the events are provisional."`
}
