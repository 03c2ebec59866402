//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWatchRunsAgainWhatAChangeTouches(t *testing.T) {
	t.Parallel()
	o := newOutside(t, t.TempDir())
	save := func(name, text string) {
		path, draft := filepath.Join(o.dir, name), filepath.Join(o.dir, "draft")
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(draft, []byte(text), 0o600))
		check(t, os.Rename(draft, path))
	}
	const frame = "{version: 1, name: NAME, nodes: {start: {type: input}, last: LAST}, edges: [{from: start, to: last}]}"
	inner := strings.NewReplacer("NAME", "inner", "LAST", `{type: output.response, settings: {value: "{{ input.scan.size }}"}}`).Replace(frame)
	outer := strings.NewReplacer("NAME", "outer", "LAST", `{type: graph, settings: {graph: inner, input: "{{ input }}"}}`).Replace(frame)
	const fixture = "{graph: ../graphs/outer.yaml, cases: [{name: a, input: {scan: {$file: ../scans/a.txt}}, expect: {that: nodes.last == 2}}]}"
	save("graphs/inner.yaml", inner)
	save("graphs/outer.yaml", outer)
	save("cases/a.test.yaml", fixture)

	p := o.start("test", "--watch", "cases")
	p.expect(`(?s)the file cannot be read.*0 passed, 1 failed\nWatching`)
	for _, step := range []struct{ file, text, prints string }{
		{"scans/a.txt", "12", `ok   cases/a.test.yaml: a\n1 passed`},
		{"graphs/inner.yaml", strings.Replace(inner, "size", "name", 1), `FAIL cases/a.test.yaml: a\n.*0 passed`},
		{"cases/a.test.yaml", strings.Replace(fixture, "== 2", "!= 2", 1), `ok   cases/a.test.yaml: a\n1 passed`},
		{"cases/new/b.test.yaml", "{graph: ../../echo.yaml, cases: [{name: b, expect: {status: succeeded}}]}", `ok   cases/new/b.test.yaml: b\n2 passed`},
		{"graphs/outer.yaml", "{", `FAIL cases/a.test.yaml\n.*1 passed, 1 failed`},
	} {
		save(step.file, step.text)
		p.expect(`(?s)\A[^\n]*\n\n` + step.prints + `[^\n]*\nWatching`)
	}
	p.signal(os.Interrupt)
	p.exits(0)
}
