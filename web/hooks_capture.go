package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"tenon/graph"
	"tenon/store"
)

const listenFor = 10 * time.Minute

// hookCapture is what a listening webhook heard: a delivery, or why it refused one.
type hookCapture struct {
	At      time.Time       `json:"at"`
	Refusal string          `json:"refusal,omitempty" doc:"Why a request was refused. Listening goes on after it."`
	Input   json.RawMessage `json:"input,omitempty"`
	Trigger *hookTrigger    `json:"trigger,omitempty"`
	// These are worked out when it is shown, so that they follow the draft.
	Reading *hookReading `json:"reading,omitempty" doc:"What the draft's webhook makes of it."`
	Problem string       `json:"problem,omitempty" doc:"Why the draft's webhook cannot read it."`
}

type runCaptureInput struct {
	Name string `path:"name"`
	Wait wait   `query:"wait"`
}

// captureDelivery ends a webhook's listening with a delivery. If it was not listening, the error is store.ErrConflict.
func (s *Server) captureDelivery(ctx context.Context, hook store.Webhook, d hookDelivery) error {
	if !hook.Listening() {
		return store.ErrConflict
	}
	return s.store.CaptureOnWebhook(ctx, hook, graph.JSON(hookCapture{At: time.Now().UTC(), Input: graph.JSON(d.Input), Trigger: &d.Trigger}), true)
}

// captureRefusal shows someone who is listening why nothing arrives.
func (s *Server) captureRefusal(ctx context.Context, hook store.Webhook, cause error) {
	if refusal, ok := errors.AsType[*httpProblem](cause); ok && hook.Listening() {
		// The sender gets the refusal whether or not this is stored.
		_ = s.store.CaptureOnWebhook(ctx, hook, graph.JSON(hookCapture{At: time.Now().UTC(), Refusal: refusal.Detail}), false)
	}
}

// draftHook returns a graph and its draft's webhook. A draft with none has one with no settings, so that it can listen.
func (s *Server) draftHook(ctx context.Context, name string) (store.Graph, *graph.Webhook, error) {
	g, err := s.graph(ctx, name)
	if settings := graph.EntryOf(g.Source, s.types).Webhook; settings != nil {
		return g, settings, err
	}
	return g, &graph.Webhook{Signature: "none"}, err
}

// readCapture returns a webhook's capture as these settings read it, or nil.
func readCapture(hook store.Webhook, settings *graph.Webhook) (c *hookCapture, d hookDelivery, err error) {
	if len(hook.Capture) == 0 {
		return nil, d, nil
	}
	if err := json.Unmarshal(hook.Capture, &c); err != nil || c.Trigger == nil {
		return c, d, err
	}
	d.Trigger = *c.Trigger
	if d.Input, err = graph.ParseJSON(c.Input); err != nil {
		return nil, d, err
	}
	if reading, err := d.read(settings); err != nil {
		c.Problem = err.Error()
	} else {
		c.Reading = &reading
	}
	return c, d, nil
}

func (s *Server) listenOnHook(ctx context.Context, in *graphInput) (*reply[webhookState], error) {
	hook, err := s.store.ListenOnWebhook(ctx, in.Name, new(time.Now().Add(listenFor)))
	return s.showHook(ctx, hook, missing(err, noGraph, in.Name))
}

func (s *Server) dropCapture(ctx context.Context, in *graphInput) (*reply[webhookState], error) {
	hook, err := s.store.ListenOnWebhook(ctx, in.Name, nil)
	return s.showHook(ctx, hook, missing(err, noGraph, in.Name))
}

func (s *Server) runCapture(ctx context.Context, in *runCaptureInput) (*startReply, error) {
	g, settings, err := s.draftHook(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	hook, err := s.store.Webhook(ctx, in.Name)
	if err != nil {
		return nil, missing(err, noGraph, in.Name)
	}
	c, d, err := readCapture(hook, settings)
	switch {
	case err != nil:
		return nil, err
	case c == nil || c.Trigger == nil:
		return nil, refuse(http.StatusConflict, "no_capture", "the webhook of %q has captured no delivery: listen, and then send one", in.Name)
	case c.Problem != "":
		return nil, refuse(http.StatusUnprocessableEntity, "invalid_delivery", "%s", c.Problem)
	case c.Reading.Ignored:
		return nil, refuse(http.StatusUnprocessableEntity, "invalid_delivery", "the draft ignores this delivery, since it fails webhook.when")
	}
	start := d.start(in.Name, *c.Reading)
	start.Asked, start.Source = "draft", g.Source
	return s.start(ctx, start, in.Wait)
}
