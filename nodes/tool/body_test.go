package tool_test

import (
	"encoding/xml"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tenon/nodes"
	"tenon/runtime"
)

func TestAJSONRequestKeepsItsPayload(t *testing.T) {
	r := newHTTPRig(t)
	run := r.run("http", "method: POST, url: '{{ input }}/a', query: {q: [1, null, b]}, headers: {X-A: 1}, body: {b: '<é>', a: null}, approval: always", "https://a.test")
	r.equal("the payload", string(run.Pending[0].Preview),
		`{"method":"POST","url":"https://a.test/a?q=1&q=b","headers":{"X-A":"1"},"body":{"a":null,"b":"<é>"},"host_from_data":true}`)
}

func TestBodiesOfEachType(t *testing.T) {
	r := newHTTPRig(t)
	file, err := r.Files().Put(t.Context(), nodes.Upload{Name: "a.png", Type: "image/png", Bytes: []byte("\x89PNG\x00\xff")})
	r.must(err)
	input := map[string]any{"say": "a&b=\"c\"\n", "id": 9007199254740993, "file": file}
	for _, c := range []struct{ settings, contentType, body string }{
		{`body_type: form, body: {say: '{{ input.say }}', id: '{{ input.id }}', tag: [x, y], none: null, o: {k: 1}}`,
			"application/x-www-form-urlencoded", "id=9007199254740993&o=%7B%22k%22%3A1%7D&say=a%26b%3D%22c%22%0A&tag=x&tag=y"},
		{`body_type: text, body: 'Say {{ input.say }}'`, "text/plain; charset=utf-8", "Say a&b=\"c\"\n"},
		{`body_type: text, body: 'a={{ input.say }}', headers: {content-type: application/x-www-form-urlencoded}`, "application/x-www-form-urlencoded", "a=a%26b%3D%22c%22%0A"},
		{`body_type: text, body: '{"a": "\"{{ input.say }}", "b": {{ input.say }}}', headers: {Content-Type: application/x-ndjson}`,
			"application/x-ndjson", `{"a": "\"a&b=\"c\"\n", "b": "a&b=\"c\"\n"}`},
		{`body_type: file, body: '{{ input.file }}'`, "image/png", "\x89PNG\x00\xff"},
	} {
		r.answer("")
		run := r.run("output.webhook", "url: $S, "+c.settings, input)
		if got := r.requests(); len(got) != 1 || got[0].body != c.body || got[0].header.Get("Content-Type") != c.contentType {
			t.Errorf("%s sent %q (%v)", c.settings, got, run.Error)
		}
	}

	r.answer("")
	const post = "method: POST, url: $S, "
	r.fails(r.run("http", post+"body_type: form, body: {f: '{{ input.file }}'}", input), "expression_failed", "use body_type: multipart")
	r.fails(r.run("http", post+"body_type: multipart, body: '{{ input.file }}'", input), "expression_failed", "an object of names")
	r.fails(r.run("http", post+"body_type: file, body: '{{ input.say }}'", input), "expression_failed", "is not a file")
	forged := fmt.Sprintf(`{name: a, size: 1, digest: '%s', type: "%%s"}`, strings.Repeat("a", 64))
	r.fails(r.run("http", post+"body_type: file, body: "+fmt.Sprintf(forged, "a/b"), nil), "unknown_file", "upload it first")
	r.fails(r.run("http", post+"body_type: multipart, body: {f: "+fmt.Sprintf(forged, `a/b\r\nX: y`)+"}", nil), "expression_failed", "not a media type")
	r.equal("requests", len(r.requests()), 0)
}

func TestAMultipartBodyIsSentAgainByteForByte(t *testing.T) {
	r := newHTTPRig(t)
	file, err := r.Files().Put(t.Context(), nodes.Upload{Name: `é "1".txt`, Type: "text/plain", Bytes: []byte("the file's bytes")})
	r.must(err)
	r.serve(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	run := r.run("http", "method: POST, url: $S, body_type: multipart, body: {doc: '{{ [input, [input, nil]] }}', z: 'a {{ input.size }}'}", file)
	r.must(r.Decide(t.Context(), run.ID, runtime.Decision{ID: run.Pending[0].ID, Decision: runtime.Resend}, "tester"))
	run, err = r.Advance(t.Context(), run.ID)
	r.must(err)

	got := r.requests()
	r.equal("the second request", got[1], got[0])
	_, parameters, _ := mime.ParseMediaType(got[0].header.Get("Content-Type"))
	var parts []string
	for reader := multipart.NewReader(strings.NewReader(got[0].body), parameters["boundary"]); ; {
		part, err := reader.NextPart()
		if err != nil {
			break
		}
		content, _ := io.ReadAll(part)
		parts = append(parts, strings.Join([]string{part.FormName(), part.FileName(), part.Header.Get("Content-Type"), string(content)}, "|"))
	}
	const doc = `doc|é "1".txt|text/plain|the file's bytes`
	r.equal("the parts", parts, []string{"z|||a 16", doc, doc})
	if preview := gjson.GetBytes(run.Pending[0].Preview, "body.doc.0.digest").Str; preview != file.Digest || strings.Contains(r.journal(run), "file's bytes") {
		t.Errorf("the journal is %s", r.journal(run))
	}
}

func TestValuesCannotChangeAnXMLBody(t *testing.T) {
	r := newHTTPRig(t)
	const settings = "method: POST, url: $S, headers: {Content-Type: text/xml}, body_type: text, body: "
	for _, value := range []string{`</b><admin/>&amp; "' c="`, "]]><admin/>", "a]]", "a & b\n"} {
		r.answer("")
		r.result(settings+`'<?xml version="1.0"?><!-- it''s --><a t="x>{{ input }}"><b>{{ input }}</b><c><![CDATA[{{ input }}>]]></c>{{ raw("<d>1</d>") }}</a>'`, value)
		var got struct {
			T    string     `xml:"t,attr"`
			B    string     `xml:"b"`
			C    string     `xml:"c"`
			D    string     `xml:"d"`
			More []struct{} `xml:",any"`
		}
		r.must(xml.Unmarshal([]byte(r.requests()[0].body), &got))
		r.equal(r.requests()[0].body, []any{got.T, got.B, got.C, got.D, len(got.More)}, []any{"x>" + value, value, value + ">", "1", 0})
	}
	for _, body := range []string{"{{ input }}", "<{{ input }}/>", `<a b="c" {{ input }}/>`, "<a><!-- {{ input }} --></a>"} {
		r.fails(r.run("http", settings+"'"+body+"'", "x"), "expression_failed", "raw()")
	}
}
