package runtime

import (
	"net/url"
	"strings"
	"testing"

	"tenon/nodes"
)

// FuzzConnectionAddress holds that a password in a base_url is never left in one that is accepted, since that is shown.
func FuzzConnectionAddress(f *testing.F) {
	for _, seed := range [][2]string{
		{"postgres://me:", "@h/db"}, {"postgres://h/db?user=me&password=", "&sslmode=require"}, {"postgres://me@h/db?pass%77ord=", ""},
		{"https://me:a@", "@h/"}, {"smtp://me:", "#@h"}, {"https://", "@h"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		const password = "hush4711"
		given, err := url.Parse(before + password + after)
		if err != nil || strings.Contains(before+after, password) {
			return
		}
		for kind := range connectionPurposes {
			r := tidy(nodes.Connection{Type: kind, BaseURL: before + password + after})
			inUser, _ := given.User.Password()
			isPassword := strings.Contains(inUser, password) || kind == "postgres" && strings.Contains(given.Query().Get("password"), password)
			if r.check(); r.faults == nil && isPassword && strings.Contains(r.BaseURL, password) {
				t.Errorf("a %s connection keeps %q", kind, r.BaseURL)
			}
		}
	})
}
