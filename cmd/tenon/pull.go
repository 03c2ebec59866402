package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"tenon/fixtures"
	"tenon/graph"
)

type pullCommand struct {
	Names []string `arg:"" optional:"" name:"name" help:"Graphs' names. Left out, all but the examples that nobody has changed."`
	Dir   string   `env:"TENON_DIR" default:"." placeholder:"DIR" help:"The folder that has the graphs, at any depth, and takes the new ones."`
	syncFlags
}

// pulled is what a file is to hold. With no text, it has newer work and is left alone.
type pulled struct {
	twin
	text []byte
}

// Run writes nothing unless all can be written.
func (c pullCommand) Run(ctx context.Context) error {
	var folders []string
	if _, err := os.Stat(c.Dir); err == nil {
		folders = []string{c.Dir}
	}
	local, err := readCheckout(folders)
	if err != nil {
		return err
	}
	names, err := c.names(ctx)
	if err != nil {
		return err
	}
	var all []pulled
	var refusals []error
	for _, name := range names {
		twins, err := c.twinsOf(ctx, local, name)
		if err != nil {
			return err
		}
		for _, t := range twins {
			text, err := c.decide(ctx, t)
			all, refusals = append(all, pulled{t, text}), append(refusals, err)
		}
	}
	if err := errors.Join(refusals...); err != nil {
		return fmt.Errorf("nothing was pulled:\n%w", err)
	}
	if len(all) == 0 {
		stderr.printf("The server has no graphs but its examples. To fetch one of those, name it.\n")
	}
	for _, p := range all {
		if err := c.write(p); err != nil {
			return err
		}
	}
	return nil
}

func (c pullCommand) names(ctx context.Context) (names []string, err error) {
	if len(c.Names) > 0 {
		return slices.Compact(slices.Sorted(slices.Values(c.Names))), nil
	}
	var list struct{ Graphs []struct{ Name string } }
	err = newRemote(c.Server).decodeGraphs(ctx, http.MethodGet, "", nil, nil, &list)
	for _, g := range list.Graphs {
		names = append(names, g.Name)
	}
	return names, err
}

// twinsOf returns none for a graph that is not to be pulled.
func (c pullCommand) twinsOf(ctx context.Context, local checkout, name string) ([]twin, error) {
	if !graph.ValidName(name) {
		return nil, badUsage(fmt.Errorf("%.80q is not a graph's name; pull takes names, and a folder goes after --dir", name))
	}
	path, known := local.graphs[name]
	if !known {
		path = filepath.Join(c.Dir, name+".yaml")
	}
	twins, err := c.readTwins(ctx, local, name, path)
	switch {
	case err != nil:
		return nil, err
	case twins[0].there.body == nil:
		return nil, fmt.Errorf("the server has no graph %q", name)
	case !known && len(c.Names) == 0 && isUntouchedExample(twins):
		return nil, nil
	case !known && twins[0].here != nil:
		return nil, fmt.Errorf("the graph %s would go in %s, which holds something else: move that file", name, path)
	}
	return twins, nil
}

func isUntouchedExample(twins []twin) bool {
	return slices.ContainsFunc(fixtures.Examples(), func(e fixtures.Example) bool {
		return bytes.Equal(twins[0].there.body, e.Graph) && (len(twins) == 1 || bytes.Equal(twins[1].there.body, e.Fixture))
	})
}

func (c pullCommand) decide(ctx context.Context, t twin) ([]byte, error) {
	switch s := t.standing(ctx); {
	case s == inStep:
		return t.here, nil
	case t.there.body == nil || s == newerHere && !c.Force:
		return nil, nil
	case s == diverged && !c.Force:
		return nil, fmt.Errorf("%s: this file may have work that the server's copy lacks: commit it, and overwrite it with --force", t.path)
	}
	text, err := revised(t.path, t.here, t.there.body)
	if err != nil && c.Force {
		return revised(t.path, nil, t.there.body)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; make that change by hand, or write the file anew, with no comments, with --force", t.path, err)
	}
	return text, nil
}

func (c pullCommand) write(p pulled) error {
	switch {
	case p.text == nil && p.here == nil:
	case p.text == nil:
		stdout.printf("kept        %s, which has work that the server lacks\n", p.path)
	case bytes.Equal(p.text, p.here):
		stdout.printf("unchanged   %s\n", p.path)
	case c.DryRun:
		stdout.printf("would pull  %s\n", p.path)
	default:
		if err := replaceFile(p.path, p.here, p.text); err != nil {
			return fmt.Errorf("cannot write %s: %w", p.path, err)
		}
		stdout.printf("pulled      %s\n", p.path)
	}
	if c.DryRun {
		return nil
	}
	return p.agree(p.text)
}
