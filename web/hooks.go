package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"tenon/graph"
	"tenon/nodes"
	"tenon/runtime"
	"tenon/store"
)

const hookPrefix = "/hooks/"

// A hookTarget is the graph that an address leads to.
type hookTarget struct {
	hook     store.Webhook
	settings *graph.Webhook
	sender   hookSender
	// version is empty if the settings are a draft's, which only listens.
	version store.Version
}

type hookReceipt struct {
	Status string `json:"status"`
	Run    string `json:"run,omitempty"`
}

func (s *Server) hookRoutes() {
	// The address is the credential. No key or cookie counts here, so a form on any site may post to it.
	hooks := s.router.Group(hookPrefix)
	hooks.Handlers = gin.HandlersChain{s.survivePanic, secureHeaders, s.expectBody, s.believeProxy}
	hooks.POST(":token", func(c *gin.Context) {
		if err := s.deliver(c); err != nil {
			s.fail(c, s.orTooOften(c, err))
		}
	})
}

// orTooOften counts a delivery with a wrong address or signature as a stranger's request.
func (s *Server) orTooOften(c *gin.Context, err error) error {
	if p, ok := errors.AsType[*httpProblem](err); ok && (p.Status == http.StatusNotFound || p.Status == http.StatusUnauthorized) {
		return cmp.Or(s.gate.strangers.admit(arrivalOf(c.Request).network()), err)
	}
	return err
}

func (s *Server) deliver(c *gin.Context) error {
	ctx := c.Request.Context()
	target, err := s.hookTarget(ctx, c.Param("token"))
	if err != nil {
		return err
	}
	if err := s.gate.callers.admit("webhook " + target.hook.Graph); err != nil {
		return err
	}
	d, err := s.admitDelivery(c, target)
	if err != nil {
		s.captureRefusal(ctx, target.hook, err)
		return err
	}
	if target.sender.slack && (d.field("type") == "url_verification" || d.field("ssl_check") != nil) {
		c.JSON(http.StatusOK, gin.H{"challenge": d.field("challenge")})
		return nil
	}
	captured := s.captureDelivery(ctx, target.hook, d)
	if target.version.Number != 0 {
		return s.runDelivery(c, target, d)
	}
	if errors.Is(captured, store.ErrConflict) {
		return noHook()
	}
	if captured == nil {
		target.acknowledge(c, http.StatusOK, hookReceipt{Status: "captured"})
	}
	return captured
}

func noHook() error {
	return notFound("no webhook takes deliveries at this address: it may have been rotated, or its graph is not published with one")
}

func (s *Server) hookTarget(ctx context.Context, token string) (t hookTarget, err error) {
	t.hook, err = s.store.WebhookAt(ctx, token)
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrBadText) {
		return t, noHook()
	}
	if err == nil {
		t.version, t.settings, err = s.publishedHook(ctx, t.hook.Graph)
	}
	if err == nil && t.settings == nil {
		if !t.hook.Listening() {
			return t, noHook()
		}
		_, t.settings, err = s.draftHook(ctx, t.hook.Graph)
	}
	if err == nil {
		t.sender = hookSenders[t.settings.Signature]
	}
	return t, err
}

// publishedHook returns a graph's latest version and its webhook, or neither.
func (s *Server) publishedHook(ctx context.Context, name string) (store.Version, *graph.Webhook, error) {
	version, err := s.store.Version(ctx, name, 0)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return version, nil, err
	}
	if settings := s.engine.Entry(version).Webhook; settings != nil {
		return version, settings, nil
	}
	return store.Version{}, nil, nil
}

// admitDelivery reads a request. Nothing of it is parsed or stored before its signature has passed.
func (s *Server) admitDelivery(c *gin.Context, t hookTarget) (d hookDelivery, err error) {
	ctx := c.Request.Context()
	secret, err := s.hookSecret(t.hook, t.sender)
	if err != nil {
		s.log.WarnContext(ctx, "a webhook refuses every delivery", "graph", t.hook.Graph, "error", err)
		return d, refuse(http.StatusServiceUnavailable, "no_secret", "this webhook wants a signature, and has no secret to check it with")
	}
	body, err := readHookBody(c)
	if err != nil {
		return d, err
	}
	if t.sender.verify != nil {
		if err := t.sender.verify(secret, c.Request.Header, body.raw, time.Now()); err != nil {
			return d, refuse(http.StatusUnauthorized, "invalid_signature", "%v", err)
		}
	}
	d.Trigger = triggerOf(c.Request, t.hook.Token, secret)
	d.Input, err = body.input(ctx, t.sender, s.engine.Files())
	if fields, ok := d.Input.(map[string]any); ok && t.sender.slack {
		delete(fields, "token")
	}
	return d, err
}

