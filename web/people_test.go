package web

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

func tokenOf(link answer) string {
	_, token, _ := strings.Cut(link.text("url"), "#")
	return token
}

func joining(token, password string) call {
	return call{route: "POST /join", header: anonymous, body: fmt.Sprintf(`{"token":%q,"password":%q}`, token, password), status: 200}
}

func (s *site) sessionOf(a answer) headers {
	return headers{"Authorization": "", "Cookie": sessionCookie + "=" + cookieOf(s.t, a).Value}
}

// member invites ROLE@example.com, and returns the headers of that person's session.
func (s *site) member(role string) headers {
	s.t.Helper()
	link := s.expect(call{route: "POST /invitations", body: fmt.Sprintf(`{"email":"%s@example.com","role":%[1]q}`, role), status: 201})
	return s.sessionOf(s.expect(joining(tokenOf(link), password)))
}

func (s *site) personPath(role string) string {
	s.t.Helper()
	return "/people/" + s.expect(call{route: "GET /people", status: 200}).text(`people.#(email=="`+role+`@example.com").id`)
}

// key makes one, and returns the headers that send it.
func (s *site) key(maker headers, request string) headers {
	s.t.Helper()
	return headers{"Authorization": "Bearer " + s.expect(call{route: "POST /keys", header: maker, body: request, status: 201}).text("key")}
}

// audit fails the test unless the log has exactly these entries, oldest first.
func (s *site) audit(query string, want ...string) {
	s.t.Helper()
	log := s.expect(call{route: "GET /audit?" + query, status: 200})
	var got []string
	for i := range log.count("entries") {
		field := func(name string) string { return log.text(fmt.Sprintf("entries.@reverse.%d.%s", i, name)) }
		got = append(got, strings.Join(strings.Fields(field("actor")+" "+field("owner")+" "+field("action")+" "+field("subject")+" "+field("detail")), " "))
	}
	if got, want := strings.Join(got, "\n"), strings.Join(want, "\n"); got != want {
		s.t.Errorf("the audit log has\n%s\nwant\n%s", got, want)
	}
}

func (a answer) count(path string) int {
	n, _ := strconv.Atoi(a.raw(path + ".#"))
	return n
}

func TestAPersonJoinsAndLeaves(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	admin := s.setUp()
	invite := call{route: "POST /invitations", header: admin, body: `{"email":" Builder@example.com","role":"builder"}`, status: 201}
	revoked := s.expect(invite)
	s.expect(call{route: "DELETE /invitations/" + revoked.text("id"), header: admin, status: 204})
	dead := func(name, token string) call {
		c := joining(token, password)
		c.name, c.status, c.code = name, 403, "invalid_invitation"
		return c
	}
	s.expect(dead("revoked", tokenOf(revoked)))
	link := s.expect(invite)
	if !strings.HasPrefix(link.text("url"), s.url+"/join#") {
		t.Errorf("the link is %s", link.text("url"))
	}
	s.table([]call{
		{name: "no email", route: invite.route, body: `{"email":"builder","role":"builder"}`, status: 422, code: "invalid_request", detail: "body.email"},
		{name: "listed without its token", route: "GET /invitations", status: 200, want: fields{"invitations.#.email": `["builder@example.com"]`, "invitations.0.url": ""}},
		{name: "a look spends nothing", route: "POST /join/check", header: anonymous, body: `{"token":"` + tokenOf(link) + `"}`, status: 200, want: fields{"role": `"builder"`}},
		{name: "nor does a short password", route: "POST /join", header: anonymous, body: joining(tokenOf(link), "short").body, status: 422, code: "invalid_request"},
	})
	builder := s.sessionOf(s.expect(joining(tokenOf(link), password)))
	key, path := s.key(builder, `{"name":"deploy"}`), s.personPath("builder")
	keyPrefix := s.expect(call{route: "GET /keys", status: 200}).text("keys.0.prefix")
	s.notOnDisk(tokenOf(link))
	s.table([]call{
		dead("used", tokenOf(link)),
		{name: "invited again", route: invite.route, body: invite.body, status: 409, code: "already_joined"},
		{name: "a key above its maker", route: "POST /keys", header: builder, body: `{"name":"up","role":"admin"}`, status: 403, code: "forbidden"},
		{name: "a key that passes for the admin key", route: "POST /keys", header: builder, body: `{"name":"TENON_ADMIN_KEY"}`, status: 422, code: "invalid_request"},
		{name: "a key limited to nothing", route: "POST /keys", header: builder, body: `{"name":"app","graphs":[]}`, status: 422, code: "invalid_request"},
		{name: "or to null", route: "POST /keys", header: builder, body: `{"name":"app","graphs":null}`, status: 422, code: "invalid_request", detail: "null"},
		{name: "the key builds", route: "PUT /graphs/echo", header: key, body: echo("echo"), status: 200},
		{name: "and publishes", route: "POST /graphs/echo/publish", header: key, status: 200},
		{name: "demote", route: "PUT " + path + "/role", header: admin, body: `{"role":"viewer"}`, status: 200},
		{name: "the session at once", route: "PUT /graphs/echo", header: builder, body: echo("echo"), status: 403, code: "forbidden", detail: "the role viewer"},
		{name: "the key at once", route: "PUT /graphs/echo", header: key, body: echo("echo"), status: 403, code: "forbidden"},
		{name: "the last admin stays one", route: "PUT " + s.personPath("admin") + "/role", body: `{"role":"builder"}`, status: 409, code: "last_admin"},
		{name: "and stays", route: "DELETE " + s.personPath("admin"), status: 409, code: "last_admin"},
		{name: "remove", route: "DELETE " + path, header: admin, status: 204},
		{name: "no session", route: "GET /graphs", header: builder, status: 401},
		{name: "no key", route: "GET /graphs", header: key, status: 401},
	})
	s.audit("",
		"admin@example.com person.joined admin@example.com admin, by the setup link",
		"admin@example.com invitation.created builder@example.com builder",
		"admin@example.com invitation.revoked builder@example.com",
		"admin@example.com invitation.created builder@example.com builder",
		"builder@example.com person.joined builder@example.com builder, invited by admin@example.com",
		"builder@example.com key.created deploy "+keyPrefix+"…, builder",
		"key:deploy builder@example.com graph.published echo version 1",
		"admin@example.com person.role_changed builder@example.com from builder to viewer",
		"admin@example.com person.removed builder@example.com viewer")
	page := s.expect(call{route: "GET /audit?actor=builder@example.com&limit=2", status: 200, want: fields{"entries.#.action": `["graph.published","key.created"]`, "entries.0.address": `"127.0.0.1"`}})
	s.expect(call{route: "GET /audit?actor=builder@example.com&cursor=" + page.text("next_cursor"), status: 200, want: fields{"entries.#.action": `["person.joined"]`, "next_cursor": ""}})
}

