package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tenon/fixtures/yamledit"
	"tenon/graph"
)

// revised gives a file what the server's copy has, and changes no more of it than that takes. here is nil for a new file.
func revised(path string, here, there []byte) ([]byte, error) {
	wantsJSON := filepath.Ext(path) == ".json"
	if !wantsJSON && !isJSONFile(there) { // It has comments of its own.
		return savedLike(here, there), nil
	}
	theirs, problems := graph.Parse(there)
	if problems != nil {
		return nil, fmt.Errorf("the server's copy cannot be read: %s", problems[0])
	}
	ours, _ := graph.Parse(here)
	if ours == nil || ours.Kind != graph.Object {
		if wantsJSON {
			return []byte(indented(theirs.JSON(), "") + "\n"), nil
		}
		return readableYAML(theirs), nil
	}
	for _, e := range editsBetween(nil, ours, theirs) {
		var err error
		if here, err = yamledit.Apply(here, e); err != nil {
			return nil, fmt.Errorf("%s was changed on the server, but here %w", strings.Join(e.Path, "."), err)
		}
		here = withTextBlocks(here, e.New)
	}
	return here, nil
}

// savedLike gives text the line ends of a file, and its byte order mark.
func savedLike(file, text []byte) []byte {
	if file == nil {
		return text
	}
	if text = plainText(text); bytes.Contains(file, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if mark := []byte("\uFEFF"); bytes.HasPrefix(file, mark) {
		return append(mark, text...)
	}
	return text
}

// editsBetween lists the edits that turn one value into another, in the order to make them. The order of keys is no difference.
func editsBetween(path []string, from, to *graph.Tree) (edits []yamledit.Edit) {
	switch {
	case sameValue(from, to):
		return nil
	case len(from.Items) > 0 && len(to.Items) > 0:
		return editsOfItems(path, from.Items, to.Items)
	case len(from.Keys) == 0 || len(to.Keys) == 0:
		return []yamledit.Edit{{Path: path, Old: from, New: to}}
	}
	// What is new comes first, so that an object is never empty on the way.
	for _, key := range to.Keys {
		if at := append(slices.Clip(path), key); from.Get(key) == nil {
			edits = append(edits, yamledit.Edit{Path: at, New: to.Get(key)})
		} else {
			edits = append(edits, editsBetween(at, from.Get(key), to.Get(key))...)
		}
	}
	for _, key := range from.Keys {
		if to.Get(key) == nil {
			edits = append(edits, yamledit.Edit{Path: append(slices.Clip(path), key), Old: from.Get(key)})
		}
	}
	return edits
}

// editsOfItems leaves alone each item that both lists have, so that it keeps its comments.
func editsOfItems(path []string, from, to []*graph.Tree) (edits []yamledit.Edit) {
	has := func(items []*graph.Tree, item *graph.Tree) bool {
		return slices.ContainsFunc(items, func(other *graph.Tree) bool { return sameValue(other, item) })
	}
	for done := 0; len(from) > 0 || len(to) > 0; {
		at := append(slices.Clip(path), strconv.Itoa(done))
		// An item is wanted if the other list has it still to come.
		fromWanted, toWanted := len(from) > 0 && has(to, from[0]), len(to) > 0 && has(from, to[0])
		switch {
		case len(to) == 0 || toWanted && !sameValue(from[0], to[0]):
			edits, from = append(edits, yamledit.Edit{Path: at, Old: from[0]}), from[1:]
		case len(from) == 0 || fromWanted && !toWanted:
			edits, to, done = append(edits, yamledit.Edit{Path: at, New: to[0]}), to[1:], done+1
		default:
			edits, from, to, done = append(edits, editsBetween(at, from[0], to[0])...), from[1:], to[1:], done+1
		}
	}
	return edits
}
