//go:build unix

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"tenon/fixtures"
)

// knownNames is what a page may name.
type knownNames struct {
	commands  []*kong.Node
	variables map[string]bool
	// routes read "GET /runs/*", with no /api/v1.
	routes []string
	// tests has the names of the test functions, by folder.
	tests    map[string][]string
	makefile string
}

var (
	span         = regexp.MustCompile("`([^`\n]+)`")
	variable     = regexp.MustCompile(`\bTENON_[A-Z][A-Z_]*`)
	testFunction = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark|Fuzz)\w+)`)
	flagName     = regexp.MustCompile(`(?:^| )--([a-z][\w-]*)`)
	tenonCommand = regexp.MustCompile(`(?:^|[ (]|/)tenon ([a-z][\w-]*)([^#|)]*)`)
	route        = regexp.MustCompile(`^(?:(GET|HEAD|POST|PUT|PATCH|DELETE) +)?(…?/\w[^\s?\[]*)`)
	parameter    = regexp.MustCompile(`\{\w+\}|:\w+`)
	goCommand    = regexp.MustCompile(`\bgo (?:test|run|install)\b[^#]*? \./([\w/]+)([^#]*)`)
	testPattern  = regexp.MustCompile(`-(?:run|bench|fuzz) '?([A-Z][^' /]*)`)
	makeCommand  = regexp.MustCompile(`^make ([\w-]+)`)
)

// foreignFlags are other programs', which pages name by themselves.
var foreignFlags = []string{"chat-template-file", "compressed", "ctx-size", "depth", "jinja", "scale"}

func collectNames(t *testing.T) knownNames {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		check(t, err)
		return string(text)
	}
	n := knownNames{
		commands: kong.Must(&commands{}).Model.Children, variables: map[string]bool{}, tests: map[string][]string{},
		// The first is at --metrics-addr, and the second is a page of the canvas.
		routes: []string{"GET /metrics", "GET /inbox/RUN/QUESTION"}, makefile: read(repository + "/Makefile"),
	}
	check(t, fixtures.WalkVisible(repository, func(path string, item fs.DirEntry) {
		if item.IsDir() || !slices.Contains([]string{".go", ".ts", ".mjs"}, filepath.Ext(path)) {
			return
		}
		source := read(path)
		if strings.Contains(source, "TENON_") {
			for _, name := range variable.FindAllString(source, -1) {
				n.variables[name] = true
			}
		}
		if strings.HasSuffix(path, "_test.go") {
			for _, function := range testFunction.FindAllStringSubmatch(source, -1) {
				n.tests[filepath.Dir(path)] = append(n.tests[filepath.Dir(path)], function[1])
			}
		}
	}))
	// A test of web holds this file to the router.
	for line := range strings.Lines(read(repository + "/web/testdata/access.txt")) {
		if found := route.FindStringSubmatch(line); found != nil {
			n.routes = append(n.routes, found[1]+" "+plainPath(found[2]))
		}
	}
	return n
}

func plainPath(path string) string {
	return parameter.ReplaceAllString(strings.TrimPrefix(path, "/api/v1"), "*")
}

// code gives the page's spans, and the lines of its commands.
func (p page) code() (pieces []string) {
	for _, found := range span.FindAllStringSubmatch(p.prose, -1) {
		pieces = append(pieces, found[1])
	}
	for _, b := range p.blocks {
		if b.language == "sh" || b.language == "console" {
			pieces = append(pieces, strings.Split(strings.ReplaceAll(b.text, "\\\n", ""), "\n")...)
		}
	}
	return pieces
}

func (n knownNames) check(t *testing.T, p page) {
	for _, code := range p.code() {
		for _, name := range slices.Concat(n.unknownFlags(code), n.unknownRoutes(code), n.unknownTargets(code)) {
			t.Errorf("%s: in `%s`, there is no %s", p.path, code, name)
		}
		for _, name := range variable.FindAllString(code, -1) {
			if !n.variables[name] {
				t.Errorf("%s: nothing reads %s", p.path, name)
			}
		}
	}
}

// unknownFlags holds a flag to the command that it follows, or else to any.
func (n knownNames) unknownFlags(code string) (unknown []string) {
	candidates, allowed := n.commands, slices.Clone(foreignFlags)
	if found := tenonCommand.FindStringSubmatch(code); found != nil && !strings.HasPrefix(code, "docker ") {
		i := slices.IndexFunc(n.commands, func(c *kong.Node) bool { return c.Name == found[1] })
		if i < 0 {
			return []string{"command " + found[1]}
		}
		candidates, allowed, code = n.commands[i:i+1], []string{"help"}, found[2]
	} else if !strings.HasPrefix(code, "--") {
		return nil
	}
	for _, command := range candidates {
		for _, flag := range command.Flags {
			allowed = append(allowed, flag.Name)
		}
	}
	for _, found := range flagName.FindAllStringSubmatch(code, -1) {
		if !slices.Contains(allowed, found[1]) {
			unknown = append(unknown, "flag --"+found[1])
		}
	}
	return unknown
}

// unknownRoutes takes … for any part of a path, and a path with no method for the start of one.
func (n knownNames) unknownRoutes(code string) []string {
	found := route.FindStringSubmatch(code)
	if found == nil {
		return nil
	}
	path := strings.ReplaceAll(regexp.QuoteMeta(plainPath(found[2])), "…", ".+")
	pattern := "^" + found[1] + " " + path + "$"
	if found[1] == "" {
		pattern = " " + path + "(/|$)"
	}
	if slices.ContainsFunc(n.routes, regexp.MustCompile(pattern).MatchString) {
		return nil
	}
	return []string{"such route"}
}

// unknownTargets looks up what a command of go or make names. Those are the suite itself, so they are not run.
func (n knownNames) unknownTargets(code string) (unknown []string) {
	if found := makeCommand.FindStringSubmatch(code); found != nil && !strings.Contains(n.makefile, "\n"+found[1]+":") {
		return []string{"such target"}
	}
	found := goCommand.FindStringSubmatch(code)
	if found == nil {
		return nil
	}
	folder := filepath.Join(repository, found[1])
	if _, err := os.Stat(folder); err != nil {
		return []string{"such package"}
	}
	for _, pattern := range testPattern.FindAllStringSubmatch(found[0], -1) {
		if !slices.ContainsFunc(n.tests[folder], regexp.MustCompile(pattern[1]).MatchString) {
			unknown = append(unknown, "test "+pattern[1])
		}
	}
	return unknown
}

// checkDocumented looks the other way: each command and flag is on some page.
func (n knownNames) checkDocumented(t *testing.T, pages []page) {
	var all strings.Builder
	for _, p := range pages {
		all.WriteString(strings.Join(p.code(), " ") + " ")
	}
	for _, command := range n.commands {
		if !strings.Contains(all.String(), "tenon "+command.Name) {
			t.Errorf("no page names tenon %s", command.Name)
		}
		for _, flag := range command.Flags {
			if !flag.Hidden && !strings.Contains(all.String(), "--"+flag.Name) {
				t.Errorf("no page names --%s of tenon %s", flag.Name, command.Name)
			}
		}
	}
}
