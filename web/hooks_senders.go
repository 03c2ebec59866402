package web

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"tenon/graph"
)

// signatureTolerance is the same in Standard Webhooks, at Stripe and at Slack.
const signatureTolerance = 5 * time.Minute

var (
	errSignature = errors.New("the signature is missing, or is not that of this body and the webhook's secret")
	errTimestamp = errors.New("the signature's time is more than 5 minutes from the server's")
)

// A hookSender is one service's way of sending webhooks.
type hookSender struct {
	// verify is nil if deliveries are not signed.
	verify func(secret string, header http.Header, body []byte, now time.Time) error
	// checkSecret, if it is set, refuses a secret that this sender cannot have.
	checkSecret func(secret string) error
	// The first of idHeaders and idFields that a delivery has is the sender's own id for it.
	idHeaders, idFields []string
	// wraps says that a form's field payload holds the delivery, as JSON.
	wraps bool
	// slack marks the sender that checks an address, puts a credential in the body, and shows an answer's body to people.
	slack bool
}

// hookSenders is by the setting signature.
var hookSenders = map[string]hookSender{
	"none":     {idHeaders: []string{"Idempotency-Key", "Webhook-Id"}},
	"standard": {verify: verifyStandard, checkSecret: checkStandardSecret, idHeaders: []string{"Webhook-Id", "Svix-Id"}},
	"github":   {verify: verifyGitHub, idHeaders: []string{"X-GitHub-Delivery"}, wraps: true},
	"stripe":   {verify: verifyStripe, idFields: []string{"id"}},
	"slack":    {verify: verifySlack, idFields: []string{"event_id", "trigger_id"}, wraps: true, slack: true},
	"telegram": {verify: verifyTelegram, checkSecret: checkTelegramSecret, idFields: []string{"update_id"}},
}

// ownID returns the sender's id for a delivery, or "".
func (s hookSender) ownID(d hookDelivery) string {
	for _, name := range s.idHeaders {
		if id := d.Trigger.Headers[strings.ToLower(name)]; id != "" {
			return id
		}
	}
	for _, name := range s.idFields {
		if id := d.field(name); id != nil {
			return graph.AsText(id)
		}
	}
	return ""
}

func checkStandardSecret(secret string) error {
	if key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_")); err != nil || len(key) == 0 {
		return errors.New("a secret of Standard Webhooks is whsec_ and then base64")
	}
	return nil
}

func verifyStandard(secret string, header http.Header, body []byte, now time.Time) error {
	signed := http.Header{}
	for _, part := range []string{"Id", "Timestamp", "Signature"} { // Svix sends the same under its own name.
		signed.Set("Webhook-"+part, cmp.Or(header.Get("Webhook-"+part), header.Get("Svix-"+part)))
	}
	if hook, err := standardwebhooks.NewWebhook(secret); err != nil || hook.VerifyIgnoringTimestamp(body, signed) != nil {
		return errSignature
	}
	return checkSignedAt(signed.Get("Webhook-Timestamp"), now)
}

func verifyGitHub(secret string, header http.Header, body []byte, _ time.Time) error {
	return checkSignature(header.Get("X-Hub-Signature-256"), "sha256="+hexMAC(secret, "", body))
}

// verifyStripe takes any one v1 signature, since there are two while a secret is being replaced.
func verifyStripe(secret string, header http.Header, body []byte, now time.Time) error {
	parts := map[string][]string{}
	for part := range strings.SplitSeq(header.Get("Stripe-Signature"), ",") {
		name, value, _ := strings.Cut(part, "=")
		parts[name] = append(parts[name], value)
	}
	at := cmp.Or(parts["t"]...)
	want := hexMAC(secret, at+".", body)
	for _, given := range parts["v1"] {
		if checkSignature(given, want) == nil {
			return checkSignedAt(at, now)
		}
	}
	return errSignature
}

func verifySlack(secret string, header http.Header, body []byte, now time.Time) error {
	at := header.Get("X-Slack-Request-Timestamp")
	return cmp.Or(checkSignature(header.Get("X-Slack-Signature"), "v0="+hexMAC(secret, "v0:"+at+":", body)), checkSignedAt(at, now))
}

var telegramSecret = regexp.MustCompile(`^[A-Za-z0-9_-]{1,256}$`)

func checkTelegramSecret(secret string) error {
	if !telegramSecret.MatchString(secret) {
		return errors.New("a secret for Telegram is up to 256 letters, digits, - and _: make one up, and do not use the bot's token")
	}
	return nil
}

func verifyTelegram(secret string, header http.Header, _ []byte, _ time.Time) error {
	return checkSignature(header.Get("X-Telegram-Bot-Api-Secret-Token"), secret)
}

func hexMAC(secret, lead string, body []byte) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(lead))
	mac.Write(body)
	return hex.EncodeToString(mac.Sum(nil))
}

// checkSignature compares digests, so that its time does not even tell a length.
func checkSignature(given, want string) error {
	if a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(want)); !hmac.Equal(a[:], b[:]) {
		return errSignature
	}
	return nil
}

func checkSignedAt(unix string, now time.Time) error {
	if seconds, err := strconv.ParseInt(unix, 10, 64); err != nil || now.Sub(time.Unix(seconds, 0)).Abs() > signatureTolerance {
		return errTimestamp
	}
	return nil
}
