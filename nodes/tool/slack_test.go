package tool_test

import (
	"fmt"
	"strings"
	"testing"

	"tenon/nodes/tool/slacktest"
	"tenon/runtime"
)

func newSlackRig(t *testing.T, faults ...slacktest.Fault) (*httpRig, *slacktest.Server) {
	slack := slacktest.New(t, faults...)
	const connection = "%s: {type: slack, base_url: '%s/', api_key: %s}"
	return newHTTPRig(t, fmt.Sprintf(connection, "team", slack.URL, slacktest.Token), fmt.Sprintf(connection, "stale", slack.URL, "xoxb-revoked")), slack
}

func TestSlackPostsWithItsConnection(t *testing.T) {
	r, slack := newSlackRig(t, slacktest.Fault{Error: "internal_error", Posted: true})
	const settings = "connection: team, to: '#ops', text: Hello, "
	run := r.run("slack", settings, nil)
	r.equal("after an error that may follow a success", []any{run.Status, run.Effects[0].Status, len(slack.Messages())}, "[waiting in_doubt 1]")

	run = r.run("output.slack", settings+"thread: '{{ input }}'", "1.2")
	r.equal("the receipt", string(run.Nodes["n"].Result), `{"channel":"C0TEST","ts":"1736154000.000002"}`)
	r.equal("the message", slack.Messages()[1], slacktest.Message{Channel: "#ops", Text: "Hello", Thread: "1.2", TS: "1736154000.000002"})
	if journal := r.journal(run); strings.Contains(journal, slacktest.Token) || strings.Contains(journal, slack.URL) {
		t.Errorf("the journal has the token or the address: %s", journal)
	}

	r.run("slack", settings+"unfurl: true, thread: '{{ input?.ts }}'", map[string]any{})
	r.equal("the message", slack.Messages()[2], slacktest.Message{Channel: "#ops", Text: "Hello", UnfurlLinks: true, UnfurlMedia: true, TS: "1736154000.000003"})

	r.fails(r.run("slack", "connection: stale, to: c, text: t", nil), "slack_error", "invalid_auth; check the connection's api_key")
	r.fails(r.run("slack", settings+"thread: '{{ input }}'", 1.2), "expression_failed", "a ts is text")
	r.fails(r.run("slack", "connection: team, to: c, text: '{{ input }}'", strings.Repeat("é", 40_001)), "too_large", "40001 characters")
	r.equal("messages", len(slack.Messages()), 3)
}

func TestSlackValuesStayText(t *testing.T) {
	r, slack := newSlackRig(t)
	input := map[string]any{
		"say": "<!channel> & [a](b)", "link": "https://a.test/?a=1&b=|x>", "bang": "!channel", "kind": "broadcast",
		"ping":   []any{map[string]any{"type": "broadcast", "range": "channel"}},
		"button": map[string]any{"type": "button", "url": "https://a.test"},
		"image":  map[string]any{"type": "image", "image_url": "https://a.test/?secret"},
	}
	const safe = `&lt;!channel&gt; &amp; [a](b)`
	for _, c := range []struct{ settings, want, refusal string }{
		{`text: '<!here> *{{ input.say }}*'`, `<!here> *` + safe + `*`, ""},
		{`text: '{{ raw(input.say) }}'`, `<!channel> & [a](b)`, ""},
		{`text: '<{{ input.link }}|{{ input.say }}>'`, `<https://a.test/?a=1&amp;b=%7Cx%3E|` + safe + `>`, ""},
		{`text: '<{{ input.bang }}>'`, "", "must give a link's address"},
		{`text: '{{ input?.none }}'`, "", "it is nil"},
		{`text: t, blocks: [{text: {type: mrkdwn, text: '<!here> {{ input.say }}'}}]`, `t[{"text":{"text":"<!here> ` + safe + `","type":"mrkdwn","verbatim":true}}]`, ""},
		{`text: t, blocks: [{type: plain_text, text: '{{ input.say }}', url: '{{ input.link }}'}]`, `t[{"text":"<!channel> & [a](b)","type":"plain_text","url":"https://a.test/?a=1&b=|x>"}]`, ""},
		{`text: t, blocks: [{type: markdown, text: '[{{ input.say }}]({{ "https://a.test/)" }})'}]`, `t[{"text":"[&lt;!channel&gt; &amp; \\[a\\](b)](https://a.test/%29)","type":"markdown"}]`, ""},
		{`text: t, blocks: '{{ map([input.say], {{type: "mrkdwn", text: #, verbatim: false}}) }}'`, `t[{"text":"` + safe + `","type":"mrkdwn","verbatim":true}]`, ""},
		{`text: t, blocks: [{elements: '{{ input.ping }}'}]`, "", "would make a mention"},
		{`text: t, blocks: [{type: '{{ input.kind }}', range: here}]`, "", "would make a mention"},
		{`text: t, blocks: [{accessory: '{{ input.button }}'}]`, "", "or a link"},
		{`text: t, blocks: ['{{ input.image }}']`, "", "or a link"},
		{`text: t, blocks: [{elements: '{{ raw(input.ping) }}'}, {type: user, user_id: U1}]`, `t[{"elements":[{"range":"channel","type":"broadcast"}]},{"type":"user","user_id":"U1"}]`, ""},
	} {
		before := len(slack.Messages())
		switch run := r.run("slack", "connection: team, to: c, "+c.settings, input); {
		case c.refusal != "":
			r.fails(run, "expression_failed", c.refusal)
			r.equal("messages", len(slack.Messages()), before)
		case run.Status != runtime.Succeeded:
			t.Errorf("%s: %v", c.settings, run.Error)
		default:
			r.equal(c.settings, slack.Messages()[before].Text+string(slack.Messages()[before].Blocks), c.want)
		}
	}
}
