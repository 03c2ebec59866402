package main

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"tenon/fixtures"
	"tenon/nodes/builtin"
)

type testCommand struct {
	Paths []string `arg:"" optional:"" name:"path" help:"Fixtures, or folders to search for them. The default is the current folder."`
	jsonFlag
}

type tested struct {
	Passed int               `json:"passed"`
	Failed int               `json:"failed"`
	Cases  []fixtures.Result `json:"cases"`
}

// Run runs every case. Finding none is a failure.
func (c testCommand) Run(ctx context.Context) (err error) {
	files, err := fixtures.Find(c.Paths)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return badUsage(err)
	}
	if err != nil {
		return err
	}
	runner, err := fixtures.NewRunner(ctx, builtin.Registry())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, runner.Close()) }()

	var all tested
	for _, file := range files {
		for _, result := range runner.File(ctx, file, fixtures.Options{}).Results {
			if all.Cases = append(all.Cases, result); len(result.Failures) == 0 {
				all.Passed++
			} else {
				all.Failed++
			}
			if !c.JSON {
				printCase(result)
			}
		}
	}
	if c.JSON {
		stdout.json(all)
	} else {
		stdout.printf("%d passed, %d failed\n", all.Passed, all.Failed)
	}
	if all.Failed > 0 {
		return exit{code: exitFailed}
	}
	return nil
}

func printCase(result fixtures.Result) {
	verdict, name := "ok  ", result.File
	if len(result.Failures) > 0 {
		verdict = "FAIL"
	}
	if result.Case != "" {
		name += ": " + result.Case
	}
	stdout.printf("%s %s\n", verdict, name)
	for _, failure := range result.Failures {
		stdout.printf("     %s\n", strings.ReplaceAll(failure, "\n", "\n     "))
	}
}
