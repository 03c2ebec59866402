package runtime_test

import (
	"net/http"
	"strings"
	"testing"

	"tenon/nodes"
	"tenon/nodes/tool/smtptest"
	"tenon/runtime"
	"tenon/store"
)

func TestADiagnosisGoesByWhatTheReceiverSaid(t *testing.T) {
	t.Parallel()
	r := newRigOn(t, store.Options{Dir: t.TempDir()})
	r.handle("/chat.postMessage", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"ok": false, "error": "not_in_channel"}`))
	})
	r.must(r.connections.Save(t.Context(), "team", nodes.Connection{Type: "slack", BaseURL: r.receiver.URL, APIKey: "xoxb"}))
	r.must(r.connections.Save(t.Context(), "mail", nodes.Connection{Type: "smtp", BaseURL: smtptest.New(t, smtptest.Options{}).URL, From: "a@a.test"}))
	for _, c := range []struct {
		node, check string
		phase       runtime.Phase
	}{
		{"slack, settings: {connection: team, to: c, text: t}", "Slack's answer", runtime.PhaseReply},
		// It is refused once connected, so nothing may say that no connection was made.
		{"email, settings: {connection: mail, to: é@a.test, subject: s, text: t}", "mail server", ""},
		{"http, settings: {url: $R/chat.postMessage, max_size: 1}", "the limit", runtime.PhaseReply},
		{"code, settings: {code: throw 1}", "code.logged", ""},
	} {
		d, err := r.Diagnose(t.Context(), r.run(document("n: {type: "+c.node+"}", "in n"), runtime.Failed).ID)
		if r.must(err); d.Phase != c.phase || !strings.Contains(d.NextCheck, c.check) {
			t.Errorf("%s: got %+v", c.node, d)
		}
	}
}
