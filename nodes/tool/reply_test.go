package tool_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"tenon/nodes"
)

func TestRepliesInEachForm(t *testing.T) {
	r := newHTTPRig(t)
	ascii := strings.Repeat(" ", 2000)
	for _, c := range []struct{ settings, contentType, body, want string }{
		{"", "application/octet-stream", `{"a": 1}`, `{"a":1}`},
		{"", "application/octet-stream", "BMW,3", `"BMW,3"`},
		{"", "image/svg+xml", "<svg/>", `"<svg/>"`},
		{"", "application/octet-stream", "\xff\xfeh\x00i\x00", `"hi"`},
		{"", "text/html", `<meta charset="shift_jis">` + "\x93\xfa", `"<meta charset=\"shift_jis\">日"`},
		{"", "text/html", ascii + "é", `"` + ascii + `é"`},
		{"response: text", "application/json", `{"a": 1}`, `"{\"a\": 1}"`},
		{"response: json", "text/plain", `7`, `7`},
		{"response: xml", "text/xml", "<?xml version='1.0' encoding='windows-1251'?><a>\xe4\xe0</a>", `{"a":"да"}`},
		{"response: xml", "text/xml; charset=utf-8", "<?xml version='1.0' encoding='ISO-8859-1'?><a>é</a>", `{"a":"é"}`},
		{
			"response: xml, xml_lists: [one]", "text/xml",
			`<s:a xmlns:s="urn:s" id="007"> <b>1</b><b k="v"><![CDATA[<2>]]></b><one/><p>A <i>fine</i> day</p></s:a>`,
			`{"s:a":{"@id":"007","b":["1",{"#text":"<2>","@k":"v"}],"one":[""],"p":"A <i>fine</i> day"}}`,
		},
		{"response: xml, connection: api", "text/xml", "<a>&#107;" + httpKey[1:] + "</a>", `{"a":"[secret]"}`},
		{"response: readable", "text/plain", "a < b", `{"author":"","language":"","published":"","site":"","text":"a < b","title":""}`},
		{"response: feed, method: HEAD", "text/xml", "", `null`},
	} {
		r.answer(c.body, "Content-Type", c.contentType)
		r.equal(c.settings+" of "+c.contentType, r.result("url: $S, "+c.settings, nil).Get("body").Raw, c.want)
	}
	for _, c := range []struct{ response, body, message string }{
		{"json", "<h1>Log in</h1>", `it starts "<h1>Log in`},
		{"xml", `<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>`, "&e;"},
		{"xml", strings.Repeat("<a>", 300) + strings.Repeat("</a>", 300), "nested more than 200"},
		{"readable", "%PDF-1.7", "use response: file"},
	} {
		r.answer(c.body)
		r.fails(r.run("http", "url: $S, response: "+c.response, nil), "invalid_reply", c.message)
	}
}

func TestAPageAsReadableText(t *testing.T) {
	r := newHTTPRig(t)
	paragraph := strings.TrimSpace(strings.Repeat("The ferry leaves the north pier at nine, if the wind allows. ", 6))
	r.answer(`<!doctype html><html lang="en"><meta charset="iso-8859-1"><title>Caf`+"\xe9"+` timetable</title><meta name="author" content="Harbour office">
<meta property="article:published_time" content="2025-01-06T10:00:00+01:00"><script>track()</script>
<nav><a href="/">Home</a></nav><article><p>`+paragraph+`</p><p>`+paragraph+`</p></article><footer>Cookies</footer>`, "Content-Type", "text/html")
	r.equal("the page", r.result("url: $S, response: readable", nil).Get("body").Value(), map[string]any{
		"title": "Café timetable", "text": paragraph + "\n\n" + paragraph, "author": "Harbour office", "language": "en", "site": "", "published": "2025-01-06T09:00:00Z",
	})
}

