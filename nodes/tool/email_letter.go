package tool

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/k3a/html2text"

	"tenon/graph"
	"tenon/nodes"
)

// Letter holds the settings that every mail has. Embed it.
type Letter struct {
	Connection  string         `json:"connection" required:"true" kind:"connection" connection:"smtp" help:"The SMTP connection that sends it."`
	To          graph.Value    `json:"to" required:"true" help:"Addresses, as a list or with commas between. Each {{ }} gives one address, or a list of them."`
	Cc          graph.Value    `json:"cc" use:"rare" unset:"nobody" help:"More recipients, written as to is."`
	Bcc         graph.Value    `json:"bcc" use:"rare" unset:"nobody" help:"Recipients whom the others do not see."`
	From        graph.Value    `json:"from" use:"rare" unset:"the connection's" help:"The sender."`
	ReplyTo     graph.Value    `json:"reply_to" use:"rare" unset:"the sender" help:"Where answers go, if not to the sender."`
	Subject     graph.Template `json:"subject" required:"true" help:"One line: a line break in it becomes a space."`
	Text        graph.Template `json:"text" unset:"made from the HTML" help:"The body as plain text."`
	HTML        graph.Template `json:"html" use:"rare" unset:"none" help:"The body as HTML. Each value is escaped for where it stands, unless it is in raw()."`
	Attachments graph.Value    `json:"attachments" use:"rare" unset:"none" help:"A file, or a list of files."`
	InReplyTo   graph.Template `json:"in_reply_to" use:"rare" unset:"a new thread" help:"The Message-ID of the mail that this answers, which keeps them in one thread."`
}

// Mailing is a mail as a nodes.Action.
type Mailing struct {
	Letter
	nodes.Delivery
	Repeatable bool
}

// preparedMail is a Mailing's payload.
type preparedMail struct {
	Connection string `json:"connection"`
	// From is empty for the connection's own sender.
	From        mailbox      `json:"from,omitzero"`
	To          []mailbox    `json:"to"`
	Cc          []mailbox    `json:"cc,omitempty"`
	Bcc         []mailbox    `json:"bcc,omitempty"`
	ReplyTo     []mailbox    `json:"reply_to,omitempty"`
	InReplyTo   string       `json:"in_reply_to,omitempty"`
	Subject     string       `json:"subject"`
	Text        string       `json:"text"`
	HTML        string       `json:"html,omitempty"`
	Attachments []nodes.File `json:"attachments,omitempty"`
}

type addressSetting struct {
	field string
	value graph.Value
}

func (l Letter) addressSettings() []addressSetting {
	return []addressSetting{{"to", l.To}, {"cc", l.Cc}, {"bcc", l.Bcc}, {"from", l.From}, {"reply_to", l.ReplyTo}}
}

// Shape returns what every node that sends this mail has in its shape.
func (m Mailing) Shape() graph.Shape {
	write := m.write()
	shape := graph.Shape{Summary: write.Destination, Writes: []graph.Write{*write}}
	nodes.ForMail.AddTo(&shape, m.Connection)
	for _, setting := range m.addressSettings() {
		if err := setting.check(); err != nil {
			shape.Invalid(setting.field, "%v", err)
		}
	}
	if !m.Text.IsSet() && !m.HTML.IsSet() && !m.Attachments.IsSet() {
		shape.Invalid("text", "a mail needs text, html or attachments")
	}
	if err := checkMailHTML(m.HTML); err != nil {
		shape.Invalid("html", "%v", err)
	}
	return shape
}

func (m Mailing) write() *graph.Write {
	request := graph.Fields{
		"connection": graph.Literal(m.Connection), "subject": m.Subject.Written(), "text": m.Text.Written(), "html": m.HTML.Written(),
		"attachments": m.Attachments, "in_reply_to": m.InReplyTo.Written(),
	}
	for _, setting := range m.addressSettings() {
		request[setting.field] = setting.value
	}
	templates, _ := m.To.Templates()
	var to []string
	for _, template := range templates {
		to = append(to, template.String())
	}
	return &graph.Write{Name: m.Channel, Destination: "mail to " + strings.Join(to, ", "), Request: request}
}

// Policy implements nodes.Action.
func (m Mailing) Policy() nodes.Policy {
	return nodes.Policy{Delivery: m.Delivery, Write: m.write(), Connection: m.Connection, Purpose: nodes.ForMail, Repeatable: m.Repeatable}
}

// Prepare implements nodes.Action.
func (m Mailing) Prepare(env graph.Env) (nodes.Request, error) {
	p := preparedMail{Connection: m.Connection}
	for _, render := range []func(*preparedMail, graph.Env) error{m.renderAddresses, m.renderHeading, m.renderBody, m.renderAttachments} {
		if err := render(&p, env); err != nil {
			return nodes.Request{}, err
		}
	}
	to := strings.Fields(strings.ToLower(strings.Join(bareAddresses(p.To), " ")))
	slices.Sort(to)
	return nodes.Request{Destination: "mail to " + strings.Join(to, ", "), Payload: graph.JSON(p)}, nil
}

func (l Letter) renderAddresses(p *preparedMail, env graph.Env) (err error) {
	rendered := map[string][]mailbox{}
	for _, setting := range l.addressSettings() {
		if rendered[setting.field], err = setting.render(env); err != nil {
			return err
		}
	}
	p.To, p.Cc, p.Bcc, p.ReplyTo = rendered["to"], rendered["cc"], rendered["bcc"], rendered["reply_to"]
	switch from := rendered["from"]; {
	case len(p.To) == 0:
		return &graph.RenderError{Field: "to", Reason: "it gave no address"}
	case len(from) > 1:
		return &graph.RenderError{Field: "from", Reason: "a mail has one sender"}
	case len(from) == 1:
		p.From = from[0]
	}
	return nil
}

var mailID = regexp.MustCompile(`^<?([!-;=?-~]{1,900})>?$`)

func (l Letter) renderHeading(p *preparedMail, env graph.Env) error {
	subject, err := l.Subject.Render(env)
	if err != nil {
		return err
	}
	p.Subject = headerLine(subject)
	id, err := l.InReplyTo.Fill(env, func(_ string, _ graph.Expr, value any) (string, error) {
		if value == nil {
			return "", nil
		}
		return graph.AsText(value), nil
	})
	if id = strings.TrimSpace(id); err != nil || id == "" {
		return err
	}
	match := mailID.FindStringSubmatch(id)
	if match == nil {
		return &graph.RenderError{Field: "in_reply_to", Reason: fmt.Sprintf("%.80q is not one Message-ID, such as <1a2b@example.com>", id)}
	}
	p.InReplyTo = "<" + match[1] + ">"
	return nil
}

func (l Letter) renderBody(p *preparedMail, env graph.Env) (err error) {
	var textErr error
	p.Text, textErr = l.Text.Render(env)
	if p.HTML, err = renderMailHTML(l.HTML, env); !l.Text.IsSet() {
		p.Text = html2text.HTML2TextWithOptions(p.HTML, html2text.WithUnixLineBreaks(), html2text.WithLinksInnerText(), html2text.WithListSupport())
	}
	return errors.Join(textErr, err)
}

// headerLine makes each run of spaces, line breaks and control characters one space.
func headerLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return r == ' ' || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
	}), " ")
}
