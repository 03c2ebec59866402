package tool_test

import (
	"strings"
	"testing"
)

func TestFeedsOfEveryKindReadAlike(t *testing.T) {
	r := newHTTPRig(t)
	want := `{"items":[{"author":"Harbour office","content":"Gale warning.\n\nNo boats.","id":"urn:n:1","link":"` + r.url + `/n/1",` +
		`"published":"2025-01-06T14:30:00Z","summary":"Wind & rain","title":"Café <closed>"}],"link":"https://port.test/","title":"Notices"}`
	const rss = `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:d="http://purl.org/dc/elements/1.1/" xmlns:atom="http://www.w3.org/2005/Atom"><channel>
<atom:link href="/self" rel="self"/><title>Notices</title><link>https://port.test/</link>
<item><media:title>Photo</media:title><title>Café &lt;closed&gt;</title><link> /n/1 </link><guid isPermaLink="false">urn:n:1</guid>
<description>&lt;b&gt;Wind&lt;/b&gt; &amp;amp; rain</description><d:creator>Harbour office</d:creator><pubDate>Mon, 6 Jan 2025 09:30:00 EST</pubDate>
<content:encoded><![CDATA[<p>Gale warning.</p><script>x()</script><p>No boats.</p>]]></content:encoded></item></channel></rss>`
	for name, text := range map[string]string{
		"RSS 2":                   rss,
		"a BOM and CRLF":          "\uFEFF\r\n" + strings.ReplaceAll(rss, "\n", "\r\n"),
		"declared Latin-1":        strings.NewReplacer("UTF-8", "ISO-8859-1", "é", "\xe9").Replace(rss),
		"wrongly declared UTF-16": strings.Replace(rss, "UTF-8", "utf-16", 1),
		"sloppy":                  strings.NewReplacer("é", "&eacute;\x0b", "&amp;amp;", "&", "&lt;b&gt;Wind&lt;/b&gt;", "<b>Wind</b>").Replace(rss),
		"RSS 1": `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>Notices</title><link>https://port.test/</link><items/></channel>
<item rdf:about="urn:n:1"><title>Café &lt;closed></title><link>/n/1</link><description>Wind &amp; rain</description><dc:creator>Harbour office</dc:creator>
<dc:date>2025-01-06T15:30+01:00</dc:date><content:encoded>&lt;p>Gale warning.&lt;p>No boats.</content:encoded></item></rdf:RDF>`,
		"Atom": `<feed xmlns="http://www.w3.org/2005/Atom"><title>Notices</title><link rel="self" href="/self"/><link href="https://port.test/"/>
<author><name>Harbour office</name></author><entry xml:base="/n/"><id>urn:n:1</id><title>Café &lt;closed></title>
<link rel="edit" href="x"/><link rel="alternate" href="1"/><summary type="html">Wind &amp;amp; rain</summary><updated>2025-01-06T14:30:00.5Z</updated>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Gale warning.</p><p>No boats.</p></div></content></entry></feed>`,
		"JSON Feed": `{"version": "https://jsonfeed.org/version/1.1", "title": "Notices", "home_page_url": "https://port.test/", "authors": [{"name": "Harbour office"}],
"items": [{"id": "urn:n:1", "title": "Café <closed>", "url": "/n/1", "summary": "Wind & rain", "content_html": "<p>Gale warning.<p>No boats.", "date_published": "2025-01-06T06:30:00-08:00"}]}`,
	} {
		r.answer(text, "Content-Type", "application/octet-stream")
		r.equal(name, r.result("url: $S/feed, response: feed", nil).Get("body").Raw, want)
	}
}

func (r *httpRig) feedItems(field string, items ...string) []string {
	r.answer("<rss><channel><item>" + strings.Join(items, "</item><item>") + "</item></channel></rss>")
	var values []string
	for _, item := range r.result("url: $S, response: feed", nil).Get("body.items").Array() {
		values = append(values, item.Get(field).Str)
	}
	return values
}

func TestFeedItemsKeepTheirIDs(t *testing.T) {
	r := newHTTPRig(t)
	const log = "<link>https://a.test/log</link>"
	items := []string{"<link>https://a.test/1</link>", log + "<title>v1</title>", log + "<title>v2</title>", "<description>Bare</description>"}
	first := r.feedItems("id", items...)
	if first[0] != "https://a.test/1" || first[1] == first[2] || len(first[3]) != 32 {
		t.Errorf("the ids are %q", first)
	}
	r.equal("once a newer item is in front", r.feedItems("id", append([]string{"<title>New</title>"}, items...)...)[1:], first)

	r.answer(`{"version": "https://jsonfeed.org/version/1", "items": [{"id": 9007199254740993}]}`)
	r.equal("a number", r.result("url: $S, response: feed", nil).Get("body.items.0.id").Raw, `"9007199254740993"`)
}

func TestFeedTimesAreNeverGuessed(t *testing.T) {
	r := newHTTPRig(t)
	const noon = "2025-01-06T12:00:00Z"
	var items, want []string
	for written, time := range map[string]string{
		"Mon, 06 Jan 2025 12:00:00 GMT": noon, "06 Jan 25 13:00 +0100": noon, "Monday, 6 January 2025 04:00:00 PST": noon,
		"Mon, 06 Jan 2025 12:00:00 Z": noon, "2025-01-06 12:00:00": noon, "Mon, 06 Jan 2025 21:00:00 +09:00": noon, "Mon, 06 Jan 2025 12:00:00 -0000": noon,
		"2025-01-06": "2025-01-06T00:00:00Z", "Mon, 06 Jan 2025 12:00:00 IST": "", "01/06/2025": "", "yesterday": "", "": "",
	} {
		items, want = append(items, "<pubDate>"+written+"</pubDate>"), append(want, time)
	}
	for i, got := range r.feedItems("published", items...) {
		r.equal(items[i], got, want[i])
	}
}

func TestWhatIsNoFeedFails(t *testing.T) {
	r := newHTTPRig(t)
	for text, message := range map[string]string{
		"<html><body>Log in</body></html>": "its root is <html>", `{"items": []}`: "not that of JSON Feed",
		"<rss><channel><item><title>Cut": "not closed", "": "one root element",
	} {
		r.answer(text)
		r.fails(r.run("http", "url: $S, response: feed", nil), "invalid_reply", message)
	}
	r.answer("<rss><channel><title>Quiet</title></channel></rss>")
	r.equal("no items", r.result("url: $S, response: feed", nil).Get("body.items").Raw, "[]")
}
