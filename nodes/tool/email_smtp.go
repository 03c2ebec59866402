package tool

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/wneessen/go-mail/smtp"

	"tenon/nodes"
)

// maxMailReplies bounds all that a server says about one mail.
const maxMailReplies = 1 << 20

// quitWait bounds the goodbye, which settles nothing.
const quitWait = time.Second

var enhancedStatus = regexp.MustCompile(`^\d\.\d+\.\d+`)

// mailServer is an smtp connection, read.
type mailServer struct {
	host, port, username, password string
	// implicit is TLS from the first byte, and upgrade is STARTTLS. Only loopback has neither.
	implicit, upgrade bool
	tls               *tls.Config
	// hidden are the recipients whom no error may name, since a model may read it.
	hidden []string
}

func mailServerOf(conn nodes.Connection) (mailServer, error) {
	address, err := url.Parse(conn.BaseURL)
	if err != nil || address.Scheme != "smtp" && address.Scheme != "smtps" || address.Hostname() == "" {
		return mailServer{}, errors.New("its base_url must be smtp://host:587 or smtps://host:465")
	}
	host := address.Hostname()
	return mailServer{
		host: host, port: cmp.Or(address.Port(), map[string]string{"smtp": "587", "smtps": "465"}[address.Scheme]),
		username: conn.Username, password: conn.Password,
		implicit: address.Scheme == "smtps",
		upgrade:  address.Scheme == "smtp" && !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback(),
		tls:      &tls.Config{ServerName: host},
	}, nil
}

