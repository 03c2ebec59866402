package web

import (
	"strings"
	"testing"
)

func TestChangesToConnectionsGraphsAndRunsAreAudited(t *testing.T) {
	t.Parallel()
	s := newSite(t, sendAnswer)
	run, _ := s.waitingRun()
	s.table([]call{
		{route: "PUT /connections/shop", body: `{"type":"http","base_url":"` + s.receiver.url + `","api_key":"a marked secret"}`, status: 200},
		{name: "a refusal leaves none", route: "PUT /connections/shop", body: `{"type":"mcp","command":"true"}`, status: 422},
		{route: "DELETE /connections/shop", status: 204},
		{name: "nor a miss", route: "DELETE /connections/shop", status: 404},
		{route: "POST /graphs/desk/webhook/rotate", status: 200},
		{route: "PUT /graphs/desk/webhook/secret", body: `{"secret":"a marked secret"}`, status: 200},
		{route: "DELETE /graphs/desk/webhook/secret", status: 200},
		{route: "DELETE /graphs/desk", status: 204},
	})
	// This is how the command line does it.
	id := strings.TrimPrefix(run, "/runs/")
	must(t, s.config.Engine.Cancel(t.Context(), id, "terminal"))

	const key = "key:TENON_ADMIN_KEY "
	s.audit("", key+"graph.published desk version 1", key+"connection.saved shop", key+"connection.deleted shop",
		key+"webhook.rotated desk", key+"webhook.secret_set desk", key+"webhook.secret_removed desk", key+"graph.deleted desk", "terminal run.cancelled "+id)
}

func TestARunThatAnErasureCancelsNamesTheKeysOwner(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.publish("asks", asking("asks"))
	run := s.expect(call{route: "POST /graphs/asks/runs?wait=60s", body: `{"user":"7"}`, status: 200}).text("id")
	s.expect(call{route: "POST /erasures", header: s.key(s.member("admin"), `{"name":"privacy"}`), body: `{"users":["7"]}`, status: 200})
	s.audit("action=run.cancelled", "key:privacy admin@example.com run.cancelled "+run)
}
