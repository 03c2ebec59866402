package main

import (
	"fmt"
	"os"
	"slices"

	"tenon/fixtures"
	"tenon/graph"
)

// graphCoverage is what all the fixtures of one graph reach.
type graphCoverage struct {
	Graph   string `json:"graph"`
	Reached int    `json:"reached"`
	Total   int    `json:"total"`
	// Percent is rounded down to a tenth, so that 100 means all.
	Percent float64       `json:"percent"`
	Missed  []missedPoint `json:"missed"`

	source []byte
	points fixtures.Coverage
}

type missedPoint struct {
	Node string `json:"node"`
	Port string `json:"port,omitempty"`
	Line int    `json:"line"`
}

func coverageOf(files []testedFile) (all []graphCoverage) {
	for _, file := range files {
		if len(file.Coverage) == 0 {
			continue
		}
		i := slices.IndexFunc(all, func(c graphCoverage) bool { return isSameFile(c.Graph, file.suite.GraphFile) })
		if i < 0 {
			i, all = len(all), append(all, graphCoverage{Graph: file.suite.GraphFile, Missed: []missedPoint{}, source: file.suite.Source})
		}
		all[i].points = all[i].points.Plus(file.Coverage)
	}
	for i := range all {
		all[i].tally()
	}
	return all
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a) // A file that has gone is the same as none.
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func (c *graphCoverage) tally() {
	document, _ := graph.Parse(c.source) // It has compiled.
	for _, p := range c.points {
		if p.Cases == 0 {
			c.Missed = append(c.Missed, missedPoint{p.Node, p.Port, p.LineIn(document)})
		}
	}
	slices.SortStableFunc(c.Missed, func(a, b missedPoint) int { return a.Line - b.Line })
	c.Total, c.Reached = len(c.points), len(c.points)-len(c.Missed)
	c.Percent = float64(1000*c.Reached/c.Total) / 10
}

func (c graphCoverage) atLeast(percent float64) error {
	if float64(100*c.Reached) < percent*float64(c.Total) {
		return fmt.Errorf("the cases reach %v%% of %s, and --min-cover asks for %v%%", c.Percent, c.Graph, percent)
	}
	return nil
}

func (c graphCoverage) print() {
	stdout.printf("cover %s: %v%% (%d of %d nodes and ports)\n", c.Graph, c.Percent, c.Reached, c.Total)
	for _, p := range c.Missed {
		if p.Port == "" {
			stdout.printf("     %s:%d: no case runs %s\n", c.Graph, p.Line, p.Node)
		} else {
			stdout.printf("     %s:%d: no case leaves by %s.%s\n", c.Graph, p.Line, p.Node, p.Port)
		}
	}
}
