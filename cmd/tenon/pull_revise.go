package main

import (
	"bytes"
	"fmt"
	"path/filepath"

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
			return yamledit.JSON(theirs), nil
		}
		return yamledit.YAML(theirs), nil
	}
	here, failed, err := yamledit.ApplyAll(here, yamledit.Between(ours, theirs))
	if err != nil {
		return nil, fmt.Errorf("%s was changed on the server, but here %w", failed, err)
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
