package store

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"
)

// Webhook is what a graph's webhook has apart from its document.
type Webhook struct {
	Graph string
	// Token is the part of its address that cannot be guessed.
	Token string
	// Sealed is the signing secret, encrypted, or empty.
	Sealed         []byte
	ListeningUntil *time.Time
	// Capture is what it last heard while it listened. Store.WebhookAt leaves it out.
	Capture []byte
}

// Listening reports whether the next delivery is to be captured.
func (w Webhook) Listening() bool {
	return w.ListeningUntil != nil && time.Now().Before(*w.ListeningUntil)
}

func newToken() string { return strings.ToLower(rand.Text()) }

// Webhook returns a graph's webhook, which gets its token when it is first asked for. An unknown graph is ErrNotFound.
func (s *Store) Webhook(ctx context.Context, graph string) (Webhook, error) {
	hook, err := one[Webhook](s.read(ctx).Where("graph = ?", graph))
	if errors.Is(err, ErrNotFound) {
		return s.changeWebhook(ctx, graph, map[string]any{"graph": graph})
	}
	return hook, err
}

// WebhookAt returns the webhook that has a token, or ErrNotFound.
func (s *Store) WebhookAt(ctx context.Context, token string) (Webhook, error) {
	return one[Webhook](s.read(ctx).Omit("capture").Where("token = ?", token))
}

func (s *Store) changeWebhook(ctx context.Context, graph string, set map[string]any) (hook Webhook, err error) {
	err = s.write(ctx, func(t *tx) (err error) {
		// The graph's row is held, so that a delete leaves no webhook behind.
		if err := t.holdGraph(graph); err != nil {
			return err
		}
		if err := t.Exec("INSERT INTO webhooks (graph, token) VALUES (?, ?) ON CONFLICT DO NOTHING", graph, newToken()).Error; err != nil {
			return err
		}
		if err := t.Table("webhooks").Where("graph = ?", graph).Updates(set).Error; err != nil {
			return err
		}
		hook, err = one[Webhook](t.Where("graph = ?", graph))
		return err
	})
	return hook, err
}

// RotateWebhook gives a webhook a new token in place of its old one.
func (s *Store) RotateWebhook(ctx context.Context, graph string) (Webhook, error) {
	return s.changeWebhook(ctx, graph, map[string]any{"token": newToken()})
}

// sealedFor binds a secret to its webhook. No connection's name has a space in it.
func sealedFor(graph string) string { return "webhook " + graph }

// SetWebhookSecret encrypts and stores a signing secret. "" removes it.
func (s *Store) SetWebhookSecret(ctx context.Context, graph, secret string) (Webhook, error) {
	var sealed []byte
	if secret != "" {
		sealed = s.keys.seal([]byte(secret), sealedFor(graph))
	}
	return s.changeWebhook(ctx, graph, map[string]any{"sealed": sealed})
}

// WebhookSecret returns a webhook's signing secret, or "". Under another secret key it is ErrWrongKey.
func (s *Store) WebhookSecret(hook Webhook) (string, error) {
	if len(hook.Sealed) == 0 {
		return "", nil
	}
	secret, err := s.keys.open(hook.Sealed, sealedFor(hook.Graph))
	return string(secret), err
}

// ListenOnWebhook drops a webhook's capture, and has it listen until a time, or with nil not at all.
func (s *Store) ListenOnWebhook(ctx context.Context, graph string, until *time.Time) (Webhook, error) {
	return s.changeWebhook(ctx, graph, map[string]any{"listening_until": wakeTime(until), "capture": nil})
}

// CaptureOnWebhook stores what a listening webhook heard. With last, it listens no more.
// If that listening is over, the error is ErrConflict.
func (s *Store) CaptureOnWebhook(ctx context.Context, hook Webhook, capture []byte, last bool) error {
	set := map[string]any{"capture": capture}
	if last {
		set["listening_until"] = nil
	}
	return s.write(ctx, func(t *tx) error {
		return affected(t.Table("webhooks").Where("graph = ? AND listening_until IS NOT NULL", hook.Graph).Updates(set), ErrConflict)
	})
}
