package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"time"

	"tenon/fixtures"
	"tenon/nodes/builtin"
)

type testCommand struct {
	Paths    []string `arg:"" optional:"" name:"path" help:"Fixtures, or folders to search for them. The default is the current folder."`
	Pattern  string   `name:"run" env:"TENON_RUN" placeholder:"PATTERN" help:"Run only the cases whose names match this regular expression."`
	Crash    bool     `env:"TENON_CRASH" help:"Run each case again with a crash at every point where one could matter."`
	Watch    bool     `env:"TENON_WATCH" xor:"update" help:"Run a fixture again whenever it, or a file that it reads, changes."`
	Update   bool     `env:"TENON_UPDATE" xor:"update" help:"Rewrite the expectations that no longer hold, and fill in empty ones."`
	Cover    bool     `env:"TENON_COVER" help:"List the nodes and ports that no case reaches."`
	MinCover float64  `env:"TENON_MIN_COVER" placeholder:"PERCENT" help:"Fail if the cases reach less than this of any graph. It implies --cover."`
	JUnit    string   `name:"junit" env:"TENON_JUNIT" placeholder:"FILE" help:"Also write the results to this file, as JUnit XML."`
	jsonFlag

	options fixtures.Options
}

type tested struct {
	Passed   int               `json:"passed"`
	Failed   int               `json:"failed"`
	Cases    []fixtures.Result `json:"cases"`
	Coverage []graphCoverage   `json:"coverage,omitempty"`
	Changes  []fixtures.Change `json:"changes,omitempty"`
}

// testedFile is how one fixture went.
type testedFile struct {
	fixtures.Report
	suite   fixtures.Suite
	changes []fixtures.Change
	took    time.Duration
}

// Run runs every case. Finding none is a failure.
func (c testCommand) Run(ctx context.Context) (err error) {
	if c.options.Crash = c.Crash; c.Pattern != "" {
		if c.options.Match, err = regexp.Compile(c.Pattern); err != nil {
			return badUsage(fmt.Errorf("--run takes a regular expression: %w", err))
		}
	}
	if !(c.MinCover >= 0 && c.MinCover <= 100) {
		return badUsage(fmt.Errorf("--min-cover is a percentage from 0 to 100, not %v", c.MinCover))
	}
	if err := checkReportPath("--junit", c.JUnit); err != nil {
		return err
	}
	files, err := fixtures.Find(c.Paths)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return badUsage(err)
	}
	if c.Watch {
		return c.watch(ctx)
	}
	if err != nil {
		return err
	}
	all, err := c.test(ctx, files)
	if err != nil {
		return err
	}
	return c.conclude(all)
}

// test runs fixtures, and prints each as it ends.
func (c testCommand) test(ctx context.Context, files []string) (all []testedFile, err error) {
	runner, err := fixtures.NewRunner(ctx, builtin.Registry())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, runner.Close()) }()
	for _, file := range files {
		one, err := c.testFile(ctx, runner, file)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		if all = append(all, one); !c.JSON {
			one.print()
		}
	}
	return all, nil
}

func (c testCommand) testFile(ctx context.Context, runner *fixtures.Runner, file string) (one testedFile, err error) {
	began := time.Now()
	suite, unread := fixtures.Load(file)
	if unread != nil {
		return testedFile{Report: *unread, suite: suite}, nil
	}
	if c.Update {
		if suite.Fixture, one.changes, err = updateFixture(ctx, runner, suite, c.options); err != nil {
			return one, err
		}
	}
	one.suite, one.Report = suite, runner.Run(ctx, suite, c.options)
	one.took = time.Since(began)
	return one, nil
}

// conclude sums the fixtures up, and says whether the command fails.
func (c testCommand) conclude(files []testedFile) error {
	all := tested{Cases: []fixtures.Result{}}
	for _, file := range files {
		all.Cases, all.Changes = append(all.Cases, file.Results...), append(all.Changes, file.changes...)
	}
	for _, result := range all.Cases {
		if len(result.Failures) == 0 {
			all.Passed++
		} else {
			all.Failed++
		}
	}
	var faults []error
	if c.Pattern != "" && !slices.ContainsFunc(all.Cases, func(r fixtures.Result) bool { return r.Case != "" }) {
		faults = append(faults, fmt.Errorf("no case's name matches the regular expression %s", c.Pattern))
	} else if c.Cover || c.MinCover > 0 {
		all.Coverage = coverageOf(files)
	}
	for _, covered := range all.Coverage {
		if faults = append(faults, covered.atLeast(c.MinCover)); !c.JSON {
			covered.print()
		}
	}
	if c.JSON {
		stdout.json(all)
	} else {
		stdout.printf("%d passed, %d failed%s\n", all.Passed, all.Failed, countChanges(all.Changes))
	}
	if c.JUnit != "" {
		faults = append(faults, writeJUnit(c.JUnit, files))
	}
	if err := errors.Join(faults...); err != nil || all.Failed > 0 {
		return exit{exitFailed, err}
	}
	return nil
}

func (f testedFile) print() {
	for _, result := range f.Results {
		verdict, name := "ok  ", result.File
		if len(result.Failures) > 0 {
			verdict = "FAIL"
		}
		if result.Case != "" {
			name += ": " + result.Case
		}
		switch {
		case result.Crashes == 1:
			name += " (1 crash)"
		case result.Crashes > 1:
			name += fmt.Sprintf(" (%d crashes)", result.Crashes)
		}
		stdout.printf("%s %s\n", verdict, name)
		for _, change := range f.changes {
			if change.Case == result.Case {
				stdout.printf("     %s\n", describeChange(change))
			}
		}
		for _, failure := range result.Failures {
			stdout.printf("     %s\n", strings.ReplaceAll(failure, "\n", "\n     "))
		}
	}
}
