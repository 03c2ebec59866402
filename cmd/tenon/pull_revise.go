package main

import (
	"fmt"
	"path/filepath"

	"tenon/fixtures/yamledit"
	"tenon/graph"
)

// revised gives a file what the server's copy has, and changes no more of it than that takes. here is nil for a new file.
func revised(path string, here, there []byte) ([]byte, error) {
	wantsJSON := filepath.Ext(path) == ".json"
	if !wantsJSON && !isJSONFile(there) { // It has comments of its own.
		if here == nil {
			return there, nil
		}
		return yamledit.EncodeLike(here, yamledit.EndedLike(here, string(plainText(there))))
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