// hookSecret returns the secret, or why a sender that signs has none that can be used.
func (s *Server) hookSecret(hook store.Webhook, from hookSender) (string, error) {
	secret, err := s.store.WebhookSecret(hook)
	switch {
	case from.verify == nil:
		return secret, nil
	case err != nil:
		return "", errors.New("the signing secret was stored under another TENON_SECRET_KEY: set it again")
	case secret == "":
		return "", errors.New("no signing secret is set")
	case from.checkSecret != nil:
		return secret, from.checkSecret(secret)
	}
	return secret, nil
}

// deliveryKey starts the idempotency key of a webhook's run.
const deliveryKey = "webhook:"

func (s *Server) runDelivery(c *gin.Context, t hookTarget, d hookDelivery) error {
	reading, err := d.read(t.settings)
	if err != nil {
		return s.refuseDelivery(c, t, &nodes.Error{Code: "invalid_delivery", Message: err.Error()})
	}
	if reading.Ignored {
		t.acknowledge(c, http.StatusOK, hookReceipt{Status: "ignored"})
		return nil
	}
	start := d.start(t.hook.Graph, reading)
	start.Version, start.Source = t.version.Number, t.version.Source
	if reading.DeliveryID != "" {
		start.IdempotencyKey, start.Merge = deliveryKey+store.Digest([]byte(reading.DeliveryID)), true
	}
	ctx, patience, done := s.waiting(c.Request.Context(), wait{t.settings.Wait})
	defer done()
	run, err := s.engine.Start(ctx, start, patience)
	if refusal, ok := errors.AsType[*nodes.Error](err); ok {
		return s.refuseDelivery(c, t, refusal)
	}
	if err != nil {
		return err
	}
	c.Header(runHeader, run.ID)
	switch {
	case t.settings.Wait == 0 || !run.Status.Ended():
		t.acknowledge(c, http.StatusAccepted, hookReceipt{Status: "accepted", Run: run.ID})
	case run.Status != runtime.Succeeded:
		return refuse(http.StatusInternalServerError, "run_failed", "the run %s did not succeed", run.ID)
	case t.sender.slack && !bytes.HasPrefix(run.Output, []byte("{")): // To Slack, JSON is a message's object.
		c.Data(http.StatusOK, plainText, []byte(outputText(run)))
	default:
		c.Data(http.StatusOK, "application/json", graph.JSON(run.Output))
	}
	return nil
}

func (d hookDelivery) start(name string, r hookReading) runtime.Start {
	return runtime.Start{Graph: name, Input: graph.JSON(d.Input), Trigger: graph.JSON(d.Trigger), User: r.User, Conversation: r.Conversation}
}

// refuseDelivery logs a cause that may name the graph's parts, and tells the sender only whether to try again.
func (s *Server) refuseDelivery(c *gin.Context, t hookTarget, cause *nodes.Error) error {
	s.log.WarnContext(c.Request.Context(), "a delivery made no run", "graph", t.hook.Graph, "code", cause.Code, "error", cause.Message)
	switch cause.Code {
	case "invalid_delivery", "invalid_input", "invalid_request":
		return refuse(http.StatusUnprocessableEntity, "invalid_delivery", "the delivery lacks what this webhook needs; the server's log has the cause")
	case "queue_full":
		return refuse(http.StatusTooManyRequests, "queue_full", "too many runs are queued: send the delivery again later")
	case "outcome_unknown":
		return refuse(http.StatusServiceUnavailable, "outcome_unknown", "it is not known whether the delivery was stored: send it again with the same id")
	}
	return refuse(http.StatusServiceUnavailable, "unavailable", "the graph cannot run now: send the delivery again later")
}

func (t hookTarget) acknowledge(c *gin.Context, status int, receipt hookReceipt) {
	if t.sender.slack {
		c.Status(http.StatusOK)
		return
	}
	c.JSON(status, receipt)
}
