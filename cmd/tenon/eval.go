package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"tenon/fixtures/eval"
	"tenon/nodes"
	"tenon/nodes/builtin"
	"tenon/runtime"
)

type evalCommand struct {
	Graph   string   `arg:"" help:"The graph's file, YAML or JSON."`
	Rows    string   `arg:"" name:"data-set" help:"A CSV or JSON Lines file. Each row is one input."`
	Expect  []string `sep:"none" placeholder:"EXPR" help:"A condition on row, input, output, nodes, effects and run. With none, the column expected is compared with the output."`
	Against string   `placeholder:"GRAPH" help:"Run this graph too, and compare the two row by row."`

	Script    string `placeholder:"FILE" help:"A YAML file of replies and decisions, by node."`
	Approvals string `enum:"approve,reject" default:"approve" help:"The decision where the script has none: approve or reject."`

	ExpectedColumn     string `placeholder:"NAME" help:"The column of expected outputs, if it is not expected."`
	UserColumn         string `placeholder:"NAME" help:"The column of users, if it is not user."`
	ConversationColumn string `placeholder:"NAME" help:"The column of conversations, if it is not conversation."`

	Repeat      int      `default:"1" help:"Runs of each row."`
	Concurrency int      `default:"4" help:"Runs at once."`
	Limit       *int     `placeholder:"N" help:"Take only the first N rows."`
	MinPass     *float64 `placeholder:"SHARE" help:"Exit with 1 if the pass rate is under this, such as 0.9."`
	Out         string   `placeholder:"FILE" help:"Write each run's result to this CSV file."`
	Data        string   `env:"TENON_DATA" placeholder:"DIR" help:"Use this data folder's connections. No run or memory is kept there."`
	connectionsFlag
	jsonFlag
}

// exitUndecided is for an eval that outages keep from passing or failing.
const exitUndecided = 3

type evaluated struct {
	Summary eval.Totals      `json:"summary"`
	Notes   []string         `json:"notes"`
	Rows    []eval.RowResult `json:"rows"`
}

// Validate checks the flags' ranges.
func (c evalCommand) Validate() error {
	switch {
	case c.Repeat < 1 || c.Repeat > eval.MaxRepeat:
		return fmt.Errorf("--repeat must be from 1 to %d", eval.MaxRepeat)
	case c.Concurrency < 1 || c.Concurrency > eval.MaxConcurrency:
		return fmt.Errorf("--concurrency must be from 1 to %d", eval.MaxConcurrency)
	case c.Limit != nil && *c.Limit < 1:
		return errors.New("--limit must be 1 or more")
	case c.MinPass != nil && !(*c.MinPass >= 0 && *c.MinPass <= 1):
		return errors.New("--min-pass is a share from 0 to 1, such as 0.9")
	}
	return nil
}

// Run reports the rows that have finished, even if it is interrupted.
func (c evalCommand) Run(ctx context.Context) (err error) {
	config, err := c.config()
	if err != nil {
		return err
	}
	if err := checkDataFolder(c.Data); c.Data != "" && err != nil {
		return err
	}
	sys, err := engineFlags{}.open(ctx, c.Data, c.connectionsFlag)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sys.store.Close()) }()
	config.Live = sys.engine.World()
	prepared, err := eval.Prepare(ctx, config)
	if refusal, ok := errors.AsType[*nodes.Error](err); ok {
		if c.JSON {
			stdout.json(map[string]*nodes.Error{"error": refusal})
		}
		return badUsage(refusal)
	}
	if err != nil {
		return err
	}
	out, err := c.createOut()
	if err != nil {
		return err
	}
	for _, note := range prepared.Notes {
		stderr.printf("note: %s\n", note)
	}

	ctx, stop := onSignal(ctx, func() {})
	defer stop()
	result := evaluated{Summary: prepared.Total(nil), Notes: prepared.Notes, Rows: []eval.RowResult{}}
	showEvalStart(result.Summary)
	err = prepared.Run(ctx, func(row eval.RowResult) {
		result.Rows = append(result.Rows, row)
		showEvalProgress(row, len(result.Rows), result.Summary.Rows)
	})
	slices.SortFunc(result.Rows, func(a, b eval.RowResult) int { return a.Number - b.Number })
	if result.Summary = prepared.Total(result.Rows); c.JSON {
		stdout.json(result)
	} else {
		showEval(result)
	}
	if out != nil {
		err = errors.Join(err, writeEvalCSV(out, result), out.Close())
	}
	if err != nil {
		return err
	}
	return c.verdict(result)
}

