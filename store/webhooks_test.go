package store

import (
	"bytes"
	"testing"
	"time"
)

func TestAWebhookKeepsItsAddressAndHidesItsSecret(t *testing.T) {
	onEach(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		is(t, errOf(s.Webhook(ctx, "g")), ErrNotFound)
		must(s.SaveGraph(ctx, Draft{Name: "g"}, AnyRevision))
		first := must(s.Webhook(ctx, "g"))
		must(s.SetWebhookSecret(ctx, "g", "open sesame"))
		must(s.Publish(ctx, "g", []byte("one"), nil, nil))

		hook := must(s.WebhookAt(ctx, first.Token))
		equal(t, must(s.WebhookSecret(hook)), "open sesame")
		equal(t, bytes.Contains(hook.Sealed, []byte("sesame")), false)
		is(t, errOf(s.WebhookSecret(Webhook{Graph: "other", Sealed: hook.Sealed})), ErrWrongKey)

		equal(t, must(s.ListenOnWebhook(ctx, "g", new(time.Now().Add(-time.Second)))).Listening(), false)
		equal(t, must(s.ListenOnWebhook(ctx, "g", new(time.Now().Add(time.Hour)))).Listening(), true)
		is(t, s.CaptureOnWebhook(ctx, hook, []byte("first"), true), nil)
		is(t, s.CaptureOnWebhook(ctx, hook, []byte("second"), true), ErrConflict)

		rotated := must(s.RotateWebhook(ctx, "g"))
		is(t, errOf(s.WebhookAt(ctx, first.Token)), ErrNotFound)
		equal(t, string(rotated.Capture), "first")
		equal(t, must(s.WebhookSecret(rotated)), "open sesame")
		equal(t, must(s.WebhookSecret(must(s.SetWebhookSecret(ctx, "g", "")))), "")

		is(t, s.DeleteGraph(ctx, "g", AnyRevision), nil)
		is(t, errOf(s.WebhookAt(ctx, rotated.Token)), ErrNotFound)
	})
}
