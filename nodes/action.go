package nodes

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"tenon/graph"
)

// Action is one act on the outside, in two phases. The runtime owns all that lies
// between them: ownership, approval, the intent, and retries.
type Action interface {
	Policy() Policy
	// Prepare is pure. What it returns is journalled and shown to people, so it holds no credential.
	Prepare(env graph.Env) (Request, error)
	// Send adds the credential and makes one attempt. A failure of the attempt is a
	// *Failure; any other error means that nothing was sent, and fails the node.
	Send(ctx context.Context, attempt Attempt) (receipt json.RawMessage, err error)
}

// Request is a prepared action.
type Request struct {
	// Destination is where it goes, spelled so that equal places compare equal.
	Destination string
	// Payload is all that Send needs, and what a person sees as the preview.
	Payload json.RawMessage
}

// Attempt is one try at sending a Request.
type Attempt struct {
	World      World
	Site       Site
	Payload    json.RawMessage
	Connection Connection
	// Key is the same on every attempt at one write, and empty for a read.
	Key   string
	Files Files
	// Keep returns what is kept under a name, or else opens it, such as a session that several attempts share.
	// It is closed when the run ends, waits or leaves this process. It is never shared with another run.
	Keep func(name string, open func() (io.Closer, error)) (io.Closer, error)
}

// Failure is an attempt that did not succeed.
type Failure struct {
	Cause *Error
	// Status is the receiver's HTTP status, or 0.
	Status int
	// Refused means that the receiver certainly did not act. Otherwise a write is in doubt.
	Refused bool
	// Transient means that the same request may succeed later, after RetryAfter if that is set.
	Transient  bool
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Cause.Message }

// Policy is how the runtime is to treat an Action.
type Policy struct {
	Delivery
	// Write is one of the Writes of the node's shape, or nil for a read.
	Write *graph.Write
	// Connection is empty if the action has none.
	Connection string
	Purpose    Purpose
	Repeatable bool
}

// Delivery holds the settings of every node that leaves the process. Embed it.
type Delivery struct {
	Channel         string         `json:"channel" use:"rare_write" unset:"its destination" help:"Names what this writes to. A terminal tool and a later write with the same name deliver once between them."`
	Approval        string         `json:"approval" use:"write" enum:"auto,always,never" default:"auto" titles:"Ask if a model chose it|Always ask|Never ask" help:"When a person must approve first. By default, a write that a model chose waits, and a step does not."`
	Idempotent      bool           `json:"idempotent" use:"rare_write" default:"false" title:"Safe to send again" help:"The receiver honours Idempotency-Key, so a write in doubt may be sent again."`
	OnDoubt         string         `json:"on_doubt" use:"rare_write" enum:"ask,fail" default:"ask" title:"If in doubt" titles:"Ask a person|Fail the node" help:"What to do when a write may or may not have arrived."`
	ApprovalTimeout graph.Duration `json:"approval_timeout" use:"rare" default:"7d" help:"After this, an approval counts as rejected."`
	Timeout         graph.Duration `json:"timeout" use:"rare" default:"30s" help:"The limit on one attempt."`
	Retries         int            `json:"retries" use:"rare" default:"2" min:"0" max:"20" help:"Further attempts after a passing fault. A write is tried again only if it cannot repeat."`
}

// DeliveryOf returns a node's Delivery. It is zero for nil, and for a node that does not leave the process.
func DeliveryOf(n *graph.Node) Delivery {
	if n != nil {
		if embeds, ok := n.Settings.(interface{ delivery() Delivery }); ok {
			return embeds.delivery()
		}
	}
	return Delivery{}
}

func (d Delivery) delivery() Delivery { return d }

// NeedsApproval applies the approval setting.
func (d Delivery) NeedsApproval(modelChoseWrite bool) bool {
	return d.Approval == "always" || d.Approval == "auto" && modelChoseWrite
}

// Bars is for the node's Shape.
func (d Delivery) Bars(writingTool bool) (bars []graph.Bar) {
	if d.Approval == "always" {
		bars = append(bars, graph.Bar{Name: "approval: always"})
	}
	if writingTool && d.Approval != "never" {
		bars = append(bars, graph.Bar{Name: "the approval of a model's write"})
	}
	return bars
}

// FailsOnDoubt applies the on_doubt setting.
func (d Delivery) FailsOnDoubt() bool { return d.OnDoubt == "fail" }
