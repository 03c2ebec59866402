package tool

import (
	"fmt"
	"mime"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"tenon/graph"
)

var xmlDeclaration = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)`)

// replyText decodes a body by the charset that it declares: in a byte order mark, the header,
// an XML declaration or a page's meta element. With none, it is UTF-8.
func replyText(data []byte, contentType string) string {
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	// A declaration that can be read as ASCII is wrong if it says UTF-16.
	if m := xmlDeclaration.FindSubmatch(data); m != nil && parameters["charset"] == "" && !strings.EqualFold(string(m[1]), "utf-16") {
		contentType = "text/xml; charset=" + string(m[1])
	}
	encoding, name, certain := charset.DetermineEncoding(data, contentType)
	guessed := name == "windows-1252" && utf8.Valid(data) // The library's default, for a page that starts in ASCII.
	if name != "utf-8" && (certain || strings.Contains(mediaType, "html") && !guessed) {
		data, _ = encoding.NewDecoder().Bytes(data) // It replaces what it cannot read.
	}
	return strings.TrimPrefix(string(data), "\uFEFF")
}

// parse gives a body the form that response asks for, in the types of graph.ParseJSON.
func (r Reading) parse(text string, response *http.Response) (any, error) {
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	switch r.Response {
	case "text":
		return text, nil
	case "readable":
		return readablePage(text, mediaType, response.Request.URL)
	case "xml":
		return xmlData(text, r.XMLLists)
	case "feed":
		return feedData(text, response.Request.URL)
	}
	if text == "" {
		return nil, nil
	}
	// Many servers send JSON under another type, but plain text such as 007 or true must stay text.
	if r.Response == "json" || strings.HasSuffix(mediaType, "json") || strings.IndexAny(strings.TrimSpace(text), "{[") == 0 {
		parsed, err := graph.ParseJSON([]byte(text))
		if err == nil {
			return parsed, nil
		}
		if r.Response == "json" {
			return nil, fmt.Errorf("the reply is not JSON: %w", err)
		}
	}
	return text, nil
}
