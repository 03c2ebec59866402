package tool

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"codeberg.org/readeck/go-readability/v2"
	"codeberg.org/readeck/go-readability/v2/render"
	"golang.org/x/net/html"
)

// readablePage gives a page's main text, without its menus, scripts and footers. Other text is given as it is.
func readablePage(text, mediaType string, at *url.URL) (any, error) {
	page := map[string]any{"title": "", "text": text, "author": "", "site": "", "language": "", "published": ""}
	start := []byte(text[:min(len(text), sniffedBytes)])
	if isBinary(mediaType, start) {
		return nil, errors.New("the reply is a file, not a page; use response: file")
	}
	if !strings.Contains(mediaType, "html") && !strings.HasPrefix(http.DetectContentType(start), "text/html") {
		return page, nil
	}
	document, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("the page cannot be read: %w", err)
	}
	article, err := readability.FromDocument(document, at)
	if err != nil {
		return nil, fmt.Errorf("the page cannot be read: %w", err)
	}
	if article.Node != nil {
		document = article.Node
	}
	page["title"], page["text"] = article.Title(), strings.TrimSpace(render.InnerText(document))
	page["author"], page["site"], page["language"] = article.Byline(), article.SiteName(), article.Language()
	if published, err := article.PublishedTime(); err == nil {
		page["published"] = published.UTC().Format(time.RFC3339)
	}
	return page, nil
}

// textOfHTML gives what a reader would see of some markup, or the markup itself if it is nested too deep to parse.
func textOfHTML(markup string) string {
	document, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return markup
	}
	return strings.TrimSpace(render.InnerText(document))
}
