package tool

import (
	"encoding/json"
	"encoding/xml"
	"math/big"
	"net/http"
	"net/mail"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"tenon/graph"
)

// FuzzSQLTokens holds that no text is lost, that a quoted text is one token, and that no second statement passes for a read.
func FuzzSQLTokens(f *testing.F) {
	for _, seed := range []string{"SELECT 1", `SELECT e'\'', $a$ ; $a$, U&"x" /* /* ; */ */ -- ;`, "SELECT 'a'\n'b", "(WITH x AS (SELECT $1) TABLE x);", "SELECT \xff$"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) {
		var joined string
		for _, token := range sqlTokens(query) {
			joined += token.text
		}
		if joined != query {
			t.Errorf("%q was read as %q", query, joined)
		}
		if tokens := sqlTokens("'" + strings.ReplaceAll(query, "'", "''") + "'"); len(tokens) != 1 || tokens[0].kind != sqlString {
			t.Errorf("%q in quotes is %v", query, tokens)
		}
		if checkRawSQL("SELECT 1; DELETE "+query) == nil || checkRawSQL("SELECT set_config "+query) == nil {
			t.Errorf("what follows, %q, made a change pass for a read", query)
		}
	})
}

// FuzzMailbox holds that an address can add no line and no second recipient, and that the journal's copy of it is the same.
func FuzzMailbox(f *testing.F) {
	for _, seed := range []string{"ann@example.com", `"Ann, \"A\"" <ann@bücher.example>`, "a@b.test\r\nBcc: c@d.test", `"a b"@c.test`, "=?utf-8?q?A=0AB?= <a@b.test>", "g: a@b.test;"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseMailbox(text)
		named, namedErr := newMailbox(text, "ann@example.com")
		for box, accepted := range map[mailbox]bool{parsed: err == nil, named: namedErr == nil && utf8.ValidString(text)} {
			if !accepted {
				continue
			}
			all, err := mail.ParseAddressList(box.String())
			if err != nil || len(all) != 1 || strings.ContainsAny(box.String(), "\r\n") || strings.ContainsAny(box.Address, "<> ,") {
				t.Fatalf("%q gave %q: %v", text, box, err)
			}
			var again mailbox
			if err := json.Unmarshal(graph.JSON(box), &again); err != nil || again.Address != box.Address {
				t.Errorf("%q is read back as %q: %v", box, again, err)
			}
		}
	})
}

// FuzzReply holds that each way of reading a body gives an error or data that a run can hold, and that each item of a feed has an id.
func FuzzReply(f *testing.F) {
	for _, seed := range []string{
		`<a b="1"><c>x</c><c/>y<![CDATA[z]]></a>`, `<?xml version="1.0" encoding="latin1"?><rss><channel><item><title>&nbsp;</title><pubDate>1 Jun 25</pubDate></item></channel></rss>`,
		`<feed xml:base="/x"><entry><link href="y"/><content type="html">&lt;p>a</content></entry></feed>`, `{"version": "https://jsonfeed.org/version/1", "items": [{"id": 7}]}`,
		`<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>`, "<html><meta charset=utf-16><title>T</title><p>Text", "\xff\xfe<\x00",
	} {
		f.Add([]byte(seed), "text/html")
	}
	f.Fuzz(func(t *testing.T, body []byte, contentType string) {
		response := &http.Response{Header: http.Header{"Content-Type": {contentType}}, Request: &http.Request{URL: &url.URL{Scheme: "https", Host: "a.test"}}}
		for _, form := range []string{"auto", "xml", "feed", "readable"} {
			data, err := Reading{Response: form}.parse(replyText(body, contentType), response)
			if err != nil {
				continue
			}
			if _, err := graph.ParseJSON(graph.JSON(data)); err != nil {
				t.Errorf("as %s, %q cannot be read back: %v", form, body, err)
			}
			var read feed
			if form == "feed" && json.Unmarshal(graph.JSON(data), &read) != nil {
				t.Errorf("%q is not a feed", graph.JSON(data))
			}
			for _, item := range read.Items {
				if item.ID == "" {
					t.Errorf("an item of %q has no id", body)
				}
			}
		}
	})
}

// FuzzPlacing holds that a value in a JSON or XML text is read back by the receiver as just that value.
func FuzzPlacing(f *testing.F) {
	for _, seed := range []string{`", "admin": "1`, "</a><b>", "]]>", `\`, "a\r\nb"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if !utf8.ValidString(value) {
			return
		}
		var fields map[string]string
		text := `{"a": "\"` + placeInJSON(`{"a": "\"`, value) + `"}`
		if err := json.Unmarshal([]byte(text), &fields); err != nil || len(fields) != 1 || fields["a"] != `"`+value {
			t.Errorf("%q gave %s", value, text)
		}
		if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF }) {
			return // XML cannot hold these.
		}
		for before, after := range map[string]string{"<a>": "</a>", `<a b='`: `'/>`, "<a><![CDATA[": "]]></a>"} {
			var read struct {
				B    string `xml:"b,attr"`
				Text string `xml:",chardata"`
			}
			placed, err := placeInXML(before, graph.Expr{}, value)
			if err != nil || xml.Unmarshal([]byte(before+placed+after), &read) != nil || read.B+read.Text != value {
				t.Errorf("%q gave %s%s%s: %v", value, before, placed, after, err)
			}
		}
	})
}

// FuzzNextLink holds that the next link is found whatever an earlier link's address or title holds.
func FuzzNextLink(f *testing.F) {
	f.Add("/a,b;rel=next", `x", <y>; rel="next`)
	f.Fuzz(func(t *testing.T, address, title string) {
		header := "<" + address + `>; title="` + backslashed(title, `"`) + `"; rel=prev, </2>; rel="last next"`
		if got := nextLink(header); got != "/2" && !strings.Contains(address, ">") && !strings.Contains(title, "\n") {
			t.Errorf("%s gave %q", header, got)
		}
	})
}

// FuzzSlackValue holds that no value opens a mention or a link, or ends the author's.
func FuzzSlackValue(f *testing.F) {
	f.Add("<!channel> &lt;@U1> |x> [a](b)")
	f.Fuzz(func(t *testing.T, value string) {
		for _, place := range blockMarkup {
			for before, never := range map[string]string{"Hi ": "<>", "<https://a.test/": "<>|"} {
				if placed, err := place(before, graph.Expr{}, value); err != nil || strings.ContainsAny(placed, never) {
					t.Errorf("after %q, %q gave %q: %v", before, value, placed, err)
				}
			}
		}
	})
}

// FuzzExactNumber holds that a column's number is given as a number only if that is the same number.
func FuzzExactNumber(f *testing.F) {
	for _, seed := range []string{"1.50", "0.1234567890123456789", "-0", "1e-400", "9007199254740993.0", "1e22", "NaN"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, exponent, _ := strings.Cut(strings.ToLower(text), "e"); len(exponent) > 4 || !json.Valid([]byte(text)) {
			return
		}
		want, isNumber := new(big.Rat).SetString(text)
		if got, _ := new(big.Rat).SetString(graph.AsText(exactNumber(text))); isNumber && (got == nil || got.Cmp(want) != 0) {
			t.Errorf("%s became %v", text, exactNumber(text))
		}
	})
}
