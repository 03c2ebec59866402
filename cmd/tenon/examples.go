package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"tenon/fixtures"
)

type examplesCommand struct {
	Dir string `arg:"" optional:"" help:"The folder to write them to, each with its fixture. Left out, they are listed."`
}

// Run writes all the examples, or none if that would replace a file that differs.
func (c examplesCommand) Run() error {
	files := map[string][]byte{}
	for _, example := range fixtures.Examples() {
		if c.Dir == "" {
			stdout.printf("%-15s %s\n", example.Name, oneLine(example.Description))
		}
		base := filepath.Join(c.Dir, example.Name)
		files[base+".yaml"], files[base+".test.yaml"] = example.Graph, example.Fixture
	}
	if c.Dir == "" {
		return nil
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		switch there, err := os.ReadFile(path); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case !bytes.Equal(there, files[path]):
			return fmt.Errorf("%s exists and is not the example, so nothing was written: choose another folder", path)
		}
	}
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return err
	}
	for path, data := range files {
		if err := os.WriteFile(path, data, 0o666); err != nil {
			return err
		}
	}
	stderr.printf("Wrote %d examples. To run their fixtures: tenon test %q\n", len(files)/2, c.Dir)
	return nil
}
