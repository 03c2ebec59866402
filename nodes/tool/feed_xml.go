package tool

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// feedPrefixes has the usual prefix of each namespace that feeds borrow from. A feed may choose another.
var feedPrefixes = map[string]string{
	"http://purl.org/dc/elements/1.1/":         "dc",
	"http://purl.org/rss/1.0/modules/content/": "content",
	"http://www.w3.org/2005/Atom":              "atom",
	"http://search.yahoo.com/mrss/":            "media",
}

// xmlFeed forgives what feed readers do: HTML's entities, a bare &, control characters and broken bytes.
func xmlFeed(f *feed, text string, base *url.URL) error {
	text = strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' {
			return -1
		}
		return r
	}, text)
	root, err := xmlRoot(text, etree.ReadSettings{Permissive: true, Entity: xml.HTMLEntity})
	if err != nil {
		return err
	}
	switch channel := root.SelectElement("channel"); {
	case root.Tag == "feed":
		readAtom(f, root, base)
	case channel != nil && (root.Tag == "rss" || root.Tag == "RDF"):
		readRSS(f, channel, base)
	default:
		return fmt.Errorf("its root is <%.40s>, not RSS with a channel or Atom", root.Tag)
	}
	return nil
}

func readRSS(f *feed, channel *etree.Element, base *url.URL) {
	text := func(e *etree.Element, name string) string { return ownText(feedChild(e, name)) }
	// RSS does not say whether a title is markup. Most are text, and many have their entities escaped twice.
	title := func(e *etree.Element) string { return html.UnescapeString(feedMarkup(feedChild(e, "title"))) }
	f.Title, f.Link = title(channel), absoluteLink(base, text(channel, "link"))
	// RSS 1 has its items beside the channel.
	for _, e := range slices.Concat(channel.SelectElements("item"), channel.Parent().SelectElements("item")) {
		item := feedItem{
			ID: cmp.Or(text(e, "guid"), e.SelectAttrValue("about", "")), Title: title(e), Link: absoluteLink(base, text(e, "link")),
			Summary:   textOfHTML(feedMarkup(feedChild(e, "description"))),
			Content:   textOfHTML(feedMarkup(feedChild(e, "content:encoded"))),
			Author:    cmp.Or(text(e, "dc:creator"), text(e, "author")),
			Published: cmp.Or(feedTime(text(e, "pubDate")), feedTime(text(e, "dc:date")), feedTime(text(e, "atom:updated"))),
		}
		if guid := feedChild(e, "guid"); item.Link == "" && guid != nil && guid.SelectAttrValue("isPermaLink", "") != "false" && strings.HasPrefix(item.ID, "http") {
			item.Link = item.ID
		}
		f.Items = append(f.Items, item)
	}
}

func readAtom(f *feed, root *etree.Element, base *url.URL) {
	base = withXMLBase(base, root)
	f.Title, f.Link = atomText(feedChild(root, "title")), atomLink(root, base)
	author := atomAuthor(root)
	for _, e := range feedChildren(root, "entry") {
		f.Items = append(f.Items, feedItem{
			ID: ownText(feedChild(e, "id")), Title: atomText(feedChild(e, "title")), Link: atomLink(e, withXMLBase(base, e)),
			Summary: cmp.Or(atomText(feedChild(e, "summary")), ownText(feedChild(feedChild(e, "media:group"), "description"))),
			Content: atomText(feedChild(e, "content")), Author: cmp.Or(atomAuthor(e), author),
			Published: cmp.Or(feedTime(ownText(feedChild(e, "published"))), feedTime(ownText(feedChild(e, "updated")))),
		})
	}
}

func atomText(e *etree.Element) string {
	if e != nil && (strings.Contains(e.SelectAttrValue("type", ""), "html") || len(e.ChildElements()) > 0) {
		return textOfHTML(feedMarkup(e))
	}
	return ownText(e)
}

func atomLink(e *etree.Element, base *url.URL) string {
	for _, link := range feedChildren(e, "link") {
		if link.SelectAttrValue("rel", "alternate") == "alternate" {
			return absoluteLink(withXMLBase(base, link), link.SelectAttrValue("href", ""))
		}
	}
	return ""
}

func atomAuthor(e *etree.Element) string {
	var names []string
	for _, author := range feedChildren(e, "author") {
		names = append(names, ownText(feedChild(author, "name")))
	}
	return strings.Join(names, ", ")
}

func withXMLBase(base *url.URL, e *etree.Element) *url.URL {
	if inner, err := base.Parse(e.SelectAttrValue("xml:base", "")); err == nil {
		return inner
	}
	return base
}

// feedMarkup gives the HTML in an element, whether it was escaped or written as elements.
func feedMarkup(e *etree.Element) string {
	if e != nil && len(e.ChildElements()) > 0 {
		return innerXML(e)
	}
	return ownText(e)
}

// feedChildren finds a bare name in the parent's own namespace, so that media:title is not taken for title.
func feedChildren(parent *etree.Element, name string) []*etree.Element {
	if parent == nil {
		return nil
	}
	prefix, tag, prefixed := strings.Cut(name, ":")
	return slices.DeleteFunc(parent.ChildElements(), func(e *etree.Element) bool {
		if prefixed {
			return e.Tag != tag || cmp.Or(feedPrefixes[e.NamespaceURI()], e.Space) != prefix
		}
		return !strings.EqualFold(e.Tag, name) || e.Space != parent.Space || e.NamespaceURI() != parent.NamespaceURI()
	})
}

func feedChild(parent *etree.Element, name string) *etree.Element {
	return cmp.Or(feedChildren(parent, name)...)
}
