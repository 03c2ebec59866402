package main

import (
	"tenon/graph"
	"tenon/nodes/builtin"
	"tenon/runtime"
)

type checkCommand struct {
	Graphs []string `arg:"" name:"graph" help:"Graph files, YAML or JSON."`
	jsonFlag
}

type checked struct {
	File     string          `json:"file"`
	OK       bool            `json:"ok"`
	Problems graph.Problems  `json:"problems"`
	Channels []graph.Channel `json:"channels"`
}

// Run checks every file, whatever is wrong with those before it.
func (c checkCommand) Run() error {
	results, code := []checked{}, 0
	for _, file := range c.Graphs {
		source, err := readFile("the graph", file)
		if err != nil {
			stderr.printf("tenon: %v\n", err)
			code = exitUsage
			continue
		}
		plan, report := graph.Compile(source, builtin.Registry(), runtime.Beside(file))
		result := checked{file, plan != nil, append(graph.Problems{}, report.Problems...), append([]graph.Channel{}, report.Channels...)}
		if results = append(results, result); !result.OK {
			code = max(code, exitFailed)
		}
		if !c.JSON {
			result.print()
		}
	}
	if c.JSON {
		stdout.json(results)
	}
	if code != 0 {
		return exit{code: code}
	}
	return nil
}

func (c checked) print() {
	for _, problem := range c.Problems {
		stdout.printf("%s\n", problem.In(c.File))
	}
	if !c.OK {
		return
	}
	stdout.printf("%s: ok\n", c.File)
	for _, channel := range c.Channels {
		stdout.printf("  %s: %s\n", channel.Name, channel)
	}
}
