package web

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/gin-gonic/gin"

	"tenon/runtime"
)

const (
	// keepAlive is how often a viewer hears from the server, and has its credentials checked again.
	keepAlive = 15 * time.Second
	// writeTimeout is how long a viewer may leave a message unread before it is dropped.
	writeTimeout = 30 * time.Second
)

// A viewer is one connection that follows a run.
type viewer interface {
	send(runtime.Update) error
	ping() error
}

// errLeft ends the following of a run for a cause that is no fault of the server's.
var errLeft = errors.New("the viewer left before the run's end")

// follow sends a viewer the run's updates, and returns nil once the run has
// ended. Each viewer reads at its own pace, so a slow one holds nobody up.
func (s *Server) follow(ctx context.Context, c *gin.Context, id string, after int, v viewer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	updates, ended := make(chan runtime.Update), make(chan error, 1)
	go func() { ended <- s.relay(ctx, id, after, updates) }()

	ticker := time.NewTicker(s.keepAlive)
	defer ticker.Stop()
	for {
		select {
		case update := <-updates:
			update.Events = list(update.Events)
			if v.send(update) != nil {
				return errLeft
			}
		case <-ticker.C:
			if _, err := s.holderOf(c.Request.Context(), credentialOf(c.Request)); err != nil || v.ping() != nil {
				return errLeft
			}
		case <-s.life.Done():
			return errLeft
		case err := <-ended:
			if ctx.Err() != nil {
				return errLeft
			}
			if err != nil {
				s.log.ErrorContext(ctx, "following a run failed", "run", id, "error", err)
			}
			return err
		}
	}
}

// relay puts the engine's updates on a channel, where they can be awaited beside a timer.
func (s *Server) relay(ctx context.Context, id string, after int, updates chan<- runtime.Update) (err error) {
	defer func() { // The router's own recovery does not reach this goroutine.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	for update, err := range s.engine.Watch(ctx, id, after) {
		if err != nil {
			return err
		}
		select {
		case updates <- update:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
