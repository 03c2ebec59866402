package nodes_test

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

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
		`"p\\u0040ss w\\\/rd%41"`:                          `"[secret]"`,
		"<b>p&#64;ss w&#x2F;rd%41</b>":                     "<b>[secret]</b>",
		"client%2Dsecret client-secret":                    "[secret] [secret]",
		`100% p@ss w/rd \ + %4`:                            `100% p@ss w/rd \ + %4`,
	} {
		if got := conn.Mask(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

// FuzzMask holds that no usual encoding of a secret is left, and that a stream is masked as its whole is, however it is cut.
func FuzzMask(f *testing.F) {
	f.Add(`p@ss w/rd%41`, "Bearer ", 1)
	f.Add(`a\b"c<d>&amp;%25+`, "x", 3)
	f.Add("mot-de-passe-é😀", "ab", 2)
	f.Add("sk-???>>>~~~sk-", "sk-???", 7)
	f.Fuzz(func(t *testing.T, secret, before string, size int) {
		if len(secret) < 8 || len(secret)+len(before) > 200 || !utf8.ValidString(secret) || strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return
		}
		masker, whole := nodes.Connection{APIKey: secret}.Masker(), []byte(before+secret+".")
		inJSON, _ := json.Marshal(secret)
		for _, text := range []string{
			string(whole), url.QueryEscape(secret), url.PathEscape(secret), string(inJSON), html.EscapeString(secret),
			base64.StdEncoding.EncodeToString(whole), base64.RawURLEncoding.EncodeToString(whole), url.QueryEscape(base64.StdEncoding.EncodeToString(whole)),
		} {
			masked := masker.Mask(text)
			if !strings.Contains(masked, nodes.Masked) || strings.Contains(strings.ReplaceAll(masked, nodes.Masked, "\x00"), secret) {
				t.Errorf("%q became %q", text, masked)
			}
			var streamed string
			write, end := masker.Stream(func(piece string) { streamed += piece })
			for rest := text; rest != ""; {
				n := min(len(rest), max(size, 1))
				write(rest[:n])
				rest = rest[n:]
			}
			if end(); streamed != masked {
				t.Errorf("%q was streamed as %q, and is %q", text, streamed, masked)
			}
		}
	})
}
