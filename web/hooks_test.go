package web

import (
	"bufio"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"tenon/store"
)

// hookGraph is a graph with these settings on its input node, whose output is all that its run was started with.
func hookGraph(name, settings string) string {
	return strings.NewReplacer(
		"{type: input}", "{type: input, settings: {"+settings+"}}",
		`"{{ input }}"`, `{input: "{{ input }}", trigger: "{{ trigger }}", user: "{{ run.user }}"}`,
	).Replace(echo(name))
}

// hookRoute is the route of a call to a graph's webhook.
func (s *site) hookRoute(name string) string {
	s.t.Helper()
	return "POST /" + s.expect(call{route: "GET /graphs/" + name + "/webhook", status: 200}).text("path")
}

func (s *site) publishHook(name, settings string) (route string) {
	s.t.Helper()
	s.publish(name, hookGraph(name, settings))
	return s.hookRoute(name)
}

func (s *site) putHookSecret(name string) {
	s.t.Helper()
	s.expect(call{route: "PUT /graphs/" + name + "/webhook/secret", body: `{"secret":" ` + hookSecret + `\n"}`, status: 200, want: fields{"has_secret": "true", "problem": ""}})
}

func (s *site) hasRuns(name string, n int) {
	s.t.Helper()
	s.expect(call{route: "GET /runs?graph=" + name, status: 200, want: fields{"runs.#": strconv.Itoa(n)}})
}

// signedBy gives a sender's headers for a body that is sent now.
func signedBy(sender, body string) headers {
	now := strconv.FormatInt(time.Now().Unix(), 10)
	return map[string]headers{
		"github":   {"X-Hub-Signature-256": "sha256=" + hexMAC(hookSecret, "", []byte(body)), "X-GitHub-Delivery": store.Digest([]byte(body))},
		"stripe":   {"Stripe-Signature": "t=" + now + ",v1=" + hexMAC(hookSecret, now+".", []byte(body))},
		"slack":    {"X-Slack-Request-Timestamp": now, "X-Slack-Signature": "v0=" + hexMAC(hookSecret, "v0:"+now+":", []byte(body))},
		"telegram": {"X-Telegram-Bot-Api-Secret-Token": hookSecret},
	}[sender]
}

func TestWebhookBodies(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	hook := s.publishHook("g", "webhook: {respond: output}")
	as := func(mediaType string) headers { return headers{"Content-Type": mediaType, "Authorization": ""} }
	const ids = `{"huge":123456789012345678901234567890,"id":` + bigID + `}`
	part := func(disposition, data string) string {
		return "--b\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + data + "\r\n"
	}
	parts, multi := part(`name="note"`, "hi")+part(`name="scan"; filename="a.pdf"`, "%PDF-\xff"), as("multipart/form-data; boundary=b")
	s.table([]call{
		{name: "JSON with a BOM", route: hook, header: as("application/json"), body: "\uFEFF" + ids + "\r\n", status: 200, want: fields{"input": ids}},
		{name: "JSON that curl calls a form", route: hook, body: ids, status: 200, want: fields{"input": ids}},
		{name: "nothing", route: hook, header: as(""), status: 200, want: fields{"input": "{}"}},
		{name: "a form", route: hook, body: "a=1&b=%ED%95%9C+x&a=2", status: 200, want: fields{"input": `{"a":["1","2"],"b":"한 x"}`}},
		{name: "a form on another site", route: hook, header: headers{"Authorization": "", "Sec-Fetch-Site": "cross-site"}, body: "a=1", status: 200},
		{name: "text", route: hook, header: as("text/plain"), body: "{{ input }}\n", status: 200, want: fields{"input": `"{{ input }}\n"`}},
		{name: "text in UTF-16", route: hook, header: as("text/plain"), body: "\xff\xfeh\x00\xe9\x00", status: 200, want: fields{"input": `"hé"`}},
		{name: "semicolons", route: hook + "?q=x;y", body: "a=1;2", status: 200, want: fields{"input": `{"a":"1;2"}`, "trigger.query": `{"q":"x;y"}`}},
		{name: "a file", route: hook, header: multi, body: parts + "--b--", status: 200, want: fields{
			"input.note": `"hi"`, "input.scan": `{"digest":"` + store.Digest([]byte("%PDF-\xff")) + `","name":"a.pdf","size":6,"type":"application/pdf"}`,
		}},

		{name: "broken JSON", route: hook, body: `{"a":`, status: 400, code: "invalid_body", detail: "not JSON"},
		{name: "not UTF-8", route: hook, body: "a=%E9", status: 400, code: "invalid_body", detail: "UTF-8"},
		{name: "parts cut short", route: hook, header: multi, body: parts, status: 400, code: "invalid_body"},
		{name: "too many parts", route: hook, header: multi, body: strings.Repeat(parts, 129) + "--b--", status: 413, code: "body_too_large"},
		{name: "an image", route: hook, header: as("image/png"), body: "x", status: 415, code: "unsupported_type"},
		{name: "a link scanner", route: "GET" + strings.TrimPrefix(hook, "POST"), status: 405, code: "method_not_allowed"},
	})
	s.hasRuns("g", 9)
	if data, err := s.config.Store.File(t.Context(), store.Digest([]byte("%PDF-\xff"))); err != nil || len(data) != 6 {
		t.Errorf("the file is stored as %q (%v)", data, err)
	}

	// The answer must come with none of the body sent.
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	must(t, err)
	defer func() { _ = conn.Close() }()
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: h\r\nContent-Length: %d\r\n\r\n", strings.TrimPrefix(hook, "POST /"), largeBody+1)
	must(t, err)
	res, err := http.ReadResponse(bufio.NewReader(conn), nil)
	must(t, err)
	if must(t, res.Body.Close()); res.StatusCode != 413 {
		t.Errorf("a body past the limit got %s", res.Status)
	}
}

