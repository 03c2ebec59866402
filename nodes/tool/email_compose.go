package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"mime"
	netmail "net/mail"
	"regexp"
	"slices"
	"strings"

	"github.com/wneessen/go-mail"

	"tenon/graph"
	"tenon/nodes"
)

const (
	maxAttached = nodes.MaxFileSize
	// maxAttachmentName, in bytes, keeps an encoded name within a line of a header.
	maxAttachmentName = 255
)

func tooMuchAttached() *nodes.Error {
	return nodes.Errorf("too_large", "the attachments are larger than %d MiB together", maxAttached>>20)
}

// renderAttachments settles each file's name and type, which come from data and go into headers.
func (l Letter) renderAttachments(p *preparedMail, env graph.Env) (err error) {
	if p.Attachments, err = nodes.RenderFiles("attachments", l.Attachments, env); err != nil {
		return err
	}
	room := maxAttached
	for i, file := range p.Attachments {
		if room -= max(file.Size, 0); room < 0 {
			return tooMuchAttached()
		}
		name := headerLine(file.Name[strings.LastIndexAny(file.Name, `/\`)+1:])
		name = strings.ToValidUTF8(name[max(len(name)-maxAttachmentName, 0):], "") // Its end has the extension.
		p.Attachments[i].Name, p.Attachments[i].Type = cmp.Or(name, "file"), attachmentType(file.Type)
	}
	return nil
}

// attachmentType refuses the types that a reader would parse as more of the mail's own structure.
func attachmentType(written string) string {
	name, parameters, err := mime.ParseMediaType(written)
	if kind, _, ok := strings.Cut(name, "/"); err != nil || !ok || kind == "multipart" || kind == "message" || len(written) > maxAttachmentName {
		return "application/octet-stream"
	}
	delete(parameters, "name")
	return mime.FormatMediaType(name, parameters)
}

// compose returns the mail's bytes. Bcc is no part of them.
func (p preparedMail) compose(ctx context.Context, attempt nodes.Attempt, id string) ([]byte, error) {
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	for header, mailboxes := range map[mail.AddrHeader][]mailbox{mail.HeaderFrom: {p.From}, mail.HeaderTo: p.To, mail.HeaderCc: p.Cc, mail.HeaderReplyTo: p.ReplyTo} {
		var addresses []*netmail.Address
		for _, m := range mailboxes {
			addresses = append(addresses, new(netmail.Address(m)))
		}
		if addresses != nil {
			msg.SetAddrHeaderFromMailAddress(header, addresses...)
		}
	}
	msg.SetGenHeader(mail.HeaderMessageID, id)
	msg.SetDateWithValue(attempt.World.Now())
	msg.Subject(literalSubject(p.Subject))
	if p.InReplyTo != "" {
		msg.SetGenHeader(mail.HeaderInReplyTo, p.InReplyTo)
		msg.SetGenHeader(mail.HeaderReferences, p.InReplyTo)
	}
	if msg.SetBodyString(mail.TypeTextPlain, p.Text); p.HTML != "" {
		msg.AddAlternativeString(mail.TypeTextHTML, p.HTML)
	}
	room := maxAttached
	for _, file := range p.Attachments {
		data, err := attempt.Files.Read(ctx, file)
		if err != nil {
			return nil, err
		}
		if room -= len(data); room < 0 {
			return nil, tooMuchAttached()
		}
		msg.AttachReadSeeker(file.Name, bytes.NewReader(data), func(f *mail.File) {
			f.Header.Set("Content-Type", file.Type)
			f.Header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
		})
	}
	var composed bytes.Buffer
	_, err := msg.WriteTo(&composed)
	return composed.Bytes(), err
}

var needsEncodedWords = regexp.MustCompile(`=\?|[^ ]{200}`)

// literalSubject encodes what go-mail would leave in ASCII to its harm: text that a reader would decode, and a word too long to fold.
func literalSubject(subject string) string {
	if !needsEncodedWords.MatchString(subject) {
		return subject
	}
	var words []string
	for characters := range slices.Chunk([]rune(subject), 11) {
		words = append(words, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(characters)))+"?=")
	}
	return strings.Join(words, " ")
}
