package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tenon/fixtures/yamledit"
	"tenon/graph"
	"tenon/store"
)

// syncFolder keeps, beside the files, a copy of each as it was when it last agreed with a server.
const syncFolder = ".tenon-sync"

// A twin is a graph's draft or its fixture, in a file and on a server. Either may be missing.
type twin struct {
	name, path string
	isFixture  bool
	here       []byte
	there      served
	// basePath is its copy in syncFolder.
	basePath string
}

type standing int

const (
	inStep standing = iota
	newerHere
	newerThere
	diverged
)

// readTwins reads a graph's draft and then, unless it is to be left out, its fixture.
func (f syncFlags) readTwins(ctx context.Context, c checkout, name, path string) ([]twin, error) {
	draft, err := readTwin(ctx, newRemote(f.Server), name, path, "/source")
	if err != nil || f.NoFixtures {
		return []twin{draft}, err
	}
	fixturePath, err := c.fixtureOf(path)
	if err != nil {
		return nil, err
	}
	fixture, err := readTwin(ctx, newRemote(f.Server), name, fixturePath, "/fixture")
	fixture.isFixture, fixture.there.body = true, aimedAt(fixture.there.body, fixturePath, path)
	return []twin{draft, fixture}, err
}

func readTwin(ctx context.Context, r remote, name, path, part string) (t twin, err error) {
	key := store.Digest([]byte(r.address + "/" + name + part))
	t = twin{name: name, path: path, basePath: filepath.Join(filepath.Dir(path), syncFolder, key[:32])}
	if t.here, err = os.ReadFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return t, err
	}
	t.there, err = r.readGraphs(ctx, "/"+name+part)
	return t, err
}

// aimedAt makes a fixture's graph key, which means nothing on a server, lead to the graph's file here.
func aimedAt(fixture []byte, path, graphFile string) []byte {
	target := testedBy(path, fixture)
	relative, err := filepath.Rel(filepath.Dir(fullPath(path)), fullPath(graphFile))
	if err != nil || target == "" || fullPath(target) == fullPath(graphFile) {
		return fixture
	}
	aimed, err := yamledit.Apply(fixture, yamledit.Edit{Path: []string{"graph"}, Old: &graph.Tree{}, New: &graph.Tree{Scalar: filepath.ToSlash(relative)}})
	if err != nil {
		return fixture
	}
	return aimed
}

// standing says which side has work that the other lacks.
func (t twin) standing(ctx context.Context) standing {
	switch {
	case t.here == nil && t.there.body == nil:
		return inStep
	case t.there.body == nil:
		return newerHere
	case t.here == nil:
		return newerThere
	case sameText(t.here, t.there.body):
		return inStep
	}
	base, err := os.ReadFile(t.basePath)
	switch hereKept, thereKept := err == nil && sameText(t.here, base), err == nil && sameWork(t.there.body, base); {
	case thereKept && !hereKept:
		return newerHere
	case sameWork(t.here, t.there.body):
		return inStep
	case hereKept:
		return newerThere
	case t.wasCommitted(ctx):
		return newerHere
	}
	return diverged
}

// wasCommitted reports whether the server's copy is in the file's history, which is all that a fresh clone knows.
// Outside a repository, or with no git, it is not.
func (t twin) wasCommitted(ctx context.Context) bool {
	git := func(args ...string) []byte {
		out, _ := exec.CommandContext(ctx, "git", append([]string{"-C", filepath.Dir(t.path)}, args...)...).Output()
		return out
	}
	file := "./" + filepath.Base(t.path)
	for commit := range strings.FieldsSeq(string(git("log", "-n", "100", "--format=%H", "--no-show-signature", "--", file))) {
		if sameWork(t.there.body, git("cat-file", "blob", commit+":"+file)) {
			return true
		}
	}
	return false
}

// agree notes that the server has what a file with these bytes has.
func (t twin) agree(file []byte) error {
	if file == nil {
		return nil
	}
	folder := filepath.Dir(t.basePath)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o666), os.WriteFile(t.basePath, file, 0o600))
}

// plainText has no byte order mark and no CRLF, which differ between checkouts of one commit.
func plainText(file []byte) []byte {
	text, _ := graph.Text(file)
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

func sameText(a, b []byte) bool { return bytes.Equal(plainText(a), plainText(b)) }

func isJSONFile(file []byte) bool { return json.Valid(plainText(file)) }

// sameWork is sameText, but compares JSON by its values: the canvas saves that, with no comments.
func sameWork(a, b []byte) bool {
	if !isJSONFile(a) && !isJSONFile(b) {
		return sameText(a, b)
	}
	first, _ := graph.Parse(a)
	second, _ := graph.Parse(b)
	return first != nil && second != nil && yamledit.Same(first, second)
}
