package curl_test

import (
	"fmt"
	"strings"
	"testing"

	"tenon/graph"
	"tenon/nodes/builtin"
	"tenon/nodes/tool/curl"
)

// Each credential in these commands is, or holds, S3CRET.
var commands = []struct {
	name, command, settings string
	notes                   []string
}{
	{"a bare URL", `curl https://a.test/x`, `{"method":"GET","url":"https://a.test/x"}`, nil},
	{
		"Chrome", `curl 'https://a.test/api?q=a%20b' \
  -H 'accept: */*' \
  -H 'authorization: Bearer S3CRET' \
  -H 'content-type: application/json' \
  -b 'sid=S3CRET' \
  -H 'sec-ch-ua: "Chromium";v="140"' \
  -H 'sec-fetch-mode: cors' \
  --data-raw $'{"id":9007199254740993,"say":"it\'s 100% \\"so\\"\u0021\\n"}'`,
		`{"body":{"id":9007199254740993,"say":"it's 100% \"so\"!\n"},"headers":{"Accept":"*/*"},"method":"POST","url":"https://a.test/api?q=a%20b"}`,
		[]string{"Authorization was left out", "--cookie was left out", "Sec-*"},
	},
	{
		"Firefox", `curl 'https://a.test/' --compressed -X PUT -H 'Accept-Encoding: gzip, br' -H 'Content-Type: text/plain' -H 'Cookie: a=S3CRET' -H 'X-Empty;' --data-raw $'caf\xe9 \ud83d\ude00 \\xe9'`,
		`{"body":"café 😀 \\xe9","body_type":"text","headers":{"Content-Type":"text/plain","X-Empty":""},"method":"PUT","url":"https://a.test/"}`,
		[]string{"Latin-1", "Accept-Encoding", "Cookie was left out"},
	},
	{
		"a browser's upload", `curl https://a.test -H 'content-type: multipart/form-data; boundary=--B' --data-raw $'----B\r\nContent-Disposition: form-data; name="t"\r\n\r\nhi\r\n----B\r\nContent-Disposition: form-data; name="f"; filename="a.png"\r\nContent-Type: image/png\r\n\r\n\r\n----B--\r\n'`,
		`{"body":{"f":"{{ input.file }}","t":"hi"},"body_type":"multipart","method":"POST","url":"https://a.test"}`, []string{`"a.png" was not read`},
	},
	{
		"a manual's form, with a prompt, CRLF and stray spaces", "\uFEFF$ curl -sSLXPOST --url https://a.test/pay \\\r\n  -u S3CRET: \\ \r\n\u00a0 -d amount=5 -d 'tag[]=a&tag[]=b' --data-urlencode \"note=a&b \\\"c\\\"\"\r\n",
		`{"body":{"amount":"5","note":"a&b \"c\"","tag[]":["a","b"]},"body_type":"form","method":"POST","url":"https://a.test/pay"}`, []string{"--user was left out"},
	},
	{
		"data as a query", `curl -G 'https://u:S3CRET@a.test/s?api_key=S3CRET&page_token=2#top' -d n=1 --data-urlencode 'q=a b' --url-query z=é -m 2.5 --retry 3 -o out.pdf`,
		`{"method":"GET","response":"file","retries":3,"timeout":"2.5s","url":"https://a.test/s?page_token=2&z=%C3%A9&n=1&q=a+b"}`, []string{"user and password", "api_key was left out"},
	},
	{
		"keys under many names", `curl https://a.test/bot12:S3CRETS3CRETS3CRETS3CRET/get -H "X-Api-Key: $S3CRET" -H 'PRIVATE-TOKEN: S3CRET' -H 'X-Mine: Bearer S3CRET' -H S3CRET -A me`,
		`{"headers":{"User-Agent":"me"},"method":"GET","url":"https://a.test/bot{secret}/get"}`, []string{"not expanded", "X-Api-Key", "Private-Token", "X-Mine", "Name: value", "URL's path"},
	},
	{
		"braces", `curl --json '{"{{k}}": ["{{ input.x }}"]}' 'https://a.test/{{id}}' -H 'X-A: {{{b' | jq .`,
		`{"body":{"{{k}}":["{{ \"{{\" }} input.x }}"]},"headers":{"Accept":"application/json","X-A":"{{ \"{{\" }}{b"},"method":"POST","url":"https://a.test/%7B%7Bid}}"}`, []string{"What follows"},
	},
	{
		"parts", `curl https://a.test -H 'Content-Type: multipart/form-data' -F 'f=@"a.png";type=image/png' -F f=@b.png --form 'm="x"' --form-string 'at=@home'`,
		`{"body":{"at":"@home","f":["{{ input.file }}","{{ input.file2 }}"],"m":"x"},"body_type":"multipart","method":"POST","url":"https://a.test"}`, []string{"type or filename", "a.png", "b.png"},
	},
	{"an upload", `curl -T a.zip https://a.test/a.zip`, `{"body":"{{ input.file }}","body_type":"file","method":"PUT","url":"https://a.test/a.zip"}`, []string{"a.zip"}},
	{
		"a here-document", "curl localhost:9200/_search -XGET -k --proxy p:1 -d @- <<'EOF'\n{\"a\": \"$1\\\\\",\n \"password\": \"x\"}\nEOF",
		`{"body":{"a":"$1\\","password":"x"},"method":"POST","url":"http://localhost:9200/_search"}`, []string{"--insecure", "--proxy", "no scheme", "called it a form", "may be a credential", "no body with GET"},
	},
	{
		"a command is not run", `curl https://a.test -H 'Content-Type: application/json' -d "{\"at\": $(date)}"`,
		`{"body":"{\"at\": $(date)}","body_type":"text","headers":{"Content-Type":"application/json"},"method":"POST","url":"https://a.test"}`, []string{"not expanded", "kept as text"},
	},
	{"data that is no form", `curl https://a.test -d 50%`, `{"body":"50%","body_type":"text","headers":{"Content-Type":"application/x-www-form-urlencoded"},"method":"POST","url":"https://a.test"}`, nil},
	{"no data", `curl -d '' https://a.test/\?a\=1`, `{"method":"POST","url":"https://a.test/?a=1"}`, nil},
	{"a head", `curl.exe -I -- https://a.test`, `{"method":"HEAD","url":"https://a.test"}`, nil},
}