func (c evalCommand) config() (config eval.Config, err error) {
	config = eval.Config{Types: builtin.Registry(), File: c.Rows, Settings: eval.Settings{
		Expect: c.Expect, Approvals: c.Approvals, Repeat: c.Repeat, Concurrency: c.Concurrency,
		ExpectedColumn: c.ExpectedColumn, UserColumn: c.UserColumn, ConversationColumn: c.ConversationColumn,
	}}
	if c.Limit != nil {
		config.Limit = *c.Limit
	}
	paths := []string{c.Graph}
	if c.Against != "" {
		paths = append(paths, c.Against)
	}
	for _, path := range paths {
		source, err := readFile("the graph", path)
		if err != nil {
			return config, err
		}
		config.Versions = append(config.Versions, eval.Version{Name: path, Source: source, Graphs: runtime.Beside(path)})
	}
	if c.Script != "" {
		script, err := readFile("the script", c.Script)
		if config.Script = string(script); err != nil {
			return config, err
		}
	}
	file, err := os.Open(c.Rows)
	if err == nil {
		config.Data, err = io.ReadAll(io.LimitReader(file, eval.MaxDataSize+1))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return config, badUsage(fmt.Errorf("cannot read the data set: %w", err))
	}
	return config, nil
}

// createOut comes before the runs, whose results a bad path would lose. It returns nil if there is no --out.
func (c evalCommand) createOut() (*os.File, error) {
	if c.Out == "" {
		return nil, nil
	}
	if err := checkReportPath("--out", c.Out); err != nil {
		return nil, err
	}
	existing, _ := os.Stat(c.Out)
	for _, path := range []string{c.Rows, c.Graph, c.Against, c.Script, c.Connections} {
		if read, err := os.Stat(path); err == nil && os.SameFile(read, existing) {
			return nil, badUsage(fmt.Errorf("--out would overwrite %s: name another file", path))
		}
	}
	file, err := os.Create(c.Out)
	if err != nil {
		return nil, badUsage(fmt.Errorf("cannot write --out: %w", err))
	}
	return file, nil
}

// verdict lets no outage help a graph past --min-pass: it must pass with the unscored rows counted against it.
func (c evalCommand) verdict(result evaluated) error {
	// rounding keeps a sum of thirds from falling short of the share that it equals.
	const rounding = 1e-9
	totals, tally := result.Summary, result.Summary.Versions[0]
	switch {
	case totals.Finished < totals.Rows:
		return fmt.Errorf("interrupted after %d of %d rows", totals.Finished, totals.Rows)
	case tally.PassRate == nil:
		return exit{exitUndecided, errors.New("every run met an outage, so nothing was scored")}
	case c.MinPass == nil:
		return nil
	}
	passed, unscored := tally.PassRate.Value*float64(tally.Scored), float64(totals.Rows-tally.Scored)
	switch needed := *c.MinPass*float64(totals.Rows) - rounding; {
	case passed >= needed:
		return nil
	case passed+unscored >= needed:
		return exit{exitUndecided, fmt.Errorf("outages left %g of %d rows unscored, and --min-pass %g depends on them", unscored, totals.Rows, *c.MinPass)}
	}
	return fmt.Errorf("the pass rate, %s, is under --min-pass %g", evalPercent(tally.PassRate.Value), *c.MinPass)
}
