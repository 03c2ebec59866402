package web

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"tenon/nodes/flow"
)

const (
	signedBody = `{"id":"evt_1", "text":"héllo"}` + "\n"
	signedAt   = "1798761600"
	hookSecret = "whsec_dGVub24gdGVzdCBrZXkgMTIzNDU2"
)

// The signatures were made with Python's hmac, from each sender's recipe.
var signedHeaders = map[string]headers{
	"standard": {"webhook-id": "msg_1", "webhook-timestamp": signedAt, "webhook-signature": "v1,b2xk v1,JwgUH5iq2cF24YKDPHxlfXS6dOZJLsi24HzhESSRJQc="},
	"github":   {"X-Hub-Signature-256": "sha256=dfcf9963968d07898c54cd61bb5267dda48e3387e71f078932c391cabb712c5a"},
	"stripe":   {"Stripe-Signature": "t=" + signedAt + ",v1=00,v1=f295d3a595d47315ce31f69b990d9a583b1743f4bb8afd27871cc30569318bf1,v0=00"},
	"slack":    {"X-Slack-Request-Timestamp": signedAt, "X-Slack-Signature": "v0=26db58b8db82a010ca26e8f3e9d37f9e450eaecc3815b613c006f148805ca4ac"},
	"telegram": {"X-Telegram-Bot-Api-Secret-Token": hookSecret},
}

func TestSignatures(t *testing.T) {
	t.Parallel()
	choices := flow.Input.Form().Properties["webhook"].Properties["signature"].Enum
	if !slices.Equal(slices.Sorted(slices.Values(choices)), slices.Sorted(maps.Keys(hookSenders))) {
		t.Fatalf("the setting offers %s, which are not the senders", choices)
	}
	at := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, signed := range signedHeaders {
		verify := func(what, secret, body string, given headers, now time.Time, want error) {
			header := http.Header{}
			for key, value := range given {
				header.Set(key, value)
			}
			if err := hookSenders[name].verify(secret, header, []byte(body), now); !errors.Is(err, want) {
				t.Errorf("%s, %s: got %v, want %v", name, what, err, want)
			}
		}
		late, changed := errTimestamp, errSignature
		if name == "github" || name == "telegram" { // They sign no time,
			late = nil
		}
		if name == "telegram" { // and this one no body.
			changed = nil
		}
		verify("as sent", hookSecret, signedBody, signed, at.Add(5*time.Minute), nil)
		verify("too old", hookSecret, signedBody, signed, at.Add(301*time.Second), late)
		verify("too new", hookSecret, signedBody, signed, at.Add(-301*time.Second), late)
		verify("without its newline", hookSecret, signedBody[:len(signedBody)-1], signed, at, changed)
		verify("another secret", "whsec_b3RoZXI=", signedBody, signed, at, errSignature)
		for key := range signed {
			lacking := maps.Clone(signed)
			delete(lacking, key)
			verify("without "+key, hookSecret, signedBody, lacking, at, errSignature)
		}
		if name == "standard" {
			verify("from Svix", hookSecret, signedBody, headers{"svix-id": "msg_1", "svix-timestamp": signedAt, "svix-signature": signed["webhook-signature"]}, at, nil)
		}
	}
}
