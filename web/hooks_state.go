package web

import (
	"context"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/store"
)

type webhookState struct {
	Path           string       `json:"path" doc:"Its address on this server. Keep it secret."`
	Live           bool         `json:"live" doc:"The latest version has a webhook, so deliveries make runs."`
	Signature      string       `json:"signature" enum:"none,standard,github,stripe,slack,telegram" doc:"The latest version's if it is live, and otherwise the draft's."`
	HasSecret      bool         `json:"has_secret"`
	Problem        string       `json:"problem,omitempty" doc:"Why every delivery is refused."`
	ListeningUntil *time.Time   `json:"listening_until,omitempty" doc:"Set while the next delivery will be captured."`
	Capture        *hookCapture `json:"capture,omitempty"`
}

type hookSecretRequest struct {
	Secret string `json:"secret" maxLength:"1024" writeOnly:"true"`
}

type hookSecretInput struct {
	Name string `path:"name"`
	Body hookSecretRequest
}

func (s *Server) hookStateRoutes(api huma.API) {
	const hook = " /graphs/{name}/webhook"
	handle(s, api, builders(operation("getWebhook", "GET"+hook, "Read a webhook's address and state")), s.getHook)
	handle(s, api, audited("webhook.rotated", builders(operation("rotateWebhook", "POST"+hook+"/rotate", "Replace a webhook's address; the old one stops at once"))), s.rotateHook)
	handle(s, api, audited("webhook.secret_set", builders(operation("setWebhookSecret", "PUT"+hook+"/secret", "Set the secret that signatures are checked with"))), s.setHookSecret)
	handle(s, api, audited("webhook.secret_removed", builders(operation("deleteWebhookSecret", "DELETE"+hook+"/secret", "Remove a webhook's secret"))), s.deleteHookSecret)
	handle(s, api, builders(operation("listenOnWebhook", "POST"+hook+"/capture", "Capture the next delivery, if it comes within ten minutes")), s.listenOnHook)
	handle(s, api, builders(operation("dropCapture", "DELETE"+hook+"/capture", "Stop listening, and drop the capture")), s.dropCapture)
	handle(s, api, starts(api, builders(operation("runCapture", "POST"+hook+"/capture/runs", "Run the draft on the captured delivery"))), s.runCapture)
}

func (s *Server) getHook(ctx context.Context, in *graphInput) (*reply[webhookState], error) {
	hook, err := s.store.Webhook(ctx, in.Name)
	return s.showHook(ctx, hook, missing(err, noGraph, in.Name))
}

func (s *Server) rotateHook(ctx context.Context, in *graphInput) (*reply[webhookState], error) {
	hook, err := s.store.RotateWebhook(ctx, in.Name)
	return s.showHook(ctx, hook, missing(err, noGraph, in.Name))
}

func (s *Server) setHookSecret(ctx context.Context, in *hookSecretInput) (*reply[webhookState], error) {
	secret := strings.TrimSpace(in.Body.Secret)
	if secret == "" {
		return nil, invalidRequest("body.secret: it is empty")
	}
	_, settings, err := s.draftHook(ctx, in.Name)
	if err != nil {
		return nil, err
	}
	if check := hookSenders[settings.Signature].checkSecret; check != nil {
		if err := check(secret); err != nil {
			return nil, invalidRequest("%v", err)
		}
	}
	hook, err := s.store.SetWebhookSecret(ctx, in.Name, secret)
	return s.showHook(ctx, hook, missing(err, noGraph, in.Name))
}

func (s *Server) deleteHookSecret(ctx context.Context, in *graphInput) (*reply[webhookState], error) {
	hook, err := s.store.SetWebhookSecret(ctx, in.Name, "")
	return s.showHook(ctx, hook, missing(err, noGraph, in.Name))
}

// showHook answers with a webhook, or with the error of getting it.
func (s *Server) showHook(ctx context.Context, hook store.Webhook, err error) (*reply[webhookState], error) {
	if err != nil {
		return nil, err
	}
	_, draft, err := s.draftHook(ctx, hook.Graph)
	if err != nil {
		return nil, err
	}
	_, published, err := s.publishedHook(ctx, hook.Graph)
	if err != nil {
		return nil, err
	}
	state := webhookState{Path: hookPrefix + hook.Token, Live: published != nil, Signature: draft.Signature, HasSecret: len(hook.Sealed) > 0}
	if state.Live {
		state.Signature = published.Signature
	}
	if _, err := s.hookSecret(hook, hookSenders[state.Signature]); err != nil {
		state.Problem = err.Error()
	}
	if hook.Listening() {
		state.ListeningUntil = hook.ListeningUntil
	}
	state.Capture, _, err = readCapture(hook, draft)
	return &reply[webhookState]{state}, err
}
