package web

import "testing"

func TestImportingACurlCommand(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.expect(call{
		route: "POST /curl", body: `{"command": "curl https://a.test --json '{\"id\": ` + bigID + `}'"}`,
		status: 200, want: fields{"settings.method": `"POST"`, "settings.body.id": bigID, "notes": `[]`},
	})
	s.expect(call{route: "POST /curl", body: `{"command": "wget https://a.test"}`, status: 422, code: "invalid_command", detail: "starts with curl"})
	s.expect(call{route: "POST /curl", header: anonymous, body: `{"command": "curl https://a.test"}`, status: 401})
}
