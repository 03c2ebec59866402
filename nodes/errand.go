package nodes

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"time"
)

// Errand is one attempt over a protocol other than plain HTTP, such as SQL, mail or MCP.
// Its node knows the protocol. The World only chooses between doing it and answering from a script.
type Errand struct {
	// Request is what is asked, as text for a script to check. It holds no credential.
	Request string
	// Do makes the attempt. Its answer has the form that a fixture writes as result. Its error is a *Declined,
	// or wraps ErrNotSent if nothing can have been done; any other leaves the outcome unknown.
	Do func(ctx context.Context, dial Dial) (answer json.RawMessage, err error)
}

// Dial opens a network connection.
type Dial func(ctx context.Context, network, address string) (net.Conn, error)

// Declined is a receiver's own no, after which it has certainly done nothing.
type Declined struct {
	Message string
	// Transient means that the same request may succeed later.
	Transient bool
}

func (d *Declined) Error() string { return d.Message }

// Run gives an errand to the World within a time limit, and classes its failure for Send.
// what names the request in messages, and code is that of the receiver's no.
func (a Attempt) Run(ctx context.Context, errand Errand, limit time.Duration, what, code string) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	answer, err := a.World.Errand(ctx, a.Site, errand)
	if declined, ok := errors.AsType[*Declined](err); ok {
		return nil, &Failure{Refused: true, Transient: declined.Transient, Cause: Errorf(code, "%s: %.2000s", what, a.Connection.Mask(declined.Message))}
	}
	if err != nil {
		return nil, a.NoReply(what, limit, err)
	}
	return answer, nil
}

// NoReply classes an attempt that ended without a whole reply. A *Failure or an *Error keeps its class,
// and so does a read's ErrSuspended.
func (a Attempt) NoReply(what string, limit time.Duration, err error) error {
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.Cause.Message = a.Connection.Mask(failure.Cause.Message)
		return failure
	}
	if _, ok := errors.AsType[*Error](err); ok || errors.Is(err, ErrSuspended) && a.Site.Act == ActRead {
		return err
	}
	switch cause := a.Connection.Mask(err.Error()); {
	case errors.Is(err, ErrNotSent):
		return &Failure{Refused: true, Transient: true, Cause: Errorf("no_connection", "%s: %s", what, cause)}
	case errors.Is(err, context.DeadlineExceeded):
		return &Failure{Transient: true, Cause: Errorf("timeout", "%s: no reply within %s", what, limit)}
	default:
		return &Failure{Transient: true, Cause: Errorf("no_reply", "%s: the exchange broke off: %s", what, cause)}
	}
}