func TestAPersonKeepsTheirOwnAccount(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	first, other := s.member("viewer"), s.member("builder")
	signIn := func(password string, status int) call {
		return call{route: "POST /session", header: anonymous, body: fmt.Sprintf(`{"email":"viewer@example.com","password":%q}`, password), status: status}
	}
	second, third := s.sessionOf(s.expect(signIn(password, 200))), s.sessionOf(s.expect(signIn(password, 200)))
	sessions := s.expect(call{route: "GET /account/sessions", header: first, status: 200, want: fields{"sessions.#.current": "[false,false,true]"}})
	othersKey := s.expect(call{route: "POST /keys", header: other, body: `{"name":"theirs"}`, status: 201})
	s.table([]call{
		{name: "another's keys are not listed", route: "GET /keys", header: first, status: 200, want: fields{"keys": "[]"}},
		{name: "nor revoked", route: "DELETE /keys/" + othersKey.text("id"), header: first, status: 404},
		{name: "another's session", route: "DELETE /account/sessions/" + sessions.text("sessions.0.id"), header: other, status: 404},
		{name: "one's own", route: "DELETE /account/sessions/" + sessions.text("sessions.0.id"), header: first, status: 204},
		{name: "has ended", route: "GET /graphs", header: third, status: 401},
		{name: "a wrong password", route: "PUT /account/password", header: first, body: `{"current":"a guess","new":"the second one"}`, status: 403, code: "wrong_password"},
		{name: "the right one", route: "PUT /account/password", header: first, body: `{"current":"` + password + `","new":"the second one"}`, status: 204},
		{name: "this session goes on", route: "GET /graphs", header: first, status: 200},
		{name: "and no other", route: "GET /graphs", header: second, status: 401},
		signIn(password, 401), signIn("the second one", 200),
	})
	link := s.expect(call{route: "POST " + s.personPath("viewer") + "/reset", status: 201, want: fields{"reset": "true"}})
	s.table([]call{joining(tokenOf(link), "the third one"), {route: "GET /graphs", header: first, status: 401}, signIn("the third one", 200)})
	s.audit("action=person.password_changed",
		"viewer@example.com person.password_changed viewer@example.com",
		"viewer@example.com person.password_changed viewer@example.com by a link from key:TENON_ADMIN_KEY")
}

func TestLosingAccessClosesWhatIsOpen(t *testing.T) {
	t.Parallel()
	s := newSite(t, sendAnswer)
	s.server.keepAlive = time.Hour // Only the notice can end them.
	path, decision := s.waitingRun()
	viewer, approver := s.member("viewer"), s.member("approver")
	streams := []*stream{s.listen(path, viewer), s.listen(path, s.key(viewer, `{"name":"feed"}`))}
	socket, bystander := s.dial(path+"/watch", viewer), s.listen(path, approver)
	socket.next()
	for _, each := range streams {
		each.until("run.waiting")
	}

	s.expect(call{route: "DELETE " + s.personPath("viewer"), status: 204})
	socket.untilClosed(websocket.CloseGoingAway)
	for _, each := range streams {
		if block := each.block(); len(block) != 0 || each.lines.Err() != nil {
			t.Errorf("the stream went on with %v: %v", block, each.lines.Err())
		}
	}
	s.expect(call{route: "POST " + path + "/decisions", header: approver, body: decision + `,"decision":"approve"}`, status: 200})
	bystander.until("run.finished")
	s.audit("action=run.decided", "approver@example.com run.decided "+strings.TrimPrefix(path, "/runs/")+" approve send in desk")

	s.publish("slow", strings.Replace(echo("slow"), `type: output.response, settings: {value: "{{ input }}"}`, "type: wait, settings: {for: 1h}", 1))
	req := s.request(t.Context(), call{route: "POST /graphs/slow/runs?stream=true", header: s.member("builder")})
	res, err := (&http.Client{Timeout: patience}).Do(req)
	must(t, err)
	defer func() { _ = res.Body.Close() }()
	s.expect(call{route: "PUT " + s.personPath("builder") + "/role", body: `{"role":"approver"}`, status: 200})
	_, err = io.Copy(io.Discard, res.Body)
	must(t, err)
}
