//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tenon/graph"
)

const pushedTotal = `# Adds the tax.
version: 1
name: total
nodes:
  start: {type: input}
  result:
    type: output.response
    settings:
      value: "{{ input.net * 2 }}" # A steep one.
edges:
  - {from: start, to: result}
layout:
  nodes:
    start: {x: 0, y: 0}
`

const pushedBill = `version: 1
name: bill
nodes:
  start: {type: input}
  sum: {type: graph, settings: {graph: total, input: "{{ input }}"}}
edges:
  - {from: start, to: sum}
`

const pushedCases = "graph: ../sums.yaml\ncases:\n  - {name: two, input: {net: 2}, expect: {output: 4}} # Checked.\n"

// clone is a person's folder.
type clone struct {
	*outside
	server server
	root   string
}

func (c clone) put(name, text string) {
	path := filepath.Join(c.root, name)
	check(c.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

func (c clone) holds(name, want string) {
	c.t.Helper()
	if got, _ := os.ReadFile(filepath.Join(c.root, name)); string(got) != want {
		c.t.Fatalf("%s holds\n%q, want\n%q", name, got, want)
	}
}

func (c clone) tenon(code int, words string, args ...string) {
	c.t.Helper()
	cmd := c.command(append(args, "--server", c.server.url)...)
	cmd.Dir, cmd.Env = c.root, []string{"TENON_API_KEY=" + adminKey, "PATH=" + os.Getenv("PATH")}
	printed, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(printed), words) {
		c.t.Fatalf("tenon %v exited with %d, want %d and %q:\n%s", args, cmd.ProcessState.ExitCode(), code, words, printed)
	}
}

func (c clone) serverHas(path, query, want string) {
	c.t.Helper()
	if got := gjson.GetBytes(c.server.must("GET", path, ""), query).Raw; got != want {
		c.t.Fatalf("%s of %s is %s, want %s", query, path, got, want)
	}
}

// editOnCanvas saves JSON, as the canvas does.
func (c clone) editOnCanvas(from, to string) {
	tree, _ := graph.Parse(c.server.must("GET", "/graphs/total/source", ""))
	c.server.must("PUT", "/graphs/total", strings.Replace(string(tree.JSON()), from, to, 1))
}

func TestPushAndPull(t *testing.T) {
	t.Parallel()
	o := newOutside(t, t.TempDir())
	mine := clone{o, o.serve(), t.TempDir()}
	total := "\uFEFF" + strings.ReplaceAll(pushedTotal, "\n", "\r\n")
	mine.put("sums.yaml", total)
	mine.put("bill.yaml", pushedBill)
	mine.put("tests/sums.test.yaml", pushedCases)
	mine.put("connections.yaml", "local: {type: http}")

	mine.tenon(0, "would push  sums.yaml", "push", "--dry-run", "--publish")
	mine.serverHas("/graphs", `graphs.#(name=="total")`, "")
	mine.tenon(0, "published   total as version 1\npublished   bill as version 1", "push", "--publish")
	mine.tenon(0, "unchanged   tests/sums.test.yaml", "pull")
	mine.holds("sums.yaml", total)
	mine.holds("tests/sums.test.yaml", pushedCases)
	mine.holds("research.yaml", "")

	// A node is moved on the canvas.
	mine.editOnCanvas(`"x":0`, `"x":40`)
	mine.tenon(exitFailed, "the server's copy is newer", "push")
	mine.tenon(0, "would pull  sums.yaml", "pull", "--dry-run")
	mine.holds("sums.yaml", total)
	mine.tenon(0, "pulled      sums.yaml", "pull")
	total = strings.Replace(total, "x: 0", "x: 40", 1)
	mine.holds("sums.yaml", total)
	mine.tenon(0, "unchanged   sums.yaml", "push")
	mine.serverHas("/graphs/total", "revision", "2")

	// Another folder gets files under the graph's name.
	theirs := clone{o, mine.server, t.TempDir()}
	theirs.tenon(0, "pulled      total.yaml", "pull", "total")
	theirs.holds("total.test.yaml", strings.Replace(pushedCases, "../sums.yaml", "total.yaml", 1))
	theirs.tenon(0, "unchanged   total.yaml\nunchanged   total.test.yaml", "push")

	// The file changes, and then both sides have.
	total = strings.Replace(total, "* 2", "* 3", 1)
	mine.put("sums.yaml", total)
	mine.tenon(0, "kept        sums.yaml", "pull")
	mine.editOnCanvas(`"y":0`, `"y":7`)
	mine.tenon(exitFailed, "nothing was pulled", "pull")
	mine.tenon(exitFailed, "nothing was pushed", "push")
	mine.holds("sums.yaml", total)
	mine.tenon(exitFailed, "FAIL two", "push", "--force", "--publish")
	mine.tenon(0, "as version 2, though its cases fail", "push", "--publish", "--override", "The tax rose.")
	mine.serverHas("/graphs/total/versions", "versions.0.override.reason", `"The tax rose."`)
	mine.serverHas("/graphs/bill", "version", "1")

	// A fresh clone has only its history to go by.
	fresh := clone{o, mine.server, t.TempDir()}
	fresh.put("sums.yaml", total)
	for _, args := range []string{"init", "add .", "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit -m First"} {
		check(t, exec.Command("git", append([]string{"-C", fresh.root}, strings.Fields(args)...)...).Run())
	}
	fresh.put("sums.yaml", pushedTotal)
	fresh.tenon(0, "pushed      sums.yaml", "push")
	if status, err := exec.Command("git", "-C", fresh.root, "status", "--porcelain").Output(); err != nil || string(status) != " M sums.yaml\n" {
		t.Errorf("git status is %q, %v", status, err)
	}

	odd := clone{o, mine.server, t.TempDir()}
	odd.put("sums.yaml", total)
	odd.tenon(exitFailed, "may have work that this file lacks", "push")
	odd.put("a/one.test.yaml", strings.Replace(pushedCases, "net: 2", "net: {$file: scan.pdf}", 1))
	odd.tenon(exitFailed, "a/one.test.yaml:3: a server has no folder", "push", "--force")
	odd.put("a/two.test.yaml", pushedCases)
	odd.tenon(exitFailed, "has several fixtures", "push", "--force")
	odd.put("copy.yaml", total)
	odd.tenon(exitFailed, "are both named total", "push", "--force")
	odd.put("copy.yaml", "nodes: [")
	odd.tenon(exitFailed, "copy.yaml:", "push", "--force")
}

func TestPushFindsAFixtureThatWasWrittenOnWindows(t *testing.T) {
	t.Parallel()
	o := newOutside(t, t.TempDir())
	mine := clone{o, o.serve(), t.TempDir()}
	mine.put("sums.yaml", pushedTotal)
	mine.put("tests/sums.Test.YAML", strings.Replace(pushedCases, "../", `..\`, 1))
	mine.tenon(0, "pushed      tests/sums.Test.YAML", "push")
}
