package web

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/graph"
	"tenon/nodes"
)

type unkeptFiles struct{ nodes.Files }

func (unkeptFiles) Put(_ context.Context, upload nodes.Upload) (nodes.File, error) {
	return nodes.File{Name: upload.Name, Size: len(upload.Bytes)}, nil
}

// FuzzHookBody holds that any body is refused as the sender's fault, or is data that a run can hold.
func FuzzHookBody(f *testing.F) {
	for _, seed := range []string{
		`{"a": 1}`, "\uFEFFa=1;2&a=%ff", "payload=%7B%7D", "<a/>", " ",
		"--b\r\nContent-Disposition: form-data; name=a\r\n\r\n1\r\n--b\r\nContent-Disposition: form-data; name=a; filename=f\r\n\r\n\xff\r\n--b--",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		for _, mediaType := range []string{"", "text/plain", "application/x-www-form-urlencoded", "multipart/form-data"} {
			input, err := hookBody{raw, mediaType, "b"}.input(t.Context(), hookSenders["slack"], unkeptFiles{})
			if err == nil {
				_, err = graph.ParseJSON(graph.JSON(input))
			}
			if refusal, ok := errors.AsType[huma.StatusError](err); err != nil && (!ok || refusal.GetStatus()/100 != 4) {
				t.Errorf("%q as %q: %v", raw, mediaType, err)
			}
		}
	})
}

// FuzzHookSignature holds that no header passes without the secret, and that a good signature passes for its own body alone.
func FuzzHookSignature(f *testing.F) {
	now := time.Unix(1_900_000_000, 0)
	at := strconv.FormatInt(now.Unix(), 10)
	for _, seed := range []string{"", "v1,", "sha256=", "t=" + at + ",v1=,v1", "v0=00", "v1,AAAA v1a,"} {
		f.Add(seed, at, []byte("{}"))
	}
	f.Fuzz(func(t *testing.T, signature, signedAt string, body []byte) {
		const secret = "whsec_bm8tZnV6emVyLWZpbmRzLXRoaXM="
		forged := http.Header{"Webhook-Id": {"1"}, "Webhook-Timestamp": {signedAt}, "X-Slack-Request-Timestamp": {signedAt}}
		for _, name := range []string{"Webhook-Signature", "X-Hub-Signature-256", "Stripe-Signature", "X-Slack-Signature", "X-Telegram-Bot-Api-Secret-Token"} {
			forged.Set(name, signature)
		}
		for name, sender := range hookSenders {
			if sender.verify != nil && signature != secret && sender.verify(secret, forged, body, now) == nil {
				t.Errorf("%s took %q", name, signature)
			}
		}
		good := http.Header{"Stripe-Signature": {"t=" + at + ",v1=" + hexMAC(secret, at+".", body) + "," + signature}}
		if verifyStripe(secret, good, body, now) != nil || verifyStripe(secret, good, append(body, ' '), now) == nil {
			t.Errorf("%q changed what a good signature is good for", signature)
		}
	})
}
