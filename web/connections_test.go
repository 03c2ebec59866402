package web

import (
	"strings"
	"testing"

	"tenon/nodes/model/modeltest"
)

func TestASecretGoesOnlyToItsConnection(t *testing.T) {
	const secret = "sk-never-shown-again"
	s := newSite(t, modeltest.Reply{Text: "It shipped."})
	address := `"type":"openai_compatible","base_url":"` + s.model.URL + `"`
	s.publish("desk", strings.Replace(desk, "local/small", "hosted/small", 1))
	run := call{route: "POST /graphs/desk/runs?wait=60s", body: `{"input":{"id":7}}`, status: 200, want: fields{"status": `"succeeded"`}}

	for _, c := range []call{
		{route: run.route, body: run.body, status: 422, code: "unknown_connection", detail: "hosted"},
		{route: "PUT /connections/hosted", body: `{"type":"ftp","api_key":"` + secret + `"}`, status: 422, code: "invalid_request", detail: "body.type"},
		{route: "PUT /connections/hosted", body: `{"api_key":"` + secret + `"`, status: 400, code: "invalid_body"},
		{route: "PUT /connections/hosted", body: `{"type":"http","base_url":"nowhere","api_key":"` + secret + `"}`, status: 422, code: "invalid_connection", detail: "base_url"},
		{route: "PUT /connections/hosted", body: `{` + address + `,"api_key":"` + secret + `"}`, status: 200, want: fields{"has_api_key": "true"}},
		{route: "PUT /connections/hosted", body: `{` + address + `}`, status: 200, want: fields{"has_api_key": "true"}},
		{route: "GET /connections", status: 200, want: fields{"connections.#.name": `["hosted","local"]`, "connections.#.source": `["stored","file"]`}},
		run,
		{route: "PUT /connections/local", body: `{` + address + `}`, status: 409, code: "connection_in_file"},
		{route: "DELETE /connections/local", status: 409, code: "connection_in_file"},
	} {
		if a := s.expect(c); strings.Contains(a.body, secret) {
			t.Errorf("%s shows the secret: %s", c.route, a.body)
		}
	}
	if got := s.model.Requests()[0].Header.Get("Authorization"); got != "Bearer "+secret {
		t.Errorf("the model was sent %q", got)
	}
	s.notOnDisk(secret)
	s.expect(call{route: "DELETE /connections/hosted", status: 204})
	s.expect(call{route: "DELETE /connections/hosted", status: 404, code: "not_found", detail: "hosted"})
}

func TestAModelsConnectionIsSavedWhole(t *testing.T) {
	s := newSite(t)
	for _, c := range []call{
		{route: "PUT /connections/claude", body: `{"type":"anthropic","api_key":"k"}`, status: 200, want: fields{"type": `"anthropic"`}},
		{route: "PUT /connections/home", body: `{"type":"openai_compatible","preset":"ollama","price":{"input":0,"output":0.5},"context_tokens":8192}`, status: 200,
			want: fields{"preset": `"ollama"`, "price.input": "0", "price.output": "0.5", "context_tokens": "8192"}},
		{route: "PUT /connections/home", body: `{"type":"openai","price":{"input":1}}`, status: 422, code: "invalid_request", detail: "output"},
	} {
		s.expect(c)
	}
}

func TestEachTypeIsSavedThroughTheAPIButACommand(t *testing.T) {
	const secret = "never-shown-again"
	s := newSite(t)
	for _, c := range []call{
		{route: "PUT /connections/db", body: `{"type":"postgres","base_url":"postgres://me:` + secret + `@db.example/shop"}`, status: 200,
			want: fields{"base_url": `"postgres://db.example/shop"`, "username": `"me"`, "has_password": "true"}},
		{route: "PUT /connections/mail", body: `{"type":"smtp","base_url":"smtp://mail.example:587","username":"me","password":"` + secret + `","from":"me@shop.example"}`,
			status: 200, want: fields{"from": `"me@shop.example"`, "has_password": "true"}},
		{route: "PUT /connections/chat", body: `{"type":"slack","api_key":"` + secret + `"}`, status: 200, want: fields{"has_api_key": "true"}},
		{route: "PUT /connections/tools", body: `{"type":"mcp","base_url":"https://tools.example/mcp","auth":"header","auth_name":"X-Key","api_key":"` + secret + `","trust_hints":true}`,
			status: 200, want: fields{"auth": `"header"`, "auth_name": `"X-Key"`, "trust_hints": "true"}},
		{route: "PUT /connections/tools", body: `{"type":"mcp","command":"serve","env":{"KEY":"` + secret + `"}}`, status: 422, code: "invalid_connection", detail: "operator's connections file"},
		{route: "GET /connections", status: 200, want: fields{"connections.#.name": `["chat","db","local","mail","tools"]`}},
	} {
		if a := s.expect(c); strings.Contains(a.body, secret) {
			t.Errorf("%s shows the secret: %s", c.route, a.body)
		}
	}
	s.notOnDisk(secret)
}
