package smtptest

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"strings"
)

// Mail is one that a server kept, decoded as a reader would.
type Mail struct {
	// Sender and Recipients are the envelope's.
	Sender     string
	Recipients []string
	Encrypted  bool

	Header mail.Header
	// Text and HTML have \n between their lines, and none at their end.
	Subject, Text, HTML string
	Attachments         []Attachment
	Raw                 []byte
}

// Attachment is a file in a Mail.
type Attachment struct {
	Name, Type string
	Bytes      []byte
}

func read(raw []byte) (Mail, error) {
	message, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil {
		return Mail{}, err
	}
	m := Mail{Header: message.Header, Raw: raw}
	if m.Subject, err = new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject")); err != nil {
		return Mail{}, err
	}
	err = m.readPart(textproto.MIMEHeader(message.Header), message.Body)
	return m, err
}

func (m *Mail) readPart(header textproto.MIMEHeader, body io.Reader) error {
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if strings.HasPrefix(mediaType, "multipart/") {
		return m.readParts(multipart.NewReader(body, parameters["boundary"]))
	}
	switch header.Get("Content-Transfer-Encoding") {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	data, err := io.ReadAll(body)
	text := strings.TrimRight(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
	switch disposition, file, _ := mime.ParseMediaType(header.Get("Content-Disposition")); {
	case disposition == "attachment":
		m.Attachments = append(m.Attachments, Attachment{file["filename"], mediaType, data})
	case mediaType == "text/html":
		m.HTML = text
	default:
		m.Text = text
	}
	return err
}

func (m *Mail) readParts(parts *multipart.Reader) error {
	for {
		part, err := parts.NextRawPart()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = m.readPart(part.Header, part)
		}
		if err != nil {
			return err
		}
	}
}
