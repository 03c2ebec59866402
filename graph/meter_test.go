package graph

import (
	"fmt"
	"strings"
	"testing"
)

func meterEnv() Env {
	rows := make([]any, 10_000)
	for i := range rows {
		rows[i] = map[string]any{"id": i, "name": fmt.Sprint("customer number ", i), "note": strings.Repeat("x", 200)}
	}
	return Env{Names: map[string]any{"rows": rows, "page": strings.Repeat("lorem ipsum ", 100_000)}}
}

// Each starts with little of its budget left, since using all of it takes a second or two.
func TestACostlyExpressionIsRefused(t *testing.T) {
	const slow, much, builds = "million steps", "MiB of data", "builds more than"
	const doubled = "reduce(1..60, [#acc, #acc], 1)"
	env := meterEnv()
	for source, want := range map[string]string{
		"all(rows, all(rows, all(rows, true)))":        slow,
		"count(rows, # in rows)":                       slow,
		"count(rows, page contains 'z')":               slow,
		"count(rows, len(page) > 0)":                   slow,
		"count(rows, rows[0][page] ?? false)":          slow,
		"count(rows, trim(page, 'éz') == '')":          slow,
		"count(rows, timezone('UTC') == nil)":          slow,
		"count(rows, 'a' matches .note)":               slow,
		"page matches '(.{100}){10}z'":                 slow,
		doubled + " == " + doubled:                     slow,
		"max(" + doubled + ")":                         slow,
		doubled:                                        much,
		"len(toJSON(" + doubled + "))":                 much,
		"len(flatten(" + doubled + "))":                much,
		"len(reduce(1..60, #acc + #acc, 'x'))":         much,
		"len(map(rows, upper(page)))":                  much,
		"len(map(rows, page[1:]))":                     much,
		"map(rows, page)":                              much,
		"len(1..1000000000)":                           builds,
		"len(repeat(page, 1000))":                      builds,
		"len(replace(page, ' ', page))":                builds,
		"reduce(1..1000, [#acc], 1)":                   "nested more than 500",
		"'' matches repeat('(a{1000})', 30)":           "with its repeats written out",
		"trim('', page)":                               "trim takes at most",
		"'" + strings.Repeat("a", maxExprLength) + "'": "at most 100000 bytes",
		strings.Repeat("(", 20_000) + "1":              "nesting depth",
		"[" + strings.Repeat("1, ", 20_000) + "1]":     "maximum allowed nodes",
	} {
		env.meter = &meter{steps: maxSteps - 2_000_000, bytes: maxMade - 8<<20}
		e, err := ParseExpr(source)
		if err == nil {
			_, err = e.Eval(env)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s gave %.200v, want %q", source, err, want)
		}
	}
}

func TestTheExpressionsOfASettingShareOneBudget(t *testing.T) {
	for _, written := range []string{"[" + strings.Repeat(`"{{ page }}", `, 300) + "]", `{a: [` + strings.Repeat(`"{{ page }}", `, 150) + `], b: [` + strings.Repeat(`"{{ page }}", `, 150) + "]}"} {
		var settings struct {
			Value Value `json:"value"`
		}
		tree, _ := Parse([]byte("value: " + written))
		if problems := Decode(tree, &settings); problems != nil {
			t.Fatal(problems)
		}
		if _, err := settings.Value.Render(meterEnv()); err == nil || !strings.Contains(err.Error(), "more than 256 MiB") {
			t.Errorf("it gave %v", err)
		}
	}
}

func TestWhatUsersBringIsWithinTheBudget(t *testing.T) {
	env := meterEnv()
	for source, want := range map[string]any{
		"len(join(map(rows, .name + ': ' + .note), '\\n'))":               2_228_889,
		"len(uniq(concat(rows, rows)))":                                   10_000,
		"let ids = map(rows[:1000], .id); count(rows, .id in ids)":        1000,
		"count(rows[:300], let r = #; any(rows[:1000], .id == r.id * 5))": 200,
		"count(rows, .id < len(rows))":                                    10_000,
		"sortBy(rows, .name, 'desc')[0].id":                               9999,
		"len(groupBy(rows, .id % 7))":                                     7,
		`page matches '[\\w.+-]+@[\\w-]+\\.\\w{2,10}'`:                    false,
		"nil matches 'a' || 'ab' not matches 'a' + 'c'":                   true,
		"len(fromJSON(toJSON(rows)))":                                     10_000,
		"date('2030-01-01T12:00:00Z').In(timezone('U' + 'TC')).Hour()":    12,
	} {
		e, err := ParseExpr(source)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		if got, err := e.Eval(env); got != want {
			t.Errorf("%s gave %v, %v", source, got, err)
		}
	}
}

// BenchmarkARefusal measures how long the whole budget lasts.
func BenchmarkARefusal(b *testing.B) {
	env := meterEnv()
	for name, source := range map[string]string{
		"closures": "all(rows, all(rows, all(rows, .id >= 0)))", "in": "count(rows, # in rows)", "keys": "count(rows, len(uniq(rows)) > 0)",
		"patterns": "count(rows, page matches '(\\\\w+ ){8}z')", "math": "all(rows, all(rows, .id * 2 + 1 > 0))",
	} {
		e, _ := ParseExpr(source)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := e.Eval(env); err == nil {
					b.Fatal("it was not refused")
				}
			}
		})
	}
}