// submit hands over one mail, and returns the server's word for it. Until the final dot, nothing can have been sent.
func (s mailServer) submit(ctx context.Context, dial nodes.Dial, from string, recipients []string, composed []byte) (string, error) {
	conn, err := dial(ctx, "tcp", net.JoinHostPort(s.host, s.port))
	if err != nil {
		return "", mailNotSent(ctx, err)
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	client, err := s.greet(conn)
	if err != nil {
		return "", mailNotSent(ctx, err)
	}
	data, err := s.offer(client, from, recipients, composed)
	if err != nil {
		return "", mailNotSent(ctx, err)
	}
	err = data.Close()
	reply, replied := errors.AsType[*textproto.Error](err)
	for i := 0; replied && i < len(s.hidden); i++ {
		reply.Msg = regexp.MustCompile("(?i)"+regexp.QuoteMeta(s.hidden[i])).ReplaceAllString(reply.Msg, "[bcc]")
	}
	switch {
	case replied && reply.Code >= 400 && reply.Code < 600:
		return "", mailNotSent(ctx, fmt.Errorf("the message was refused: %w", err))
	case err != nil && (!replied || reply.Code/100 != 2):
		return "", fmt.Errorf("after the whole message was sent: %w", cmp.Or(ctx.Err(), err))
	}
	_ = conn.SetDeadline(time.Now().Add(quitWait))
	_ = client.Quit()
	return data.ServerResponse(), nil
}

// boundedConn ends where its reader does. The client would keep a reply of any length.
type boundedConn struct {
	net.Conn
	reader io.Reader
}

func (c boundedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

// greet returns a client that is encrypted and signed in, as far as the connection asks.
func (s mailServer) greet(conn net.Conn) (*smtp.Client, error) {
	if conn = (boundedConn{conn, io.LimitReader(conn, maxMailReplies)}); s.implicit {
		conn = tls.Client(conn, s.tls)
	}
	client, err := smtp.NewClient(conn, s.host)
	if err != nil {
		return nil, err
	}
	name, _ := os.Hostname()
	if err := client.Hello(cmp.Or(name, "localhost")); err != nil {
		return nil, err
	}
	if s.upgrade {
		if offered, _ := client.Extension("STARTTLS"); !offered {
			return nil, &nodes.Declined{Message: "the server does not offer STARTTLS, and mail never leaves this machine unencrypted; try its smtps:// port"}
		}
		if err := client.StartTLS(s.tls); err != nil {
			return nil, err
		}
	}
	if s.username == "" {
		return client, nil
	}
	return client, s.signIn(client)
}

// signIn lets go-mail send a password without TLS, which by now can only be to loopback.
func (s mailServer) signIn(client *smtp.Client) (err error) {
	_, offered := client.Extension("AUTH")
	switch mechanisms := strings.Fields(strings.ToUpper(offered)); {
	case slices.Contains(mechanisms, "PLAIN"):
		err = client.Auth(smtp.PlainAuth("", s.username, s.password, s.host, true))
	case slices.Contains(mechanisms, "LOGIN"):
		err = client.Auth(smtp.LoginAuth(s.username, s.password, s.host, true))
	case slices.Contains(mechanisms, "CRAM-MD5"):
		err = client.Auth(smtp.CRAMMD5Auth(s.username, s.password))
	default:
		return &nodes.Declined{Message: "the connection has a username, and the server offers none of PLAIN, LOGIN and CRAM-MD5 to sign in with"}
	}
	reply, replied := errors.AsType[*textproto.Error](err)
	if !replied {
		return err
	}
	for _, sent := range []string{"\x00" + s.username + "\x00" + s.password, s.password} { // A server may quote what it was sent.
		if sent != "" {
			reply.Msg = strings.ReplaceAll(reply.Msg, base64.StdEncoding.EncodeToString([]byte(sent)), nodes.Masked)
		}
	}
	return fmt.Errorf("the username and password were refused: %w", reply)
}

// offer sends all but the final dot. It stops at the first recipient that is refused, so that nobody gets the mail.
func (s mailServer) offer(client *smtp.Client, from string, recipients []string, composed []byte) (*smtp.DataCloser, error) {
	// A mail that is marked SMTPUTF8 without need bounces at the first relay that lacks it.
	international := strings.ContainsFunc(from+strings.Join(recipients, ""), func(r rune) bool { return r > unicode.MaxASCII })
	if offered, _ := client.Extension("SMTPUTF8"); international && !offered {
		return nil, &nodes.Declined{Message: "an address has other letters than ASCII before its @, and the server does not take those (SMTPUTF8)"}
	}
	client.SkipSMTPUTF8(!international)
	if err := client.Mail("<" + from + ">"); err != nil {
		return nil, fmt.Errorf("at the sender %s: %w", from, err)
	}
	for _, recipient := range recipients {
		err := client.Rcpt("<" + recipient + ">")
		if err == nil {
			continue
		}
		if at := slices.Index(s.hidden, recipient); at >= 0 {
			recipient = fmt.Sprint("number ", at+1, " of bcc")
			if reply, ok := errors.AsType[*textproto.Error](err); ok {
				reply.Msg = enhancedStatus.FindString(reply.Msg) // Its words may have any part of the address.
			}
		}
		return nil, fmt.Errorf("nobody got it, because of the recipient %s: %w", recipient, err)
	}
	data, err := client.Data()
	if err != nil {
		return nil, err
	}
	_, err = data.Write(composed)
	return data.(*smtp.DataCloser), err
}

// mailNotSent classes a failure after which the server certainly has no mail.
func mailNotSent(ctx context.Context, err error) error {
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		message := strings.Replace(err.Error(), reply.Error(), fmt.Sprintf("%d %s", reply.Code, headerLine(reply.Msg)), 1)
		return &nodes.Declined{Message: message, Transient: reply.Code/100 == 4}
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &nodes.Declined{Message: err.Error()}
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return &nodes.Declined{Message: "the server does not speak TLS on this port; try smtp:// in place of smtps://"}
	}
	if ctx.Err() != nil {
		err = errors.New("the server did not answer in time")
	}
	return fmt.Errorf("%w: %w", nodes.ErrNotSent, err) // A Declined within it still counts as one.
}
