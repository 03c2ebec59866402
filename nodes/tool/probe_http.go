package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
)

// maxProbeReply leaves room for a router's list of models, with their descriptions.
const maxProbeReply = 8 << 20

// probed is a reply to a probe.
type probed struct {
	// what names the request, without its query.
	what   string
	status int
	body   []byte
}

func probeRequest(ctx context.Context, attempt nodes.Attempt, method, address string, header http.Header) (probed, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return probed{}, nodes.Errorf("invalid_request", "the address cannot be asked for: %v", err)
	}
	if header != nil {
		request.Header = header
	}
	request.Header.Set("User-Agent", "Tenon")
	x, reply := Exchange{Delivery: nodes.Delivery{Timeout: graph.Duration(probeLimit)}}, probed{what: method + " " + nodes.Origin(request.URL) + request.URL.Path}
	response, err := x.roundTrip(request, attempt, reply.what)
	if err != nil {
		return reply, err
	}
	defer func() { _ = response.Body.Close() }()
	reply.status = response.StatusCode
	if reply.body, err = io.ReadAll(io.LimitReader(response.Body, maxProbeReply)); err != nil {
		return reply, x.noReply(attempt, reply.what, err)
	}
	return reply, nil
}

func (p probed) String() string {
	return strings.TrimSpace(fmt.Sprint(p.what, " answered ", p.status, " ", http.StatusText(p.status)))
}

func (p probed) unauthorized() bool {
	return p.status == http.StatusUnauthorized || p.status == http.StatusForbidden
}

// refusal quotes the reply, unless it is a page. It masks before it cuts, so that no part of a secret is left.
func (p probed) refusal(conn nodes.Connection, advice string) error {
	message := p.String()
	if said := strings.Join(strings.Fields(conn.Mask(string(p.body))), " "); said != "" && said[0] != '<' {
		message += fmt.Sprintf(": %.300s", said)
	}
	if p.unauthorized() {
		advice = "check the connection's credential"
	}
	return nodes.Errorf("http_status", "%s (%s)", message, advice)
}

// probeHTTP sends no GET unasked, since some receivers of webhooks act on one.
func probeHTTP(ctx context.Context, attempt nodes.Attempt, path string) (Finding, error) {
	method, address := http.MethodHead, attempt.Connection.Address()
	if address == "" {
		return Finding{}, nodes.Errorf("not_testable", "it has no address of its own, so only a run can try it")
	}
	if path != "" {
		base, _, _ := strings.Cut(address, "?")
		method, address = http.MethodGet, strings.TrimSuffix(base, "/")+"/"+strings.TrimPrefix(path, "/")
	}
	switch reply, err := probeRequest(ctx, attempt, method, address, nil); {
	case err != nil:
		return Finding{}, err
	case reply.status/100 == 2:
		return Finding{Message: reply.String() + "."}, nil
	case path == "" && !reply.unauthorized() && (reply.status < 500 || reply.status == http.StatusNotImplemented):
		return Finding{Message: "The server can be reached, but " + reply.String() + ", which says nothing of the credential. Give a path to read."}, nil
	default:
		return Finding{}, reply.refusal(attempt.Connection, "check the address")
	}
}

func probeSlack(ctx context.Context, attempt nodes.Attempt) (Finding, error) {
	reply, err := probeRequest(ctx, attempt, http.MethodPost, strings.TrimSuffix(attempt.Connection.Address(), "/")+"/auth.test", nil)
	if err != nil {
		return Finding{}, err
	}
	var answer struct {
		slackAnswer
		Team, User string
	}
	switch _ = json.Unmarshal(reply.body, &answer); {
	case answer.OK:
		return Finding{Message: fmt.Sprintf("Signed in to %s as %s. Nothing was posted.", answer.Team, answer.User)}, nil
	case answer.Error != "":
		return Finding{}, answer.failure()
	}
	return Finding{}, reply.refusal(attempt.Connection, "that is not Slack's API; check the address")
}

// probeModels asks for the list of models, which costs nothing. It takes the spellings of an address that a model call does.
func probeModels(ctx context.Context, attempt nodes.Attempt) (found Finding, err error) {
	base, query, _ := strings.Cut(attempt.Connection.Address(), "?")
	base = strings.TrimRight(base, "/")
	for _, call := range []string{"/chat/completions", "/responses", "/messages"} {
		base = strings.TrimSuffix(base, call)
	}
	header := http.Header{}
	if attempt.Connection.Type == "anthropic" {
		base, query = strings.TrimSuffix(base, "/v1")+"/v1", "limit=1000"
		attempt.Connection.Auth = nodes.Auth{Kind: nodes.AuthHeader, AuthName: "x-api-key"}
		header.Set("anthropic-version", "2023-06-01")
	}
	reply, err := probeRequest(ctx, attempt, http.MethodGet, strings.TrimSuffix(base+"/models?"+query, "?"), header)
	if err != nil {
		return found, err
	}
	var list struct {
		Object string
		Data   []struct{ ID string }
	}
	if reply.status/100 != 2 || json.Unmarshal(reply.body, &list) != nil || list.Data == nil && list.Object != "list" {
		return found, reply.refusal(attempt.Connection, "that is no list of models: the address usually ends in /v1; if this server lists none, test it with a model's name")
	}
	for _, listed := range list.Data {
		found.Names = append(found.Names, strings.TrimPrefix(listed.ID, "models/")) // As Gemini spells them.
	}
	slices.Sort(found.Names)
	found.Message = fmt.Sprintf("The server answers, and lists %s.", howMany(len(found.Names), "model"))
	return found, nil
}

func probeModel(ctx context.Context, attempt nodes.Attempt, name string) (Finding, error) {
	attempt.Site.Act = nodes.ActModel
	request := model.Request{Model: name, Messages: []model.Message{{Role: model.RoleUser, Text: "Reply with the one word OK."}}}
	_, err := attempt.World.Model(ctx, attempt.Site, attempt.Connection, request, nil)
	switch {
	case err == nil:
		return Finding{Message: name + " answers."}, nil
	case ctx.Err() != nil:
		return Finding{}, nodes.Errorf("timeout", "%s did not answer within %s; a local model may still be loading", name, probeLimit)
	}
	return Finding{}, nodes.Errorf("model_error", "%v", err)
}
