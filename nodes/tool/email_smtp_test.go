package tool

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tenon/nodes"
	"tenon/nodes/tool/smtptest"
)

func TestEmailEncryption(t *testing.T) {
	t.Parallel()
	issuer := httptest.NewTLSServer(nil) // Its certificate names example.com.
	issuer.Close()
	secure := issuer.TLS.Clone()
	secure.NextProtos = nil
	for name, c := range map[string]struct {
		url     string
		server  smtptest.Options
		trusted bool
		refusal string
	}{
		"STARTTLS":              {"smtp://example.com", smtptest.Options{TLS: secure}, true, ""},
		"smtps":                 {"smtps://example.com", smtptest.Options{TLS: secure, Implicit: true}, true, ""},
		"no STARTTLS":           {"smtp://example.com", smtptest.Options{}, true, "does not offer STARTTLS"},
		"an unknown authority":  {"smtp://example.com", smtptest.Options{TLS: secure}, false, "certificate"},
		"another name":          {"smtps://other.example", smtptest.Options{TLS: secure, Implicit: true}, true, "certificate"},
		"smtps to a plain port": {"smtps://example.com", smtptest.Options{}, true, "does not speak TLS"},
	} {
		t.Run(name, func(t *testing.T) {
			c.server.Username, c.server.Password = "shop", "open sesame"
			listening := smtptest.New(t, c.server)
			server, err := mailServerOf(nodes.Connection{BaseURL: c.url, Username: "shop", Password: "open sesame"})
			if err != nil {
				t.Fatal(err)
			}
			if c.trusted {
				server.tls.RootCAs = issuer.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
			}
			toLoopback := func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, listening.Addr)
			}
			_, err = server.submit(t.Context(), toLoopback, "a@example.com", []string{"b@example.com"}, []byte("Subject: Hi\r\n\r\nHello"))
			declined, _ := errors.AsType[*nodes.Declined](err)
			switch mails := listening.Mails(); {
			case c.refusal == "" && (err != nil || len(mails) != 1 || !mails[0].Encrypted):
				t.Errorf("got %v and %v, want one encrypted mail", err, mails)
			case c.refusal != "" && (declined == nil || declined.Transient || !strings.Contains(declined.Message, c.refusal) || len(mails) > 0):
				t.Errorf("got %v and %v, want a lasting refusal with %q", err, mails, c.refusal)
			}
		})
	}
}
