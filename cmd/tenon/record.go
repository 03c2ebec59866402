package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes/builtin"
	"tenon/runtime"
)

type recordCommand struct {
	RunID string `arg:"" name:"run" help:"The run's id."`
	Out   string `placeholder:"FILE" help:"The fixture to write, or to add the case to. Its graph and large files go beside it. Left out, the fixture is printed."`
	keptFlags
}

// Run prints the fixture, or saves it.
func (c recordCommand) Run(ctx context.Context) error {
	return c.with(ctx, func(k keeper) error {
		recording, err := k.record(ctx, c.RunID, c.Out != "")
		switch {
		case err != nil:
			return err
		case c.Out != "":
			return c.save(ctx, recording)
		case c.JSON:
			stdout.json(recording)
		default:
			stdout.printf("%s", recording.Fixture)
		}
		return nil
	})
}

// save adds the case to the fixture, writes what it needs that is not there yet, and runs it where it now is.
func (c recordCommand) save(ctx context.Context, recording fixtures.Recording) error {
	existing, err := os.ReadFile(c.Out)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return badUsage(fmt.Errorf("cannot read --out: %w", err))
	}
	folder, recorded := filepath.Dir(c.Out), recording.Fixture
	if own := graphFileIn(folder, recording.Graph); own != "" {
		recorded = strings.Replace(recorded, recording.Graph+".yaml", own, 1)
	}
	text, err := fixtures.AddCase(existing, []byte(recorded))
	if err != nil {
		return badUsage(fmt.Errorf("%s: %w", c.Out, err))
	}
	fixture, _ := graph.Parse(text) // AddCase has read it.
	graphFile := fixtures.GraphFile(c.Out, graph.AsText(fixture.Get("graph").Value()))
	if filepath.Clean(c.Out) == graphFile {
		return badUsage(fmt.Errorf("%s is where the graph goes: name the fixture %s.test.yaml", c.Out, recording.Graph))
	}
	files, err := companions(recording, folder, graphFile)
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if _, err := os.Stat(path); err == nil {
			continue
		}
		if err := replaceFile(path, nil, files[path]); err != nil {
			return err
		}
		stderr.printf("Wrote %s.\n", path)
	}
	if err := replaceFile(c.Out, existing, text); err != nil {
		return fmt.Errorf("cannot write --out: %w", err)
	}
	cases := fixture.Get("cases").Items
	name := graph.AsText(cases[len(cases)-1].Get("name").Value())
	if stderr.printf("Added %q to %s.\n", name, c.Out); c.JSON {
		stdout.json(map[string]string{"name": name, "file": c.Out})
	}
	return tryRecorded(ctx, c.Out, name, graphFile)
}

// graphFileIn returns the name of a graph's file in a folder, or "".
func graphFileIn(folder, name string) string {
	for _, ending := range graph.FileEndings {
		if _, err := os.Stat(filepath.Join(folder, name+ending)); err == nil {
			return name + ending
		}
	}
	return ""
}

// companions gives the files that a recording needs, by path. A server chose their names, so each must stay in its folder.
func companions(recording fixtures.Recording, folder, graphFile string) (map[string][]byte, error) {
	for _, name := range slices.Concat(slices.Collect(maps.Keys(recording.Graphs)), slices.Collect(maps.Keys(recording.Files)), []string{recording.Graph}) {
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("the recording names the file %q, which is outside the fixture's folder", name)
		}
	}
	files := map[string][]byte{graphFile: []byte(recording.Graphs[recording.Graph])}
	for name, source := range recording.Graphs {
		if _, absent := runtime.Beside(graphFile)(name); absent != nil && name != recording.Graph {
			files[filepath.Join(filepath.Dir(graphFile), name+".yaml")] = []byte(source)
		}
	}
	for name, data := range recording.Files {
		files[filepath.Join(folder, name)] = data
	}
	return files, nil
}

// tryRecorded runs a case against the graph in the folder, which may not be the one that the run had.
func tryRecorded(ctx context.Context, path, name, graphFile string) error {
	runner, err := fixtures.NewRunner(ctx, builtin.Registry())
	if err != nil {
		return err
	}
	defer func() { _ = runner.Close() }()
	for _, result := range runner.File(ctx, path, fixtures.Options{Match: regexp.MustCompile("^" + regexp.QuoteMeta(name) + "$")}).Results {
		if len(result.Failures) > 0 {
			stderr.printf("%s\n", strings.Join(result.Failures, "\n"))
			return fmt.Errorf("the case passes with the graph that the run had, and fails with %s", graphFile)
		}
	}
	return nil
}
