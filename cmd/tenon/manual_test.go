//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const repository = "../.."

// page is one Markdown file of the manual.
type page struct {
	// path is from the repository's root.
	path string
	// prose is the text outside the blocks.
	prose  string
	blocks []block
}

// block is what stands between two fences.
type block struct {
	// place is PATH:LINE.
	place, language, text string
	// file is the name that the line before it ends with, as in `mails.csv`:.
	file string
	// excused is true after <!-- not run: REASON -->.
	excused bool
}

var (
	fence    = regexp.MustCompile("^\\s*(?:```+|~~~+)(.*)$")
	excuse   = regexp.MustCompile(`^<!-- not run: \w.* -->$`)
	fileName = regexp.MustCompile("`([\\w-]+\\.\\w+)`:$")
)

func readPage(t *testing.T, path string) page {
	source, err := os.ReadFile(filepath.Join(repository, path))
	check(t, err)
	p, before := page{path: path}, ""
	var open *block
	for i, line := range strings.Split(string(source), "\n") {
		switch mark := fence.FindStringSubmatch(line); {
		case mark != nil && open == nil:
			open = &block{place: fmt.Sprint(path, ":", i+1), language: mark[1], excused: excuse.MatchString(before)}
			if name := fileName.FindStringSubmatch(before); name != nil {
				open.file = name[1]
			}
		case mark != nil:
			p.blocks, open, before = append(p.blocks, *open), nil, ""
		case open != nil:
			open.text += line + "\n"
		case line != "":
			p.prose, before = p.prose+line+"\n", line
		}
	}
	if open != nil {
		t.Fatalf("%s: the block has no end", open.place)
	}
	return p
}

func readManual(t *testing.T) []page {
	files, err := filepath.Glob(repository + "/docs/*.md")
	check(t, err)
	pages := []page{readPage(t, "README.md"), readPage(t, "CHANGELOG.md")}
	for _, file := range files {
		pages = append(pages, readPage(t, "docs/"+filepath.Base(file)))
	}
	return pages
}

// TestTheManual follows each page as a reader would, in a folder of its own. docs/development.md says what a page must keep to.
func TestTheManual(t *testing.T) {
	t.Parallel()
	pages := readManual(t)
	names := collectNames(t)
	for _, p := range pages {
		t.Run(filepath.Base(p.path), func(t *testing.T) {
			t.Parallel()
			checkLinks(t, p, pages)
			names.check(t, p)
			if len(p.blocks) > 0 {
				followBlocks(t, p)
			}
		})
	}
	names.checkDocumented(t, pages)
	for _, p := range pages[1:] {
		if !strings.Contains(pages[0].prose, "]("+p.path+")") {
			t.Errorf("README.md does not list %s", p.path)
		}
	}
}

var commandLine = regexp.MustCompile(`(?m)^\s*(\$|tenon|curl) `)

func followBlocks(t *testing.T, p page) {
	blocks := slices.DeleteFunc(slices.Clone(p.blocks), func(b block) bool { return b.excused })
	r := newReader(t)
	for _, b := range blocks {
		r.save(b)
	}
	r.prepare(p)
	for _, b := range blocks {
		switch b.language {
		case "sh":
			r.run(b.place, b.text)
		case "console":
			r.replay(b)
		case "yaml":
			r.tryYAML(b, p)
		case "json":
			if !json.Valid([]byte(b.text)) {
				t.Errorf("%s: this is not JSON", b.place)
			}
		case "", "csv", "go", "nginx", "python", "sql":
			if commandLine.MatchString(b.text) {
				t.Errorf("%s: commands belong in an sh or a console block, where they are run", b.place)
			}
		default:
			t.Errorf("%s: nothing checks a block of %q", b.place, b.language)
		}
	}
}

var (
	link         = regexp.MustCompile(`\]\(([^)\s]+)\)|(?:src|srcset|href)="([^"]+)"`)
	heading      = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchors = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// anchors are those that GitHub gives the page's headings.
func (p page) anchors() (anchors []string) {
	for _, h := range heading.FindAllStringSubmatch(p.prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return anchors
}

func checkLinks(t *testing.T, p page, pages []page) {
	for _, found := range link.FindAllStringSubmatch(span.ReplaceAllString(p.prose, ""), -1) {
		target, err := url.Parse(found[1] + found[2])
		check(t, err)
		if target.IsAbs() {
			continue
		}
		path := p.path
		if target.Path != "" {
			path = filepath.Join(filepath.Dir(p.path), target.Path)
		}
		hasAnchor := func(other page) bool { return other.path == path && slices.Contains(other.anchors(), target.Fragment) }
		if _, err := os.Stat(filepath.Join(repository, path)); err != nil || target.Fragment != "" && !slices.ContainsFunc(pages, hasAnchor) {
			t.Errorf("%s: the link to %s leads nowhere", p.path, target)
		}
	}
}
