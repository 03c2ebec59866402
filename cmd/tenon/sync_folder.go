package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tenon/fixtures"
	"tenon/graph"
)

// nodesKey tells a graph with a syntax error from a folder's other files.
var nodesKey = regexp.MustCompile(`(?m)^(nodes|\s*"nodes"):`)

// checkout is the graphs and fixtures in some folders.
type checkout struct {
	// graphs has each graph's file, by the name in its document.
	graphs map[string]string
	// fixtures has fixtures' files, by the absolute path of their graph.
	fixtures map[string][]string
}

// readCheckout takes a folder with all that is under it, a graph with the fixtures beside it, and a fixture with its graph.
func readCheckout(paths []string) (checkout, error) {
	c := checkout{map[string]string{}, map[string][]string{}}
	for _, path := range paths {
		info, err := os.Stat(path)
		switch path = filepath.Clean(path); {
		case err != nil:
			return c, badUsage(err)
		case info.IsDir():
			err = c.addFolder(path)
		case fixtures.Ending.MatchString(path):
			err = c.addGraph(c.addFixture(path), true)
		default:
			err = errors.Join(c.addGraph(path, true), c.addFixturesIn(filepath.Dir(path)))
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

func (c checkout) addFolder(root string) error {
	var fault error
	err := fixtures.WalkVisible(root, func(path string, item fs.DirEntry) {
		switch {
		case fault != nil || item.IsDir():
		case fixtures.Ending.MatchString(path):
			c.addFixture(path)
		case slices.Contains(graph.FileEndings, filepath.Ext(path)):
			fault = c.addGraph(path, false)
		}
	})
	return cmp.Or(fault, err)
}

func (c checkout) addFixturesIn(folder string) error {
	items, err := os.ReadDir(folder)
	for _, item := range items {
		if fixtures.Ending.MatchString(item.Name()) {
			c.addFixture(filepath.Join(folder, item.Name()))
		}
	}
	return err
}

// addGraph passes over a file that is something else, unless it was named.
func (c checkout) addGraph(path string, named bool) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	tree, problems := graph.Parse(source)
	if problems != nil && (named || nodesKey.Match(source)) {
		return errors.New(problems.In(path))
	}
	if !named && (tree.Get("nodes") == nil || tree.Get("version") == nil) {
		return nil
	}
	name, _ := tree.Get("name").Value().(string)
	if !graph.ValidName(name) {
		return fmt.Errorf("%s: a graph needs a name of at most 64 letters, digits, - and _", path)
	}
	if other, taken := c.graphs[name]; taken && fullPath(other) != fullPath(path) {
		return fmt.Errorf("%s and %s are both named %s, and a server has one graph of a name", other, path, name)
	}
	c.graphs[name] = path
	return nil
}

// addFixture returns its graph's file. One that does not say goes by its own name, so that its fault is not missed.
func (c checkout) addFixture(path string) string {
	text, _ := os.ReadFile(path)
	target := testedBy(path, text)
	if target == "" {
		target = fixtures.Ending.ReplaceAllString(path, "$1")
	}
	key := fullPath(target)
	if !slices.ContainsFunc(c.fixtures[key], func(other string) bool { return fullPath(other) == fullPath(path) }) {
		c.fixtures[key] = append(c.fixtures[key], path)
	}
	return target
}

// fixtureOf chooses the one file that stands for a server's fixture. It need not exist.
func (c checkout) fixtureOf(graphFile string) (string, error) {
	usual := strings.TrimSuffix(graphFile, filepath.Ext(graphFile)) + ".test.yaml"
	found := c.fixtures[fullPath(graphFile)]
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) == 0 {
		if text, err := os.ReadFile(usual); err == nil && testedBy(usual, text) != "" {
			return "", fmt.Errorf("%s tests %s, and not %s: mend its graph or its name, or pass --no-fixtures", usual, testedBy(usual, text), graphFile)
		}
		return usual, nil
	}
	at := slices.IndexFunc(found, func(path string) bool { return filepath.Base(path) == filepath.Base(usual) })
	if at < 0 {
		return "", fmt.Errorf("%s has several fixtures (%s), and a server keeps one: name that one %s", graphFile, strings.Join(found, ", "), filepath.Base(usual))
	}
	stderr.printf("%s: left out, since a server keeps one fixture for a graph, which is %s\n", strings.Join(slices.Concat(found[:at], found[at+1:]), ", "), found[at])
	return found[at], nil
}

// testedBy gives the file that a fixture names as its graph, or "".
func testedBy(path string, fixture []byte) string {
	tree, _ := graph.Parse(fixture)
	written, _ := tree.Get("graph").Value().(string)
	if written == "" {
		return ""
	}
	return fixtures.GraphFile(path, written)
}

func fullPath(path string) string {
	full, _ := filepath.Abs(path) // It fails only with no working folder, where the file could not have been read.
	return full
}
