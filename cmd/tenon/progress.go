package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"tenon/nodes"
	"tenon/runtime"
)

// gutter marks each line of a model's text as the model's.
const gutter = "  │ "

// progress shows a run's events as they come, a line each.
type progress struct {
	out *printer
	// seq is that of the last event shown.
	seq int
	// speaker is the node whose text is being streamed, or "".
	speaker string
	// streamed is what has been shown of each node's response so far.
	streamed map[string]string
}

func newProgress(out *printer) *progress { return &progress{out: out, streamed: map[string]string{}} }

// eventData is what progress reads of any event's data.
type eventData struct {
	Text, Message, Owner, Port, Destination, Query, Cause, To string

	Score float64
	Wait  time.Duration `json:"wait_ms"`
	Args  json.RawMessage
	Until time.Time
	Error *nodes.Error
}

func (p *progress) show(events []runtime.Event) {
	for _, event := range events {
		p.seq = max(p.seq, event.Seq)
		var data eventData
		_ = json.Unmarshal(event.Data, &data) // A field of another type is only left out.
		switch event.Type {
		case "text.delta":
			p.stream(event.Node, data.Text)
			p.streamed[event.Node] += data.Text
		case "model.responded": // A viewer may miss pieces, and this has the whole.
			rest, ok := strings.CutPrefix(data.Text, p.streamed[event.Node])
			if !ok {
				p.endText()
			}
			p.stream(event.Node, rest)
			p.endText()
			fallthrough
		case "text.withdrawn", "model.retried":
			delete(p.streamed, event.Node)
		}
		if line := data.line(event.Type); line != "" {
			p.endText()
			p.out.printf("%s: %s\n", event.Node, oneLine(line))
		}
	}
}

// line words an event, or returns "" for one that is not worth a line.
func (d eventData) line(eventType string) string {
	cause := d.Message
	if d.Error != nil {
		cause = d.Error.Message
	}
	switch eventType {
	case "node.finished":
		if d.Owner != "" {
			return "superseded by " + d.Owner
		}
		if d.Port != "" {
			return "chose " + d.Port
		}
		return "done"
	case "node.skipped":
		return "skipped"
	case "node.failed":
		return "failed: " + cause
	case "model.retried", "judge.retried", "read.retried":
		return fmt.Sprintf("trying again in %s: %s", d.Wait*time.Millisecond, cause)
	case "model.fallback", "judge.fallback":
		return "falling back to " + d.To
	case "wait.started":
		return "waiting until " + d.Until.Local().Format(time.RFC3339)
	case "guard.blocked":
		return "blocked: " + cause
	case "text.withdrawn":
		return "that text is withdrawn"
	case "tool.searched":
		return "searched its tools for " + d.Query
	case "tool.started":
		return fmt.Sprintf("called with %.200s", d.Args)
	case "tool.refused", "tool.finished":
		return cause
	case "judge.scored":
		return fmt.Sprintf("the judge gave %.2f", d.Score)
	case "agent.rewriting":
		return "rewriting (" + d.Cause + ")"
	case "effect.intended":
		return "sending " + d.Destination
	case "effect.delivered":
		return "delivered"
	case "effect.failed":
		return "not delivered: " + cause
	case "effect.in_doubt":
		return "in doubt: " + cause
	}
	return ""
}

func (p *progress) stream(node, text string) {
	if text == "" {
		return
	}
	if p.speaker != node {
		p.endText()
		p.speaker = node
		p.out.printf("%s:\n%s", node, gutter)
	}
	p.out.printf("%s", strings.ReplaceAll(text, "\n", "\n"+gutter))
}

// endText closes the line of streamed text, if one is open.
func (p *progress) endText() {
	if p.speaker != "" {
		p.speaker = ""
		p.out.printf("\n")
	}
}
