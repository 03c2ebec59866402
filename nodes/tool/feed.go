package tool

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/itlightning/dateparse"

	"tenon/graph"
)

// A feed is what RSS, Atom and JSON Feed have in common. Its texts are plain, and its links absolute.
type feed struct {
	Title string     `json:"title"`
	Link  string     `json:"link"`
	Items []feedItem `json:"items"`
}

type feedItem struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Link      string `json:"link"`
	Summary   string `json:"summary"`
	Content   string `json:"content"`
	Author    string `json:"author"`
	Published string `json:"published"`
}

// feedData tells the format from the text, since servers send feeds under any type.
func feedData(text string, at *url.URL) (any, error) {
	read := xmlFeed
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		read = jsonFeed
	}
	f := feed{Items: []feedItem{}}
	if err := read(&f, text, linkBase(at)); err != nil {
		return nil, fmt.Errorf("the reply is not a feed: %w", err)
	}
	identify(f.Items)
	return graph.ParseJSON(graph.JSON(f))
}

// identify gives each item that has no id its link, if that is its alone, or else a digest of what it says.
func identify(items []feedItem) {
	sharing := map[string]int{}
	for _, item := range items {
		sharing[item.Link]++
	}
	for i, item := range items {
		switch {
		case item.ID != "":
		case item.Link != "" && sharing[item.Link] == 1:
			items[i].ID = item.Link
		default:
			items[i].ID = fmt.Sprintf("%.16x", sha256.Sum256(graph.JSON([]string{item.Link, item.Title, cmp.Or(item.Summary, item.Content)})))
		}
	}
}

func jsonFeed(f *feed, text string, base *url.URL) error {
	type person struct{ Name string }
	type credit struct {
		Author  person // Version 1.0 has one.
		Authors []person
	}
	var written struct {
		credit
		Version, Title string
		Home           string `json:"home_page_url"`
		Items          []struct {
			credit
			ID                  json.RawMessage
			Title, URL, Summary string
			Text                string `json:"content_text"`
			HTML                string `json:"content_html"`
			Published           string `json:"date_published"`
			Modified            string `json:"date_modified"`
		}
	}
	if err := json.Unmarshal([]byte(text), &written); err != nil {
		return err
	}
	if !strings.Contains(written.Version, "jsonfeed.org") {
		return fmt.Errorf("it is JSON, but its version is %.40q and not that of JSON Feed", written.Version)
	}
	author := func(c credit) string {
		var names []string
		for _, p := range c.Authors {
			names = append(names, p.Name)
		}
		return cmp.Or(strings.Join(names, ", "), c.Author.Name)
	}
	f.Title, f.Link = written.Title, absoluteLink(base, written.Home)
	for _, w := range written.Items {
		item := feedItem{
			Title: w.Title, Link: absoluteLink(base, w.URL), Summary: w.Summary, Content: cmp.Or(w.Text, textOfHTML(w.HTML)),
			Author: cmp.Or(author(w.credit), author(written.credit)), Published: cmp.Or(feedTime(w.Published), feedTime(w.Modified)),
		}
		if id, _ := graph.ParseJSON(w.ID); id != nil {
			item.ID = graph.AsText(id)
		}
		f.Items = append(f.Items, item)
	}
	return nil
}

func absoluteLink(base *url.URL, link string) string {
	link = strings.TrimSpace(link)
	if relative, err := url.Parse(link); link != "" && err == nil && !relative.IsAbs() {
		return base.ResolveReference(relative).String()
	}
	return link
}

// feedZones has the zones of RFC 822, and others that mean one thing only. Go would read each as UTC.
var feedZones = map[string]string{
	"UT": "+0000", "UTC": "+0000", "GMT": "+0000", "Z": "+0000",
	"EST": "-0500", "EDT": "-0400", "CST": "-0600", "CDT": "-0500", "MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700",
	"CET": "+0100", "CEST": "+0200", "EET": "+0200", "EEST": "+0300", "JST": "+0900", "KST": "+0900", "AEST": "+1000", "AEDT": "+1100",
}

var leadingWeekday = regexp.MustCompile(`^\pL+\.?,\s*`)

// feedTime gives a time in RFC 3339 and UTC, or "" if it would have to guess the day or a named zone.
func feedTime(text string) string {
	words := strings.Fields(leadingWeekday.ReplaceAllString(text, ""))
	if last := len(words) - 1; last > 0 {
		words[last] = cmp.Or(feedZones[words[last]], words[last])
	}
	at, err := dateparse.ParseStrict(strings.Join(words, " "))
	if zone, offset := at.Zone(); err != nil || offset == 0 && zone != "" && feedZones[zone] != "+0000" {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}
