package main

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"regexp"
	"strconv"

	"tenon/graph"
)

// writeEvalCSV writes a line for each run. What is not known is left empty.
func writeEvalCSV(to io.Writer, result evaluated) error {
	// Without the BOM, Excel reads the file in the machine's own encoding.
	lines := [][]string{{
		"\ufeffrow", "line", "graph", "run", "outcome", "change", "reason", "output", "writes",
		"judge_score", "rewrites", "input_tokens", "output_tokens", "usd", "latency_ms", "data",
	}}
	decimal := func(value *float64) string {
		if value == nil {
			return ""
		}
		return strconv.FormatFloat(*value, 'f', -1, 64)
	}
	for _, row := range result.Rows {
		for v, version := range row.Versions {
			for i, t := range version.Trials {
				output, usage := string(t.Output), []string{"", "", ""}
				_ = json.Unmarshal(t.Output, &output) // Only a text loses its quotes.
				if u := t.Usage; u != nil {
					usage = []string{strconv.Itoa(u.InputTokens), strconv.Itoa(u.OutputTokens), decimal(u.USD)}
				}
				lines = append(lines, []string{
					strconv.Itoa(row.Number), strconv.Itoa(row.Line), spreadsheetText(result.Summary.Versions[v].Name), strconv.Itoa(i + 1),
					string(t.Outcome), string(row.Change), spreadsheetText(t.Reason), spreadsheetText(output), string(graph.JSON(t.Writes)),
					decimal(t.JudgeScore), strconv.Itoa(t.Rewrites), usage[0], usage[1], usage[2], strconv.FormatInt(t.Millis, 10), string(row.Row),
				})
			}
		}
	}
	return csv.NewWriter(to).WriteAll(lines)
}

// spreadsheetBait is what a spreadsheet would run as a formula, or turn into a number or a date.
var spreadsheetBait = regexp.MustCompile(`^\s*[=+\-@]|^[\t\r']|^\s*\d[\d\s.,:/%eE+-]*$`)

func spreadsheetText(text string) string {
	if spreadsheetBait.MatchString(text) {
		return "'" + text
	}
	return text
}
