package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
)

func TestAnAuthorizationIsCompletedOnlyByTheCallerThatBeganIt(t *testing.T) {
	t.Parallel()
	const token = "an-access-token-never-shown"
	s := newSite(t)
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "access_token="+token) }))
	defer provider.Close()
	own, other := s.key(nil, `{"name":"ci"}`), s.key(nil, `{"name":"ci"}`)
	const begin, back = "POST /connections/desk/authorization", `{"redirect_uri":"https://tenon.example/connections"}`
	for _, c := range []call{
		{route: begin, body: back, status: 404, code: "not_found", detail: "desk"},
		{route: "POST /connections/local/authorization", body: back, status: 422, code: "invalid_connection", detail: "authorize_url"},
		{route: "PUT /connections/desk", status: 200, want: fields{"authorization": `"needed"`},
			body: fmt.Sprintf(`{"type":"http","base_url":%[1]q,"auth":"oauth2","token_url":%[1]q,"authorize_url":%[1]q,"client_id":"tenon"}`, provider.URL)},
		{route: begin, body: `{"redirect_uri":"/connections"}`, status: 422, code: "invalid_request", detail: "redirect_uri"},
	} {
		s.expect(c)
	}
	address, err := url.Parse(s.expect(call{route: begin, header: own, body: back, status: 200}).text("url"))
	must(t, err)
	answer := fmt.Sprintf(`{"state":%q,"code":"c"}`, address.Query().Get("state"))
	s.expect(call{route: "POST /authorizations", header: other, body: answer, status: 422, code: "invalid_state"})
	s.expect(call{route: "POST /authorizations", header: own, body: answer, status: 200, want: fields{"name": `"desk"`, "authorization": `"connected"`}})
	s.notOnDisk(token)
	s.expect(call{route: "DELETE /connections/desk/authorization", status: 204})
	s.expect(call{route: "GET /connections", status: 200, want: fields{"connections.0.authorization": `"needed"`}})
}

func TestARunAndItsRetryTakeSecretsThroughTheAPI(t *testing.T) {
	t.Parallel()
	const token = "an-end-user's-token"
	s := newSite(t)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer api.Close()
	s.expect(call{route: "PUT /connections/desk", body: `{"type":"http","base_url":"` + api.URL + `","per_run":true}`, status: 200, want: fields{"per_run": "true"}})
	s.publish("me", "{version: 1, name: me, nodes: {in: {type: input}, me: {type: http, settings: {connection: desk, url: '"+api.URL+"'}}}, edges: [{from: in, to: me}]}")
	s.expect(call{route: "POST /graphs/me/runs", body: `{}`, status: 422, code: "secret_required", detail: "desk"})
	failed := s.expect(call{route: "POST /graphs/me/runs?wait=60s", body: `{"secrets":{"desk":"expired"}}`, status: 200, want: fields{"status": `"failed"`}})
	retry := "POST /runs/" + failed.text("id") + "/retry?wait=60s"
	s.expect(call{route: retry, body: `{}`, status: 422, code: "secret_required"})
	s.expect(call{route: retry, body: `{"secrets":{"desk":"` + token + `"}}`, status: 200, want: fields{"status": `"succeeded"`}})
	s.notOnDisk(token)
}
