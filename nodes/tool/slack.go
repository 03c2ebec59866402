package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"tenon/graph"
	"tenon/nodes"
)

// Slack posts a message.
var Slack = nodes.Type{
	Name: "slack", Title: "Slack", Group: "tool",
	Help:   "Posts a Slack message, as a step or as an agent's tool.",
	Yields: "`channel`, the conversation's id, and `ts`, which names the message and can be a later one's `thread`.",
	Fields: []string{"channel", "ts"},
	New:    func() nodes.Node { return &slackNode{} },
}

// maxSlackText is where Slack cuts a message short, without an error.
const maxSlackText = 40_000

// SlackMessage holds the settings of a message. Embed it.
type SlackMessage struct {
	Connection string         `json:"connection" kind:"connection" required:"true" connection:"slack" help:"A Slack connection, whose key is a bot token with chat:write."`
	To         graph.Template `json:"to" required:"true" help:"A channel's id or name, or a user's id."`
	Text       graph.Template `json:"text" required:"true" help:"The message, in Slack's mrkdwn. A value cannot make a mention or a link, unless it is wrapped in raw(). With blocks, this is what a notification shows."`
	Thread     graph.Template `json:"thread" use:"rare" unset:"the channel itself" help:"The ts of the message to reply to. If it is nil or empty, the message goes to the channel itself."`
	Blocks     graph.Value    `json:"blocks" use:"rare" unset:"none" help:"A list of Block Kit blocks, with templates in its texts."`
	Unfurl     bool           `json:"unfurl" use:"rare" default:"false" title:"Unfurl links" help:"Lets Slack turn the bare URLs in text into links, and fetch previews of links."`
}

type slackNode struct {
	SlackMessage
	nodes.AsTool
	nodes.Delivery
}

func (n *slackNode) post() SlackPost {
	return SlackPost{SlackMessage: n.SlackMessage, Delivery: n.Delivery, Repeatable: n.Repeatable}
}

func (n *slackNode) Shape() graph.Shape {
	shape := n.post().Shape()
	shape.Tool, shape.Bars = n.ToolShape(), n.Bars(n.Description != "")
	return shape
}

func (n *slackNode) Run(ctx context.Context, step nodes.Step) (nodes.Result, error) {
	receipt, err := step.Perform(ctx, "message", n.post())
	return nodes.Result{Value: receipt}, err
}

// Observe gives the ts, with which a model can go on in the thread.
func (n *slackNode) Observe(result json.RawMessage) string {
	var receipt slackReceipt
	if json.Unmarshal(result, &receipt) != nil || receipt.TS == "" {
		return "Posted."
	}
	return fmt.Sprintf("Posted. The message's ts is %s.", receipt.TS)
}

// SlackPost is a call of chat.postMessage as a nodes.Action.
type SlackPost struct {
	SlackMessage
	nodes.Delivery
	Repeatable bool
}

// slackPayload is a SlackPost's payload, and the body that Slack gets.
type slackPayload struct {
	Channel     string `json:"channel"`
	Thread      string `json:"thread_ts,omitempty"`
	Text        string `json:"text"`
	Blocks      []any  `json:"blocks,omitempty"`
	Parse       string `json:"parse,omitempty"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

// Shape returns what every node that makes this post has in its shape.
func (p SlackPost) Shape() graph.Shape {
	shape := graph.Shape{Summary: "to " + p.To.String(), Writes: []graph.Write{*p.write()}}
	nodes.ForSlack.AddTo(&shape, p.Connection)
	if p.Idempotent {
		shape.Invalid("idempotent", "Slack takes no idempotency key, so a message that is sent again would be posted twice")
	}
	if _, isList := p.Blocks.Items(); p.Blocks.IsSet() && !isList && !p.Blocks.IsExpression() {
		shape.Invalid("blocks", "blocks must be a list, or one expression that gives a list")
	}
	return shape
}

func (p SlackPost) write() *graph.Write {
	return &graph.Write{Name: p.Channel, Destination: p.To.String(), Request: graph.Fields{
		"connection": graph.Literal(p.Connection), "to": p.To.Written(), "text": p.Text.Written(),
		"thread": p.Thread.Written(), "blocks": p.Blocks, "unfurl": graph.Literal(fmt.Sprint(p.Unfurl)),
	}}
}

// Policy implements nodes.Action.
func (p SlackPost) Policy() nodes.Policy {
	return nodes.Policy{Delivery: p.Delivery, Write: p.write(), Connection: p.Connection, Purpose: nodes.ForSlack, Repeatable: p.Repeatable}
}

// Prepare implements nodes.Action.
func (p SlackPost) Prepare(env graph.Env) (request nodes.Request, err error) {
	payload := slackPayload{UnfurlLinks: p.Unfurl, UnfurlMedia: p.Unfurl}
	if !p.Unfurl {
		payload.Parse = "none" // Otherwise Slack makes a link of each URL that it finds.
	}
	if payload.Channel, err = p.To.Render(env); err != nil {
		return request, err
	}
	if payload.Thread, err = p.Thread.Fill(env, placeInThread); err != nil {
		return request, err
	}
	if payload.Text, err = p.Text.Fill(env, placeInMrkdwn); err != nil {
		return request, err
	}
	if payload.Blocks, err = renderBlocks(p.Blocks, env); err != nil {
		return request, err
	}
	payload.Channel = strings.TrimSpace(payload.Channel)
	switch length := utf8.RuneCountInString(payload.Text); {
	case payload.Channel == "":
		return request, &graph.RenderError{Field: "to", Reason: "it is empty"}
	case strings.TrimSpace(payload.Text) == "" && len(payload.Blocks) == 0:
		return request, &graph.RenderError{Field: "text", Reason: "it is empty, and there are no blocks"}
	case length > maxSlackText:
		return request, nodes.Errorf("too_large", "text has %d characters, and Slack would drop all past %d; shorten it, as with text[:3000]", length, maxSlackText)
	}
	return nodes.Request{Destination: "slack " + strings.ToLower(strings.TrimPrefix(payload.Channel, "#")), Payload: graph.JSON(payload)}, nil
}

func placeInThread(_ string, e graph.Expr, value any) (string, error) {
	ts, isText := value.(string)
	if !isText && value != nil {
		return "", e.Errorf(`a ts is text, such as "1736154000.000100", and this is %.40s`, graph.JSON(value))
	}
	return ts, nil
}
