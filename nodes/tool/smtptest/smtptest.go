// Package smtptest gives tests a real SMTP server on loopback, which keeps the mail that it takes.
// It knows nothing of Tenon.
package smtptest

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"slices"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// Options say how a server differs from one that takes any mail from anybody.
type Options struct {
	// Username, if set, must sign in with Password.
	Username, Password string
	// TLS is offered by STARTTLS, or with Implicit is spoken from the first byte.
	TLS      *tls.Config
	Implicit bool
	// UTF8 offers SMTPUTF8.
	UTF8 bool
	// Refuse has the code that a recipient is refused with.
	Refuse map[string]int
	// Turns has what becomes of each mail in turn. Those after them are taken.
	Turns []Turn
}

// Turn is what becomes of one mail. The zero Turn takes it.
type Turn struct {
	// Code refuses the mail after its final dot.
	Code int
	// CutEarly hangs up at the first recipient.
	CutEarly bool
	// These keep the mail. Cut then hangs up, Stall says nothing more, and CutAtQuit accepts it and hangs up.
	Cut, Stall, CutAtQuit bool
}

// Server stops when its test ends.
type Server struct {
	// URL is the base_url of a connection to it, and Addr its host and port.
	URL, Addr string

	options Options
	stopped chan struct{}
	mu      sync.Mutex
	turns   int
	mails   []Mail
}

// New starts a server.
func New(t testing.TB, options Options) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Addr: listener.Addr().String(), options: options, stopped: make(chan struct{})}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &session{server: s, conn: conn}, nil }))
	server.Domain, server.ErrorLog, server.MaxLineLength = "localhost", log.New(io.Discard, "", 0), 1000
	server.TLSConfig, server.AllowInsecureAuth, server.EnableSMTPUTF8 = options.TLS, true, options.UTF8
	if s.URL = "smtp://" + s.Addr; options.Implicit {
		s.URL, listener = "smtps://"+s.Addr, tls.NewListener(listener, options.TLS)
	}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) })
	t.Cleanup(func() {
		close(s.stopped)
		_, _ = server.Close(), listener.Close()
		serving.Wait()
	})
	return s
}

// Mails returns what the server has kept, oldest first. A mail is there before its sender hears so.
func (s *Server) Mails() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails)
}

type session struct {
	server     *Server
	conn       *smtp.Conn
	signedIn   bool
	turn       Turn
	sender     string
	recipients []string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, username, password string) error {
		if s.signedIn = username == s.server.options.Username && password == s.server.options.Password; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	if s.server.options.Username != "" && !s.signedIn {
		return smtp.ErrAuthRequired
	}
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	if s.sender, s.turn = from, (Turn{}); s.server.turns < len(s.server.options.Turns) {
		s.turn = s.server.options.Turns[s.server.turns]
	}
	s.server.turns++
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.turn.CutEarly {
		return s.conn.Conn().Close()
	}
	if code := s.server.options.Refuse[to]; code != 0 {
		return &smtp.SMTPError{Code: code, Message: "No such mailbox"}
	}
	s.recipients = append(s.recipients, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	if s.turn.Code != 0 {
		return &smtp.SMTPError{Code: s.turn.Code, Message: "Not taken"}
	}
	mail, err := read(raw)
	if err != nil {
		return err
	}
	mail.Sender, mail.Recipients = s.sender, s.recipients
	_, mail.Encrypted = s.conn.TLSConnectionState()
	s.server.mu.Lock()
	s.server.mails = append(s.server.mails, mail)
	s.server.mu.Unlock()
	switch {
	case s.turn.Cut:
		return s.conn.Conn().Close()
	case s.turn.Stall:
		<-s.server.stopped
	}
	return nil
}

// Reset follows the answer to a final dot.
func (s *session) Reset() {
	if s.recipients = nil; s.turn.CutAtQuit {
		_ = s.conn.Conn().Close()
	}
}

func (*session) Logout() error { return nil }