func TestAWebhookSentThreeTimesMakesOneRun(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for sender, body := range map[string]string{
		"github": `{"n":N}`, "stripe": `{"id":"evt_N"}`, "slack": `{"event_id":"EvN"}`, "telegram": `{"update_id":900719925474099N}`, "none": `{"n":N}`,
	} {
		settings := "webhook: " + sender
		if sender == "none" {
			settings += `, delivery_id: "{{ input.n }}"`
		}
		hook := s.publishHook(sender, settings)
		send := func(n string) call {
			body := strings.ReplaceAll(body, "N", n)
			return call{route: hook, body: body, header: signedBy(sender, body)}
		}
		if sender != "none" {
			s.expect(call{route: hook, body: "{}", header: headers{"X-Telegram-Bot-Api-Secret-Token": " "}, status: 503, code: "no_secret"})
			s.putHookSecret(sender)
			s.expect(call{route: hook, body: "{}", status: 401, code: "invalid_signature"})
		}
		runs := map[string]int{}
		for status, answers := range s.atOnce(3, func(int) call { return send("2") }) {
			for _, a := range answers {
				runs[fmt.Sprint(status/100, "xx ", a.header.Get(runHeader))]++
			}
		}
		id := s.expect(call{route: "GET /runs?graph=" + sender, status: 200}).text("runs.0.id")
		if !maps.Equal(runs, map[string]int{"2xx " + id: 3}) {
			t.Errorf("%s was answered %v", sender, runs)
		}
		// A repeat is known across versions, and another id is no repeat.
		s.publishHook(sender, settings)
		s.send(t.Context(), send("2"))
		s.send(t.Context(), send("3"))
		s.hasRuns(sender, 2)
	}
}

