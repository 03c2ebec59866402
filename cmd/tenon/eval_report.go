package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"tenon/fixtures/eval"
)

// maxEvalRowsShown bounds the rows that the report explains. --json and --out have them all.
const maxEvalRowsShown = 20

func showEvalStart(totals eval.Totals) {
	stderr.printf("Rows: %d. Runs: %d. Models and reads are live, and no write is sent.\n", totals.Rows, totals.Rows*totals.Repeat*len(totals.Versions))
}

func showEvalProgress(row eval.RowResult, finished, total int) {
	stderr.printf("[%*d/%d] row %d: %s\n", len(strconv.Itoa(total)), finished, total, row.Number, evalRowVerdict(row))
}

func evalRowVerdict(row eval.RowResult) string {
	var words []string
	for _, version := range row.Versions {
		var outcomes []string
		for _, trial := range version.Trials {
			outcomes = append(outcomes, string(trial.Outcome))
		}
		words = append(words, strings.Join(outcomes, " "))
	}
	if row.Change == "" {
		return words[0]
	}
	return fmt.Sprintf("%s (%s, against %s)", row.Change, words[0], words[1])
}

func showEval(result evaluated) {
	totals := result.Summary
	showEvalRows(result)
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, measure := range evalMeasures {
		cells := []string{measure.name}
		for _, tally := range totals.Versions {
			cells = append(cells, measure.text(tally))
		}
		if measure.name != "flaky rows" || totals.Repeat > 1 {
			_, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) // A Builder does not fail.
		}
	}
	_ = table.Flush()
	stdout.printf("%s", text.String())

	if c := totals.Comparison; c != nil {
		stdout.printf("\n%d fixed, %d broken, %d unchanged", c.Fixed, c.Broken, c.Unchanged)
		if c.Unpaired > 0 {
			stdout.printf(", %d unpaired for an outage", c.Unpaired)
		}
		reading := "chance alone could explain this"
		if c.P < 0.05 && c.Fixed > c.Broken {
			reading = totals.Versions[0].Name + " is better"
		} else if c.P < 0.05 {
			reading = totals.Versions[0].Name + " is worse"
		}
		stdout.printf(". Sign test: p = %.2g, so %s.\n", c.P, reading)
	}
	if totals.Finished < totals.Rows {
		stdout.printf("\nOnly %d of %d rows finished. Slow rows are the likeliest to be missing.\n", totals.Finished, totals.Rows)
	}
}

// showEvalRows explains the rows that did not pass, or that changed. Those that broke come first.
func showEvalRows(result evaluated) {
	missed := func(trial eval.Trial) bool { return trial.Outcome != eval.Passed }
	var broken, others []eval.RowResult
	for _, row := range result.Rows {
		if row.Change == eval.Broken {
			broken = append(broken, row)
		} else if row.Change == eval.Fixed || slices.ContainsFunc(row.Versions[0].Trials, missed) {
			others = append(others, row)
		}
	}
	rows := slices.Concat(broken, others)
	for _, row := range rows[:min(len(rows), maxEvalRowsShown)] {
		stdout.printf("row %d (line %d): %s\n", row.Number, row.Line, evalRowVerdict(row))
		for v, version := range row.Versions {
			if i := slices.IndexFunc(version.Trials, missed); i >= 0 && row.Change == "" {
				stdout.printf("    %s\n", oneLine(version.Trials[i].Reason))
			} else if i >= 0 {
				stdout.printf("    %s: %s\n", result.Summary.Versions[v].Name, oneLine(version.Trials[i].Reason))
			}
		}
	}
	if len(rows) > maxEvalRowsShown {
		stdout.printf("and %d more rows: see them with --out or --json\n", len(rows)-maxEvalRowsShown)
	}
	if len(rows) > 0 {
		stdout.printf("\n")
	}
}

func evalPercent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

var evalMeasures = []struct {
	name string
	text func(eval.Tally) string
}{
	{"", func(t eval.Tally) string { return t.Name }},
	{"pass rate", func(t eval.Tally) string {
		if t.PassRate == nil {
			return "not scored"
		}
		return evalPercent(t.PassRate.Value)
	}},
	{"95% interval", func(t eval.Tally) string {
		if t.PassRate == nil {
			return "-"
		}
		return evalPercent(t.PassRate.Low) + " to " + evalPercent(t.PassRate.High)
	}},
	{"rows scored", func(t eval.Tally) string { return strconv.Itoa(t.Scored) }},
	{"flaky rows", func(t eval.Tally) string { return strconv.Itoa(t.Flaky) }},
	{"runs", func(t eval.Tally) string {
		return fmt.Sprintf("%d passed, %d wrong, %d failed", t.Passed, t.Wrong, t.Failed)
	}},
	{"outages", func(t eval.Tally) string { return strconv.Itoa(t.Outages) }},
	{"judge score", func(t eval.Tally) string {
		if t.JudgeScore == nil {
			return "not judged"
		}
		return fmt.Sprintf("%.2f (%d judged)", *t.JudgeScore, t.Judged)
	}},
	{"rewrites", func(t eval.Tally) string { return strconv.Itoa(t.Rewrites) }},
	{"tokens", func(t eval.Tally) string {
		if t.Usage == nil {
			return "unknown"
		}
		return fmt.Sprintf("%d in, %d out", t.Usage.InputTokens, t.Usage.OutputTokens)
	}},
	{"cost", func(t eval.Tally) string {
		if t.Usage == nil || t.Usage.USD == nil {
			return "unknown"
		}
		return "$" + strconv.FormatFloat(*t.Usage.USD, 'f', -1, 64)
	}},
	{"latency", func(t eval.Tally) string {
		if t.Median == nil {
			return "-"
		}
		return fmt.Sprintf("median %s, p95 %s", time.Duration(*t.Median)*time.Millisecond, time.Duration(*t.Slow)*time.Millisecond)
	}},
}
