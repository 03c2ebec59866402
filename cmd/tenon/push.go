package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/builtin"
)

type pushCommand struct {
	Paths []string `arg:"" optional:"" name:"path" default:"." help:"Graphs, fixtures, or folders to search."`
	syncFlags
	Publish  bool   `help:"Then publish each draft that is not its graph's latest version, called graphs first."`
	Override string `placeholder:"REASON" help:"With --publish: publish though cases fail. The reason is kept with the version."`
}

// Validate refuses an override that would do nothing.
func (c pushCommand) Validate() error {
	if c.Override != "" && !c.Publish {
		return errors.New("--override goes with --publish")
	}
	return nil
}

// Run sends nothing unless all can be sent.
func (c pushCommand) Run(ctx context.Context) error {
	local, err := readCheckout(c.Paths)
	if err != nil {
		return err
	}
	if len(local.graphs) == 0 {
		return badUsage(fmt.Errorf("there is no graph in %s", strings.Join(c.Paths, ", ")))
	}
	var all []twin
	var refusals []error
	sends := map[string]bool{}
	for _, name := range calledFirst(local) {
		twins, err := c.readTwins(ctx, local, name, local.graphs[name])
		if err != nil {
			return err
		}
		for _, t := range twins {
			sends[t.path], err = c.decide(ctx, t)
			all, refusals = append(all, t), append(refusals, err)
		}
	}
	if err := errors.Join(refusals...); err != nil {
		return fmt.Errorf("nothing was pushed:\n%w", err)
	}
	for i, t := range all {
		if all[i].there.etag, err = c.send(ctx, t, sends[t.path]); err != nil {
			return fmt.Errorf("%s: %w", t.path, err)
		}
	}
	for _, t := range all {
		if c.Publish && !t.isFixture {
			if err := c.publish(ctx, t, sends[t.path]); err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
		}
	}
	return nil
}

// calledFirst lists the graphs, each after those that it calls.
func calledFirst(local checkout) (order []string) {
	types, seen := builtin.Registry(), map[string]bool{}
	var visit graph.Library
	visit = func(name string) ([]byte, error) {
		if path := local.graphs[name]; path != "" && !seen[name] {
			seen[name] = true
			source, _ := os.ReadFile(path)
			graph.Compile(source, types, visit)
			order = append(order, name)
		}
		return nil, errors.ErrUnsupported // Only the asking matters.
	}
	for _, name := range slices.Sorted(maps.Keys(local.graphs)) {
		_, _ = visit(name)
	}
	return order
}

// decide reports whether a file is to be sent.
func (c pushCommand) decide(ctx context.Context, t twin) (bool, error) {
	if t.here == nil {
		if t.there.body != nil {
			stderr.printf("%s: the server has a fixture, which stays; tenon pull fetches it\n", t.name)
		}
		return false, nil
	}
	if t.isFixture {
		cases, problems := fixtures.Contents(t.here)
		if cases == nil {
			return false, errors.New(problems.In(t.path))
		}
		if at := slices.IndexFunc(problems, func(p graph.Problem) bool { return p.Code == "unknown_file" }); at >= 0 {
			return false, fmt.Errorf("%s:%d: a server has no folder to find this $file in: write the file in the fixture, as text or base64, or pass --no-fixtures", t.path, problems[at].Line)
		}
	}
	switch s := t.standing(ctx); {
	case s == inStep:
		return false, nil
	case s == newerHere || c.Force:
		return true, nil
	case s == newerThere:
		return false, fmt.Errorf("%s: the server's copy is newer: tenon pull fetches it, and --force overwrites it", t.path)
	}
	return false, fmt.Errorf("%s: the server's copy may have work that this file lacks: commit the file and look with tenon pull --force and git diff, or overwrite it with --force", t.path)
}

// send returns the ETag of the server's copy.
func (c pushCommand) send(ctx context.Context, t twin, changed bool) (etag string, err error) {
	switch {
	case t.here == nil:
		return "", nil
	case !changed:
		stdout.printf("unchanged   %s\n", t.path)
	case c.DryRun:
		stdout.printf("would push  %s\n", t.path)
	default:
		route := "/" + t.name
		if t.isFixture {
			route += "/fixture"
		}
		if t.there, err = newRemote(c.Server).askGraphs(ctx, http.MethodPut, route, t.there.guard(), t.here); err != nil {
			return "", err
		}
		stdout.printf("pushed      %s\n", t.path)
	}
	if c.DryRun {
		return t.there.etag, nil
	}
	return t.there.etag, t.agree(t.here)
}

func (c pushCommand) publish(ctx context.Context, t twin, changed bool) error {
	r := newRemote(c.Server)
	var answer struct {
		Published bool
		Version   int
		Override  *struct{}
	}
	if !changed || !c.DryRun {
		if err := r.decodeGraphs(ctx, http.MethodGet, "/"+t.name, nil, nil, &answer); err != nil || answer.Published {
			return err
		}
	}
	if c.DryRun {
		stdout.printf("would publish %s, if its cases pass\n", t.name)
		return nil
	}
	body := graph.JSON(map[string]string{"override": c.Override})
	err := r.decodeGraphs(ctx, http.MethodPost, "/"+t.name+"/publish", http.Header{"If-Match": {t.there.etag}}, body, &answer)
	var failed fixtures.Report
	if refusal, ok := errors.AsType[*nodes.Error](err); ok && refusal.Code == "cases_failed" && json.Unmarshal(refusal.Details, &failed) == nil {
		for _, result := range failed.Results {
			if len(result.Failures) > 0 {
				stderr.printf("FAIL %s\n%s\n", oneLine(result.Case), strings.Join(result.Failures, "\n"))
			}
		}
		return errors.New("it was not published, since its cases fail: mend them, or pass --override REASON [cases_failed]")
	}
	switch {
	case err != nil:
	case answer.Override != nil:
		stdout.printf("published   %s as version %d, though its cases fail\n", t.name, answer.Version)
	default:
		stdout.printf("published   %s as version %d\n", t.name, answer.Version)
	}
	return err
}
