package nodes

import (
	"slices"
	"strings"
	"testing"
)

func TestEachPlaceTakesMoreNamesForCredentials(t *testing.T) {
	for first, names := range []string{
		InData:         "Authorization api_key accessToken password Set-Cookie X-Hub-Signature-256",
		InQuery:        "key sig signature X-Goog-Key pwd",
		InHeader:       "sort_key X-Auth-User X-Secret-Name",
		InDelivery:     "code Referer X-Client-Cert X-Shopify-Hmac-Sha256",
		InDelivery + 1: "page_token Idempotency-Key X-Event-Key author Accept user_id",
	} {
		for name := range strings.FieldsSeq(names) {
			for place := range InDelivery + 1 {
				if NamesCredential(name, place) != (int(place) >= first) {
					t.Errorf("%s is misjudged in place %d", name, place)
				}
			}
		}
	}
	if !NamesCredential("session_id", InQuery) || NamesCredential("session_id", InDelivery) {
		t.Error("a session's id is a credential when it is sent, and a conversation's name when it is received")
	}
}

func TestCredentialsInPaths(t *testing.T) {
	const token = "aB3dE6gH9jK2mN5pQ8sT1vW4"
	for text, want := range map[string][]string{
		"https://api.telegram.test/bot12:" + token + "/send":                      {"12:" + token},
		"POST https://hooks.slack.test/services/T01/B02/" + token + " answered":   {token},
		"https://chat.test/api/webhooks/123456789012345678/" + token + "?wait=1":  {token},
		"See https://maker.test/trigger/door/with/key/" + token + ".":             {token},
		"https://shop.test/orders/" + token + " /hooks/new-order-from-the-shop/7": nil,
	} {
		if got := CredentialsInPaths(text); !slices.Equal(got, want) {
			t.Errorf("%s has %q", text, got)
		}
	}
}
