package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"tenon/graph"
	"tenon/nodes"
	"tenon/store"
)

// Files are stored by digest, for all graphs together. A limited key must not get at another graph's by naming one.

// mayReadFile lets a limited key have the files that it uploaded, and those of a run that it may read.
func (s *Server) mayReadFile(ctx context.Context, digest, runID string) error {
	who := callerOf(ctx)
	if !who.limited() {
		return nil
	}
	if granted, err := s.store.FileGranted(ctx, who.keyID, digest); granted || err != nil {
		return err
	}
	run, events, _, err := s.store.Journal(ctx, runID, 0)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if err == nil && who.readsRun(run) && slices.ContainsFunc(events, func(e store.Event) bool {
		return bytes.Contains(e.Data, []byte(digest)) && slices.Contains(digestsIn(e.Data), digest)
	}) {
		return nil
	}
	return forbidden("this key reads only the files that it uploaded, and with ?run=ID those of that run")
}

// mayGiveFiles refuses data from a limited key that names a file which the key did not upload.
func (s *Server) mayGiveFiles(ctx context.Context, data json.RawMessage) error {
	who := callerOf(ctx)
	if !who.limited() {
		return nil
	}
	for _, digest := range digestsIn(data) {
		granted, err := s.store.FileGranted(ctx, who.keyID, digest)
		if err != nil {
			return err
		}
		if !granted {
			return forbidden("this key did not upload the file with the digest %s", digest)
		}
	}
	return nil
}

// digestsIn lists the files anywhere in some JSON, each once.
func digestsIn(data []byte) []string {
	digests := map[string]bool{}
	var search func(value any)
	search = func(value any) {
		if file, ok := nodes.AsFile(value); ok {
			digests[file.Digest] = true
		}
		switch value := value.(type) {
		case map[string]any:
			for _, field := range value {
				search(field)
			}
		case []any:
			for _, item := range value {
				search(item)
			}
		}
	}
	value, _ := graph.ParseJSON(data) // The runtime refuses what does not parse.
	search(value)
	return slices.Collect(maps.Keys(digests))
}
