package nodes_test

import (
	"testing"

	"tenon/nodes"
)

func TestMaskHidesEachSpellingOfASecret(t *testing.T) {
	conn := nodes.Connection{
		Username: "me", Password: "p@ss w/rd%41", ClientSecret: "client-secret",
		Env: map[string]string{"LONGER": "client-secret-and-more", "SHORT": "1", "SITE": "https://wiki.example/", "HOOK": "https://chat.example/T0/x"},
	}
	for text, want := range map[string]string{
		"p@ss w/rd%41.":                                    "[secret].",
		"?a=p%40ss+w%2Frd%2541&b=1":                        "?a=[secret]&b=1",
		"/p@ss%20w%2frd%2541/":                             "/[secret]/",
		"p%2540ss%2520w%252Frd%252541":                     "[secret]",
		`"p@ss w\/rd%41"`:                                  `"[secret]"`,
		"Basic bWU6cEBzcyB3L3JkJTQx":                       "Basic [secret]",
		"client-secret-and-more, 1":                        "[secret], 1",
		"https://wiki.example/7 https://chat.example/T0/x": "https://wiki.example/7 [secret]",
		"client%2Dsecret client-secret":                    "[secret] [secret]",
		`100% p@ss w/rd \ + %4`:                            `100% p@ss w/rd \ + %4`,
	} {
		if got := conn.Mask(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