func TestABinaryReplyIsAFile(t *testing.T) {
	r := newHTTPRig(t)
	const png = "\x89PNG\r\n\x1a\n\x00\xff"
	for _, c := range []struct{ settings, contentType, disposition, body, want string }{
		{"url: '$S/pics/a%20b.png?v=1'", "image/png", "", png, "a b.png image/png"},
		{"url: $S/", "application/octet-stream", "", png, "file image/png"},
		{"url: $S/x", "application/pdf; charset=utf-8", "attachment; filename*=UTF-8''%C3%A9.pdf", "%PDF", "é.pdf application/pdf"},
		{"url: $S/x, response: file", "text/csv; charset=latin1", `attachment; filename="../../.a.csv"`, "caf\xe9", "a.csv text/csv"},
	} {
		r.answer(c.body, "Content-Type", c.contentType, "Content-Disposition", c.disposition)
		body := r.result(c.settings, nil).Get("body")
		data, err := r.Files().Read(t.Context(), nodes.File{Digest: body.Get("digest").Str})
		r.must(err)
		r.equal(c.settings, []any{body.Get("name"), body.Get("type"), string(data)}, []string{c.want, c.body})
	}
	r.answer("key: " + httpKey)
	r.equal("the size of an echoed key", r.result("url: $S, response: file, connection: api", nil).Get("body.size"), len("key: [secret]"))
}

func TestAReplysSizeIsCapped(t *testing.T) {
	r := newHTTPRig(t)
	r.answer(strings.Repeat("a", 1000))
	r.equal("a reply at the limit", len(r.result("url: $S, max_size: 1kB", nil).Get("body").Str), 1000)
	r.fails(r.run("http", "url: $S, max_size: 999", nil), "too_large", "larger than 999 B")

	r.serve(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		_, _ = io.WriteString(zipped, strings.Repeat("a", 100_000))
		_ = zipped.Close()
	})
	for _, settings := range []string{"url: $S", "url: $S, headers: {Accept-Encoding: gzip}"} {
		r.fails(r.run("http", settings+", max_size: 10kB", nil), "too_large", "10 kB")
		r.equal(settings, len(r.result(settings, nil).Get("body").Str), 100_000)
	}

	// The rest of this reply never comes, so only its stated length can refuse it.
	for contentType, limit := range map[string]string{"text/plain": "5.0 MiB", "image/png": "25 MiB"} {
		r.serve(func(w http.ResponseWriter, request *http.Request) {
			w.Header().Set("Content-Type", contentType)
			w.Header().Set("Content-Length", fmt.Sprint(30<<20))
			_, _ = w.Write(make([]byte, 8<<10))
			<-request.Context().Done()
		})
		r.fails(r.run("http", "url: $S, retries: 0, timeout: 10s", nil), "too_large", limit)
	}
}

func TestAWritesStatusSettlesIt(t *testing.T) {
	r := newHTTPRig(t)
	for settings, want := range map[string]string{"max_size: 2": "null", "response: json": `"Saved."`} {
		r.answer("Saved.")
		result := r.result("url: $S, method: POST, "+settings, nil)
		r.equal(settings, []any{result.Get("body").Raw, result.Get("body_error").Exists(), len(r.requests())}, []any{want, true, 1})
	}
	r.serve(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "No such feed.", http.StatusNotFound) })
	r.fails(r.run("http", "url: $S, response: file", nil), "http_status", "No such feed.")
}

func TestASecretInThePath(t *testing.T) {
	r := newHTTPRig(t, "bot: {type: http, base_url: '$S/bot{secret}', api_key: '12:"+httpKey+"'}")
	r.serve(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.RawQuery == "" {
			w.Header().Set("Link", "<"+r.url+request.URL.Path+"?p=2>; rel=next")
		}
	})
	run := r.run("http", "url: '$S/bot{secret}/{{ input }}', connection: bot, paginate: link", "list")
	r.equal("the requests", r.uris(), []string{"/bot12:" + httpKey + "/list", "/bot12:" + httpKey + "/list?p=2"})
	if strings.Contains(r.journal(run), httpKey) {
		t.Errorf("the journal is %s", r.journal(run))
	}
}
