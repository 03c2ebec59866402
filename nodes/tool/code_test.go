package tool_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"tenon/fixtures"
	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/builtin"
)

func TestCodeFixtures(t *testing.T) {
	t.Parallel()
	fixtures.Run(t, "testdata/code")
}

func compileCode(settings string) (*graph.Plan, graph.Report) {
	const document = `{version: 1, name: g, nodes: {start: {type: input}, js: {type: code, settings: %s}}, edges: [{from: start, to: js}]}`
	return graph.Compile(fmt.Appendf(nil, document, settings), builtin.Registry(), nil)
}

func TestCodeProblems(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		`{code: "const a = 1\nreturn a +* 2"}`: "code, line 2: SyntaxError",
		`{code: "return {{ input.n }}"}`:       "code takes no templates",
		`{code: "return 1", timeout: 1h}`:      "at most 5m",
	} {
		if _, report := compileCode(settings); len(report.Problems) != 1 || !strings.Contains(report.Problems[0].Message, want) {
			t.Errorf("%s: %v, want %s", settings, report.Problems, want)
		}
	}
}

// codeStep is all of a Step that silent code uses.
type codeStep struct{ nodes.Step }

func (codeStep) Env() graph.Env { return graph.Env{} }
func (codeStep) Seed() string   { return "" }

func TestCodeIsSuspendedWithItsRun(t *testing.T) {
	t.Parallel()
	plan, _ := compileCode(`{code: "for (;;) {}", timeout: 5m}`)
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(200*time.Millisecond, cancel).Stop()
	if _, err := plan.Nodes["js"].Settings.(nodes.Node).Run(ctx, codeStep{}); !errors.Is(err, nodes.ErrSuspended) {
		t.Error(err)
	}
}
