package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tenon/graph"
)

// readFile reads a file that the command line names.
func readFile(what, path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, badUsage(fmt.Errorf("cannot read %s: %w", what, err))
	}
	return data, nil
}

// readValue reads a flag that takes text, @FILE or @-.
func readValue(name, flag string) (text []byte, err error) {
	switch path, isFile := strings.CutPrefix(flag, "@"); {
	case flag == "@-":
		text, err = io.ReadAll(os.Stdin)
	case isFile:
		text, err = os.ReadFile(path)
	default:
		text = []byte(flag)
	}
	if err == nil {
		text, err = graph.Text(text)
	}
	if err != nil {
		return nil, badUsage(fmt.Errorf("cannot read %s: %w", name, err))
	}
	return text, nil
}

// readJSON is readValue for a flag that takes JSON.
func readJSON(name, flag string) (json.RawMessage, error) {
	text, err := readValue(name, flag)
	if err != nil {
		return nil, err
	}
	if _, err := graph.ParseJSON(text); err != nil {
		return nil, badUsage(fmt.Errorf(`%s is not JSON: %w; give a value such as '{"id": 7}', or @FILE`, name, err))
	}
	return text, nil
}

// checkReportPath keeps a report off a graph or a fixture, which a flag takes for its file if that was left out.
func checkReportPath(flag, path string) error {
	if _, err := os.Stat(path); err == nil && slices.Contains(graph.FileEndings, strings.ToLower(filepath.Ext(path))) {
		return badUsage(fmt.Errorf("%s would overwrite %s: name another file", flag, path))
	}
	return nil
}
