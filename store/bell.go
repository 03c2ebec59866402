package store

import (
	"context"
	"database/sql"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
)

// ringingDriver is a River driver with a bell for its notifications. On SQLite,
// River's own go through a table that it polls every 50 ms, which is slow for a job
// and busy for an idle server. On Postgres they are a NOTIFY in the job's transaction,
// which makes commits take turns.
type ringingDriver struct {
	riverdriver.Driver[*sql.Tx]
	bell bell
}

func (d ringingDriver) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener {
	return d.bell
}

func (ringingDriver) SupportsListener() bool     { return true }
func (ringingDriver) SupportsListenNotify() bool { return false }

// bell tells River that jobs were committed. A ring that it misses costs a second, until its next poll.
type bell chan struct{}

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

func (b bell) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case <-b:
		return &riverdriver.Notification{Topic: "river_insert", Payload: `{"queue":"` + river.QueueDefault + `"}`}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (bell) Close(context.Context) error            { return nil }
func (bell) Connect(context.Context) error          { return nil }
func (bell) Listen(context.Context, string) error   { return nil }
func (bell) Ping(context.Context) error             { return nil }
func (bell) Schema() string                         { return "" }
func (bell) SetAfterConnectExec(string)             {}
func (bell) Unlisten(context.Context, string) error { return nil }
