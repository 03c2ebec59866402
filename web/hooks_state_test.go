package web

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tenon/fixtures"
	"tenon/nodes/model/modeltest"
)

func TestAnAddressFollowsTheLatestVersion(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	hook := s.publishHook("g", "webhook: {when: input.wanted}")
	const wanted = `{"wanted":true}`
	s.table([]call{
		{name: "a draft", route: "PUT /graphs/g", body: hookGraph("g", "webhook: standard"), status: 200},
		{name: "does not decide", route: hook, body: wanted, status: 202, want: fields{"status": `"accepted"`}},
		{name: "not wanted", route: hook, body: `{"wanted":false}`, status: 200, want: fields{"status": `"ignored"`, "run": ""}},
		{name: "a secret with no key in it", route: "PUT /graphs/g/webhook/secret", body: `{"secret":"whsec_"}`, status: 422, code: "invalid_request", detail: "base64"},
		{name: "published", route: "POST /graphs/g/publish", status: 200},
		{name: "it decides", route: hook, body: wanted, status: 503, code: "no_secret"},
		{name: "and says why", route: "GET /graphs/g/webhook", status: 200, want: fields{"problem": `"no signing secret is set"`, "live": "true"}},
	})
	s.publish("g", echo("g"))
	s.expect(call{route: hook, status: 404, code: "not_found"})

	s.publishHook("g", "webhook: none")
	rotated := "POST /" + s.expect(call{route: "POST /graphs/g/webhook/rotate", status: 200}).text("path")
	s.expect(call{route: hook, status: 404, code: "not_found"})
	s.expect(call{route: rotated, status: 202})

	s.expect(call{route: "DELETE /graphs/g", status: 204})
	s.publishHook("g", "webhook: none")
	s.expect(call{route: rotated, status: 404, code: "not_found"})
	s.hasRuns("g", 2)
}

func TestADeliveryIsCapturedForTheDraft(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const state, capture, body = "GET /graphs/g/webhook", " /graphs/g/webhook/capture", `{"from":` + bigID + `}`
	unfinished := hookGraph("g", `webhook: telegram, user: "{{ input.who }}"`) + "  - {from: result, to: nowhere}\n"
	s.expect(call{route: "PUT /graphs/g", body: unfinished, status: 200})
	s.putHookSecret("g")
	hook, signed := s.hookRoute("g")+"?lang=ko", signedBy("telegram", body)
	s.table([]call{
		{name: "not listening", route: hook, body: body, header: signed, status: 404, code: "not_found"},
		{name: "listen", route: "POST" + capture, status: 200},
		{name: "unsigned", route: hook, body: body, status: 401},
		{name: "its refusal shows", route: state, status: 200, want: fields{"capture.refusal": fmt.Sprintf("%q", errSignature), "capture.input": ""}},
		{name: "and cannot be run", route: "POST" + capture + "/runs", status: 409, code: "no_capture"},
		{name: "signed", route: hook, body: body, header: signed, status: 200, want: fields{"status": `"captured"`}},
		{name: "only one", route: hook, body: "{}", header: signed, status: 404},
		{name: "no run was made", route: "GET /runs?graph=g", status: 200, want: fields{"runs": "[]"}},
		{name: "the draft misreads it", route: "POST" + capture + "/runs", status: 422, code: "invalid_delivery", detail: "input.who"},

		{name: "mended", route: "PUT /graphs/g", body: hookGraph("g", `webhook: telegram, user: "{{ input.from }}"`), status: 200},
		{name: "it shows", route: state, status: 200, want: fields{"capture.input": body, "capture.reading.user": `"` + bigID + `"`, "listening_until": ""}},
		{name: "and runs", route: "POST" + capture + "/runs?wait=60s", status: 200, want: fields{
			"version": "0", "output.input": body, "output.user": `"` + bigID + `"`, "output.trigger.query.lang": `"ko"`,
		}},

		{name: "published", route: "POST /graphs/g/publish", status: 200},
		{name: "listen again", route: "POST" + capture, status: 200, want: fields{"capture": ""}},
		{name: "a live delivery keeps its run", route: hook, body: `{"from":2}`, header: signed, status: 202},
		{name: "and is captured too", route: state, status: 200, want: fields{"capture.input.from": "2"}},
		{name: "dropped", route: "DELETE" + capture, status: 200, want: fields{"capture": ""}},
	})
}

func TestTheChatBotRemembersEachPersonApart(t *testing.T) {
	t.Parallel()
	s := newSite(t, modeltest.Reply{Text: "Noted."}, modeltest.Reply{Text: "You have not said."}, modeltest.Reply{Text: "Number 42."})
	examples := fixtures.Examples()
	bot := examples[slices.IndexFunc(examples, func(e fixtures.Example) bool { return e.Name == "chat-bot" })]
	s.expect(call{route: "PUT /connections/telegram", body: `{"type":"http","base_url":"` + s.receiver.url + `/bot{secret}","api_key":"12:AB"}`, status: 200})
	s.publish("chat-bot", strings.ReplaceAll(string(bot.Graph), "https://api.telegram.org", "RECEIVER"))
	s.putHookSecret("chat-bot")
	hook := s.hookRoute("chat-bot")
	update := func(id int, from, text string) call {
		body := fmt.Sprintf(`{"update_id":%d,"message":{"from":{"id":%s,"is_bot":%t},"chat":{"id":-500},"text":%q}}`, id, from, from == "1", text)
		return call{route: hook, body: body, header: signedBy("telegram", body), status: 202}
	}

	// The two ids are the same as floats.
	const first, second = bigID, "9007199254740992"
	told := update(1, first, "My locker is 42.")
	for _, c := range []call{told, told, update(2, second, "Which locker is mine?"), update(3, first, "And mine?")} {
		s.expect(call{route: "GET /runs/" + s.expect(c).text("run") + "?wait=60s", status: 200, want: fields{"status": `"succeeded"`}})
	}
	for _, ignored := range []call{update(4, "1", "Beep."), {route: hook, body: `{"update_id":5,"edited_message":{}}`, header: told.header}} {
		ignored.status, ignored.want = 200, fields{"status": `"ignored"`}
		s.expect(ignored)
	}

	var seen []string
	for _, request := range s.model.Requests() {
		var said []string
		for _, message := range request.Messages[1:] {
			said = append(said, message.Content)
		}
		seen = append(seen, strings.Join(said, " | "))
	}
	if want := []string{"My locker is 42.", "Which locker is mine?", "My locker is 42. | Noted. | And mine?"}; !slices.Equal(seen, want) {
		t.Errorf("the model saw %q, want %q", seen, want)
	}
	const sent = `POST /bot12:AB/sendMessage {"chat_id":-500,"text":`
	s.received(sent+`"Noted."}`, sent+`"You have not said."}`, sent+`"Number 42."}`)
}
