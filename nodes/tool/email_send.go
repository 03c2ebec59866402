package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

type mailReceipt struct {
	MessageID  string   `json:"message_id"`
	Recipients []string `json:"recipients"`
	Response   string   `json:"response"`
}

// Send implements nodes.Action.
func (m Mailing) Send(ctx context.Context, attempt nodes.Attempt) (json.RawMessage, error) {
	var p preparedMail
	if err := json.Unmarshal(attempt.Payload, &p); err != nil {
		return nil, err
	}
	var senderErr error
	if p.From.Address == "" {
		p.From, senderErr = parseMailbox(attempt.Connection.From)
	}
	_, domain, _ := strings.Cut(p.From.Address, "@")
	receipt := mailReceipt{
		MessageID:  "<" + attempt.Key + "@" + cmp.Or(domain, "tenon.invalid") + ">",
		Recipients: bareAddresses(slices.Concat(p.To, p.Cc, p.Bcc)),
	}
	do := func(ctx context.Context, dial nodes.Dial) (json.RawMessage, error) {
		server, err := mailServerOf(attempt.Connection)
		if err != nil {
			return nil, nodes.Errorf("invalid_connection", "the connection %q: %v", m.Connection, err)
		}
		if senderErr != nil {
			return nil, nodes.Errorf("invalid_connection", "the mail has no sender: set from to one address, here or on the connection %q", m.Connection)
		}
		composed, err := p.compose(ctx, attempt, receipt.MessageID)
		if err != nil {
			return nil, &nodes.Failure{Refused: true, Cause: nodes.AsError(err)}
		}
		server.hidden = bareAddresses(p.Bcc)
		response, err := server.submit(ctx, dial, p.From.Address, receipt.Recipients, composed)
		return graph.JSON(map[string]string{"response": attempt.Connection.Mask(response)}), err
	}
	answer, err := attempt.Run(ctx, nodes.Errand{Request: p.String(), Do: do}, time.Duration(m.Timeout), "the mail through "+m.Connection, "smtp_error")
	if err != nil {
		return nil, err
	}
	// A script may give any of the receipt's keys, or just the response.
	if json.Unmarshal(answer, &receipt) != nil {
		_ = json.Unmarshal(answer, &receipt.Response)
	}
	return graph.JSON(receipt), nil
}

// String lays the mail out for a script to check, with nothing encoded.
func (p preparedMail) String() string {
	var b strings.Builder
	header := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&b, "%s: %s\n", name, value)
		}
	}
	list := func(mailboxes []mailbox) string {
		texts := make([]string, len(mailboxes))
		for i, m := range mailboxes {
			texts[i] = m.String()
		}
		return strings.Join(texts, ", ")
	}
	header("From", p.From.String())
	header("To", list(p.To))
	header("Cc", list(p.Cc))
	header("Bcc", list(p.Bcc))
	header("Reply-To", list(p.ReplyTo))
	header("In-Reply-To", p.InReplyTo)
	header("Subject", p.Subject)
	for _, file := range p.Attachments {
		header("Attachment", file.Name)
	}
	return strings.TrimSpace(b.String() + "\n" + p.Text + "\n\n" + p.HTML)
}