func TestImport(t *testing.T) {
	for _, c := range commands {
		t.Run(c.name, func(t *testing.T) {
			settings, notes, err := curl.Import(c.command)
			got := string(graph.JSON(settings))
			if err != nil || got != c.settings {
				t.Errorf("got %s (%v)\nwant %s", got, err, c.settings)
			}
			if len(notes) != len(c.notes) || strings.Contains(fmt.Sprint(notes), "S3CRET") {
				t.Fatalf("the notes are %q, want %q", notes, c.notes)
			}
			for i, note := range notes {
				if !strings.Contains(note, c.notes[i]) {
					t.Errorf("the note %q lacks %q", note, c.notes[i])
				}
			}
			compiles(t, settings)
		})
	}
}

func TestWhatCannotBeImported(t *testing.T) {
	for command, message := range map[string]string{
		"":                                   "starts with curl",
		"wget https://a.test":                "starts with curl",
		"curl -s":                            "no URL",
		"curl 'https://a.test":               "closing quote",
		"curl https://a.test -H":             "--header needs a value",
		"curl https://a.test?a=1&b=2":        "in quotes",
		"curl https://a.test\n  -d a=1":      "line 2",
		"curl https://a.test --new S3CRET":   "2 words",
		"curl https://a.test/<id>/x":         "placeholder",
		"curl ftp://u:S3CRET@a.test":         "not an http or https address",
		"curl -X PURGE https://a.test":       `not "PURGE"`,
		"curl https://a.test -d a=1 -F b=2":  "one body",
		"curl -Z https://a.test":             "-Z",
		"curl ^\"https://a.test^\" ^\r\n -H": "for bash",
	} {
		if _, _, err := curl.Import(command); err == nil || !strings.Contains(err.Error(), message) || strings.Contains(err.Error(), "S3CRET") {
			t.Errorf("%q gave %v, want %q", command, err, message)
		}
	}
}

func compiles(t *testing.T, settings map[string]any) {
	const document = `{"version": 1, "name": "g", "nodes": {"in": {"type": "input"}, "n": {"type": "http", "settings": %s}}, "edges": [{"from": "in", "to": "n"}]}`
	if _, report := graph.Compile(fmt.Appendf(nil, document, graph.JSON(settings)), builtin.Registry(), nil); len(report.Problems) > 0 {
		t.Errorf("the settings %s have problems: %v", graph.JSON(settings), report.Problems)
	}
}

// FuzzImport holds that a command is refused, or gives settings that compile.
func FuzzImport(f *testing.F) {
	for _, c := range commands {
		f.Add(c.command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if settings, _, err := curl.Import(command); err == nil {
			compiles(t, settings)
		}
	})
}
