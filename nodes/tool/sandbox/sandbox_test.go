package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/time/rate"
)

func job(code string) Job {
	return Job{
		Code: code, Input: []byte(`{"id":9007199254740993,"huge":-123456789012345678901234567890,"n":2,"text":"a\u0000\"é"}`),
		Now: time.Date(2025, time.January, 6, 9, 0, 0, 0, time.UTC), Timeout: time.Minute, MemoryMB: 2, MaxResult: 1 << 10,
	}
}

func TestResults(t *testing.T) {
	for code, want := range map[string]string{
		`return input`:                      string(job("").Input),
		`return input.id + 2n`:              `9007199254740995`,
		`return JSON.stringify([input.id])`: `"[9007199254740993]"`,
		`return await Promise.all([1, 2].map(async (n) => n * input.n)) // doubled`: `[2,4]`,
		`input.n++`:                             `null`,
		`return {a: undefined, b: [undefined]}`: `{"b":[null]}`,
		`return [new Map([["a", new Set([1])]]), new Uint8Array(1), new Map([[1, 2]]).keys(), /a/g, new Error("no")]`: `[{"a":[1]},[0],[1],"/a/g","Error: no"]`,
		`const twice = {}; return [twice, twice]`:                                                                                   `[{},{}]`,
		`return JSON.parse('{"__proto__":1}')`:                                                                                      `{"__proto__":1}`,
		`return [Date.now(), new Date(), new Date(0), new Date().getHours(), new Date() instanceof Date]`:                           `[1736154000000,"2025-01-06T09:00:00.000Z","1970-01-01T00:00:00.000Z",9,true]`,
		`return [new Date().toLocaleTimeString("en-US", {timeZone: "Asia/Seoul"}), new Intl.DateTimeFormat().format()]`:             `["6:00:00 PM","1/6/2025"]`,
		`return [typeof fetch, typeof require, typeof process, typeof std, typeof os, typeof tell].filter((t) => t != "undefined")`: `[]`,
	} {
		if got, _, err := Run(t.Context(), job(code)); err != nil || string(got) != want {
			t.Errorf("%s\n gave %s, %v\n want %s", code, got, err, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ code, want, text string }{
		{"const a = 1\r\n\r\nreturn input.no.such", Threw, "line 3: TypeError: cannot read property 'such' of undefined"},
		{"function f() {\n  throw new RangeError('far')\n}\nawait 0\nf()", Threw, "line 2: RangeError: far"},
		{"\n\nJSON.parse('{')", Threw, "line 3: SyntaxError"},
		{"\nreturn (", Threw, "line 2: SyntaxError"},
		{"throw {reason: 'no'}", Threw, `{"reason":"no"}`},
		{"const f = () => f() + 1\nf()", Threw, "line 1: InternalError: stack overflow"},
		{"await new Promise(() => {})", Threw, "nothing will settle"},
		{"await import('os')", Threw, "could not load module"},
		{"await import('./harness.js')", Threw, "could not load module"},
		{"return {rows: [{total: 0 / 0}]}", BadResult, "result.rows[0].total is NaN"},
		{"return {f() {}}", BadResult, "result.f is a function"},
		{"const a = {}; a.b = [a]; return a", BadResult, "result.b[0] contains itself"},
		{"return [1].map(async (n) => n)", BadResult, "result[0] is a promise"},
		{"return new Date('soon')", BadResult, "invalid Date"},
		{"let a = []; for (let i = 0; i < 300; i++) a = [a]; return a", BadResult, "more than 200 deep"},
		{"return 'x'.repeat(1 << 10)", TooLarge, "the result is larger"},
		{"\nnew ArrayBuffer(1 << 30)", OutOfMemory, "line 2: the code needs more than 2 MiB"},
		{"const all = []; for (;;) all.push('x'.repeat(1000) + all.length)", OutOfMemory, "raise memory_mb"},
		{"for (;;) globalThis.chain = {next: globalThis.chain}", OutOfMemory, "raise memory_mb"},
	} {
		_, _, err := Run(t.Context(), job(c.code))
		if fault, ok := errors.AsType[*Fault](err); !ok || fault.Code != c.want || !strings.Contains(fault.Error(), c.text) {
			t.Errorf("%s\n gave %#v\n want %s: %s", c.code, err, c.want, c.text)
		}
	}
}

func TestWhatNeverEndsIsKilled(t *testing.T) {
	var group sync.WaitGroup
	for _, code := range []string{`for (;;) {}`, `for (;;) await 0`, `Array.prototype.indexOf.call({length: 2 ** 50}, 1)`} {
		group.Go(func() {
			endless := job(code)
			endless.Timeout = 100 * time.Millisecond
			_, _, err := Run(t.Context(), endless)
			if fault, ok := errors.AsType[*Fault](err); !ok || fault.Code != TimedOut {
				t.Errorf("%s gave %v", code, err)
			}
		})
	}
	group.Wait()
}

func TestTheLogIsBoundedAndOutlastsAFailure(t *testing.T) {
	_, log, err := Run(t.Context(), job(`console.error("id", input.id, {a: [1]}, undefined); for (let i = 0; i < 500; i++) console.log("x".repeat(3000)); throw 1`))
	if err == nil || !log.Truncated || len(log.Lines) != maxLines || log.Lines[0] != `id 9007199254740993 {"a":[1]} undefined` || len(log.Lines[1]) != maxLineLength {
		t.Errorf("%v, truncated %v, %d lines: %.100q", err, log.Truncated, len(log.Lines), log.Lines[:min(2, len(log.Lines))])
	}
}

func TestAChildIsReusedAndKeepsNothing(t *testing.T) {
	var used []*child
	for range 2 {
		got, _, err := Run(t.Context(), job(`const seen = [globalThis.left, [].left]; globalThis.left = Array.prototype.left = 1; return seen`))
		if err != nil || string(got) != `[null,null]` {
			t.Fatalf("%s, %v", got, err)
		}
		c := wake()
		used = append(used, c)
		c.rest()
	}
	if used[0] != used[1] {
		t.Error("the second job had another child")
	}
	if err := used[0].process.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Run(t.Context(), job(`return 1`)); err != nil {
		t.Errorf("after an idle child died: %v", err)
	}
}

func TestAJobWaitsForASlot(t *testing.T) {
	for range cap(slots) {
		slots <- struct{}{}
		defer func() { <-slots }()
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	brief := job(`return 1`)
	brief.Timeout = time.Nanosecond
	if _, _, err := Run(ctx, brief); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("it gave %v, and should have waited for as long as its caller", err)
	}
}

func TestAChildHasNoEnvironmentAndEndsWithItsParent(t *testing.T) {
	c, err := start()
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(c.take(t.Context(), job(`console.log("in"); for (;;) {}`)), c.reports.Decode(new(report))); err != nil {
		t.Fatal(err)
	}
	if environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", c.process.Process.Pid)); len(environment) > 0 {
		t.Errorf("it has %d bytes of environment", len(environment))
	}
	_ = c.stdin.Close() // As the system does when the parent dies.
	if err := c.reports.Decode(new(report)); !errors.Is(err, io.EOF) {
		t.Error(err)
	}
	_ = c.end()
}

func TestCheck(t *testing.T) {
	for code, line := range map[string]int{"for (;;) await input": 0, "let a\nlet a": 2, "if (input) {\n  return 1\n": 2, "\nimport fs from 'fs'": 2} {
		if fault := Check(code); (fault == nil) != (line == 0) || fault != nil && fault.Line != line {
			t.Errorf("%q gave %v, want line %d", code, fault, line)
		}
	}
	for opener, closer := range map[string]string{"(": ")", "[": "]", "{": "}", "a=>": "", "!": "", "`${": "}`"} {
		nested := func(depth int, inner string) string {
			return strings.Repeat(opener, depth) + inner + strings.Repeat(closer, depth)
		}
		if shallow, deep := Check(nested(8, "1 +")), Check(nested(1000, "1")); shallow == nil || deep != nil {
			t.Errorf("within %s, a slip gave %v, and what is too deep to check %v", opener, shallow, deep)
		}
	}
}

// Nothing but a kill stops the parser on this code, and a document may have 2000 nodes of it.
func TestCheckGivesUpOnSlowCode(t *testing.T) {
	c := checker{limit: 50 * time.Millisecond, budget: rate.NewLimiter(0, 100_000)}
	slow := "/[" + strings.Repeat(`\p{RGI_Emoji}`, 4000) + "]/iv +* 1"
	for range 2000 {
		if fault := c.check(slow); fault != nil {
			t.Fatalf("it went on until %v", fault)
		}
	}
	if left := c.budget.Tokens(); left != 0 {
		t.Errorf("%v of the budget is left", left)
	}
}

func BenchmarkRun(b *testing.B) {
	for _, start := range []string{"new child", "idle child"} {
		b.Run(start, func(b *testing.B) {
			for b.Loop() {
				if _, _, err := Run(b.Context(), job(`return input.n * 2`)); err != nil {
					b.Fatal(err)
				}
				if start == "new child" {
					_ = wake().end()
				}
			}
		})
	}
}

func BenchmarkCheck(b *testing.B) {
	c := checker{limit: time.Second, budget: rate.NewLimiter(1e9, 1e9)}
	for b.Loop() {
		if fault := c.check(`return input.rows.filter((row) => row.total > 10).map((row) => row.id)`); fault != nil {
			b.Fatal(fault)
		}
	}
}
