package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

type slackReceipt struct {
	Channel string `json:"channel"`
	TS      string `json:"ts"`
}

// slackAnswer is a reply's body. Slack reports most errors there, under the status 200.
type slackAnswer struct {
	slackReceipt
	OK       bool   `json:"ok"`
	Error    string `json:"error"`
	Metadata struct {
		Messages []string `json:"messages"`
	} `json:"response_metadata"`
}

// After these errors Slack has posted nothing. It says that internal_error and fatal_error may follow
// a success, and that a fault can bring errors that it does not list, so any other leaves a doubt.
var (
	slackBusy     = strings.Fields(`ratelimited rate_limited service_unavailable request_timeout`)
	slackRefusals = strings.Fields(`
		access_denied accesslimited account_inactive as_user_not_supported cannot_reply_to_message channel_not_found
		deprecated_endpoint ekm_access_denied enterprise_is_restricted is_archived json_not_object message_limit_exceeded
		messages_tab_disabled method_deprecated missing_post_type missing_scope msg_blocks_too_long msg_too_long no_permission
		no_text not_allowed_token_type not_authed not_in_channel org_login_required team_access_not_granted team_added_to_org
		team_not_found thread_not_found token_expired token_revoked too_many_attachments two_factor_setup_required user_not_found`)
	slackRefusalKinds = []string{"invalid_", "restricted_action", "slack_connect_"}
)

var slackAdvice = map[string]string{
	"channel_not_found": "check to, and invite the app if the channel is private",
	"not_in_channel":    "invite the app to the channel",
	"missing_scope":     "give the app the scope chat:write, and install it again",
	"invalid_auth":      "check the connection's api_key",
	"not_authed":        "put the bot token in the connection's api_key",
}

// Send implements nodes.Action.
func (p SlackPost) Send(ctx context.Context, attempt nodes.Attempt) (json.RawMessage, error) {
	const what = "Slack"
	ctx, cancel := context.WithTimeout(ctx, time.Duration(p.Timeout))
	defer cancel()
	address := strings.TrimSuffix(attempt.Connection.Address(), "/") + "/chat.postMessage"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(attempt.Payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Tenon")
	request.Header.Set("Content-Type", "application/json; charset=utf-8")

	x := Exchange{Delivery: p.Delivery, Write: true}
	response, err := x.roundTrip(request, attempt, what)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode/100 != 2 {
		return nil, x.refusal(ctx, what, response, attempt)
	}
	reply, err := explanation.read(ctx, response, attempt)
	var answer slackAnswer
	_ = json.Unmarshal(graph.JSON(reply.Body), &answer) // A field of another type does not spoil the rest.
	switch {
	case answer.OK:
		return graph.JSON(answer.slackReceipt), nil
	case answer.Error != "":
		failure := answer.failure()
		failure.Cause.Details, failure.RetryAfter = graph.JSON(reply.Body), nodes.RetryAfter(response.Header, attempt.World.Now())
		return nil, failure
	case err != nil:
		return nil, &nodes.Failure{Cause: nodes.Errorf("no_reply", "Slack's answer could not be read: %s", attempt.Connection.Mask(err.Error()))}
	}
	return nil, &nodes.Failure{Cause: nodes.Errorf("invalid_reply", "Slack's answer has neither ok: true nor an error: %.200s", graph.AsText(reply.Body))}
}

func (a slackAnswer) failure() *nodes.Failure {
	said := append([]string{a.Error}, a.Metadata.Messages...)
	if advice := slackAdvice[a.Error]; advice != "" {
		said = append(said, advice)
	}
	busy := slices.Contains(slackBusy, a.Error)
	refused := slices.Contains(slackRefusals, a.Error) || slices.ContainsFunc(slackRefusalKinds, func(kind string) bool { return strings.HasPrefix(a.Error, kind) })
	return &nodes.Failure{Cause: nodes.Errorf("slack_error", "Slack answered %.500s", strings.Join(said, "; ")), Refused: busy || refused, Transient: busy}
}