func TestNoCredentialOfADeliveryIsKept(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	hook := s.publishHook("g", "webhook: {signature: github, respond: output}")
	s.putHookSecret("g")
	body := "payload=" + url.QueryEscape(`{"id":`+bigID+`}`)
	header := signedBy("github", body)
	hidden := []string{"Authorization", "Cookie", "X-Api-Key", "X-Auth", "X-Gitlab-Token", "X-Shopify-Hmac-Sha256", "Referer"}
	for _, name := range hidden {
		header[name] = "hush"
	}
	maps.Copy(header, headers{"X-Original-Uri": hook, "X-Own": "Bearer hush", "X-Copy": hookSecret, "X-GitHub-Event": "push", "Idempotency-Key": "k"})
	a := s.expect(call{route: hook + "?access_token=hush&apiKey=hush&sig=hush&author=kim&keyword=tea", header: header, body: body, status: 200, want: fields{
		"input.id": bigID, "trigger.query": `{"author":"kim","keyword":"tea"}`, "trigger.headers.x-github-event": `"push"`, "trigger.headers.idempotency-key": `"k"`,
	}})
	kept := s.expect(call{route: "GET /runs/" + a.header.Get(runHeader) + "/events", status: 200}).body + s.log.String()
	for _, secret := range []string{"hush", hookSecret, header["X-Hub-Signature-256"], strings.TrimPrefix(hook, "POST //hooks/")} {
		if strings.Contains(kept, secret) {
			t.Errorf("%q is in the journal or the log:\n%s", secret, kept)
		}
	}
	if state := s.expect(call{route: "GET /graphs/g/webhook", status: 200}); strings.Contains(state.body, hookSecret) {
		t.Error("the secret can be read")
	}
}

func TestSlackIsAnsweredItsOwnWay(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	hook := s.publishHook("g", "webhook: {signature: slack, when: 'input?.event?.bot_id == nil'}")
	s.putHookSecret("g")
	send := func(body string) answer {
		return s.expect(call{route: hook, body: body, header: signedBy("slack", body), status: 200})
	}
	if a := send(`{"type":"url_verification","challenge":"3eZ"}`); a.body != `{"challenge":"3eZ"}` {
		t.Error(a.body)
	}
	send(`{"event":{"bot_id":"B1"}}`)
	s.hasRuns("g", 0)
	a := send("token=hush&command=%2Fask")
	if a.body != "" {
		t.Errorf("people would see %s", a.body)
	}
	s.expect(call{route: "GET /runs/" + a.header.Get(runHeader), status: 200, want: fields{"input": `{"command":"/ask"}`}})

	s.publish("g", strings.NewReplacer("{type: input}", "{type: input, settings: {webhook: {signature: slack, respond: output}}}", "{{ input }}", "{{ input.say }}").Replace(echo("g")))
	for say, want := range map[string]string{`"Hi"`: "text/plain Hi", `null`: "text/plain ", `{"text":"Hi"}`: `application/json {"text":"Hi"}`} {
		a := send(`{"say":` + say + `}`)
		if got := strings.TrimSuffix(a.header.Get("Content-Type"), "; charset=utf-8") + " " + a.body; got != want {
			t.Errorf("the output %s was sent as %s", say, got)
		}
	}
}

func TestASenderLearnsNothingOfTheGraph(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const source = `version: 1
name: g
nodes:
  inner_start: {type: input, settings: {webhook: {respond: output}, user: "{{ input.inner_user }}", schema: {required: [inner_field]}}}
  inner_step: %s
edges: [{from: inner_start, to: inner_step}]
`
	const good = `{"inner_user":1,"inner_field":1}`
	for _, c := range []struct {
		step, logged string
		call
	}{
		{`{type: transform, settings: {value: "{{ input.inner_gone }}"}}`, "", call{body: good, status: 500, code: "run_failed"}},
		{`{type: wait, settings: {for: 1h}}`, "", call{body: good, status: 202, want: fields{"status": `"accepted"`}}},
		{`{type: agent, settings: {model: inner_model/x, prompt: inner_prompt}}`, "inner_model", call{body: good, status: 503, code: "unavailable"}},
		{`{type: wait, settings: {for: 1h}}`, "inner_user", call{body: `{}`, status: 422, code: "invalid_delivery"}},
		{`{type: wait, settings: {for: 1h}}`, "inner_field", call{body: `{"inner_user":1}`, status: 422, code: "invalid_delivery"}},
	} {
		s.publish("g", fmt.Sprintf(source, c.step))
		c.route = s.hookRoute("g")
		if a := s.expect(c.call); strings.Contains(a.body, "inner") || !strings.Contains(s.log.String(), c.logged) {
			t.Errorf("the answer is %s, and the log has %s", a.body, s.log)
		}
	}
}
