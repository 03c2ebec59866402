package main

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAPasswordIsResetBesideARunningServer(t *testing.T) {
	o, s := serving(t, "echo")
	setup := `{"token": "` + s.expect(`/setup#(\w+)\n`) + `", "email": "admin@example.com", "password": "a forgotten password"}`
	s.must("POST", "/setup", setup)

	wrong := o.start("reset-password", "other@example.com")
	wrong.expect(`(the admins are admin@example.com)`)
	wrong.exits(exitFailed)
	reset := o.start("reset-password", "Admin@example.com", "--public-url", s.url)
	token := reset.expect(s.url + `/join#(\w+)\n`)
	reset.exits(0)

	if status, answer := s.call("POST", "/join", "", `{"token": "`+token+`", "password": "a new password"}`); status != 200 {
		t.Fatalf("got %d %s", status, answer)
	}
	for password, want := range map[string]int{"a forgotten password": 401, "a new password": 200} {
		if status, answer := s.call("POST", "/session", "", `{"email": "admin@example.com", "password": "`+password+`"}`); status != want {
			t.Errorf("%s gets %d %s", password, status, answer)
		}
	}
	if actors := gjson.GetBytes(s.must("GET", "/audit?action=person.reset_link_made", ""), "entries.#.actor").Raw; !strings.Contains(actors, atTerminal) {
		t.Errorf("the link was made by %s", actors)
	}
}
