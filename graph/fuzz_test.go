package graph

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// decoded reads one text as a setting of any type.
func decoded[T any](source string) (T, bool) {
	var settings struct {
		Field T `json:"field"`
	}
	tree := newObject(1)
	tree.add("field", &Tree{Line: 1, Scalar: source})
	problems := Decode(tree, &settings)
	return settings.Field, problems == nil && source != ""
}

// FuzzExpression holds that an expression gives data or a RenderError, and the same each time, as a replay needs.
func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		"x.a[0] + 1", "x?.b ?? x.नाम", "map(x.a, # * 2) | sum()", "reduce(x.a, #acc + #, 0) / 0", "x.s[1:] matches '^b+$'", "let y = x.a; 1 in y ? keys(x) : uniq(y)",
		"groupBy(x.a, # % 2)", "sortBy(x.a, -#)", "date('2030-01-01').Add(duration('1h'))", "raw(toJSON(x))", "trim(x.s, 'a')", "fromPairs([[1, 2], ['1', 3]])",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		e, err := ParseExpr(source)
		if err != nil {
			return
		}
		var results [8]string
		for i := range results {
			data := map[string]any{"a": []any{1, 2, 3}, "s": "abb", "नाम": nil}
			value, err := e.Eval(Env{Names: map[string]any{"x": data}, meter: &meter{steps: maxSteps - 100_000, bytes: maxMade - 1<<20}})
			if _, rendering := errors.AsType[*RenderError](err); err != nil && !rendering {
				t.Fatalf("%s failed with a %T", source, err)
			}
			if results[i] = string(JSON([]any{value, err != nil})); results[i] != results[0] {
				t.Fatalf("%s gave %s, and then %s", source, results[0], results[i])
			}
		}
	})
}

// FuzzTemplate holds that text outside {{ }} stays as it is, and that a value is put in whole and never read as a template.
func FuzzTemplate(f *testing.F) {
	f.Add("Dear ", "{{ x }}", " }} \"")
	f.Add("{", `}}"{{`, "}")
	f.Fuzz(func(t *testing.T, before, value, after string) {
		if _, ok := decoded[Template](value); !utf8.ValidString(value) || strings.Contains(before+"{", "{{") || strings.Contains(after, "{{") {
			return
		} else if !ok && value != "" && !strings.Contains(value, "{{") {
			t.Fatalf("the plain text %q was refused", value)
		}
		template, ok := decoded[Template](before + `{{ x + {a: "}}"}.a }}` + after)
		if got, err := template.Render(Env{Names: map[string]any{"x": value}}); !ok || got != before+value+"}}"+after {
			t.Errorf("it gave %q, %v", got, err)
		}
	})
}

// FuzzURL holds that no value changes the host, the depth of the path or the other parameters, and that a host which counts as typed is the same for all data.
func FuzzURL(f *testing.F) {
	for _, seed := range []string{"https://a.test/{{ x }}?q={{ x }}", "http://{{ x }}.a.test:80/", "http://a.test:{{ x }}", "{{ x }}/b", "HTTP://a.test#{{ x }}", "http://a.test?{{ x }}"} {
		f.Add(seed, "@b.test/../?c=d&e#f")
		f.Add(seed, "8080")
	}
	f.Fuzz(func(t *testing.T, source, value string) {
		render := func(source, value string) (Address, bool) {
			written, ok := decoded[URL](source)
			if !ok {
				return Address{}, false
			}
			address, err := written.Render(Env{Names: map[string]any{"x": value}})
			return address, err == nil
		}
		if got, ok := render("https://a.test/a/{{ x }}/b?q={{ x }}&r=1", value); ok {
			sent, err := url.Parse(got.URL.String())
			if err != nil || sent.Host != "a.test" || strings.Count(sent.EscapedPath(), "/") != 3 || sent.Path != "/a/"+value+"/b" ||
				sent.Query().Encode() != (url.Values{"q": {value}, "r": {"1"}}).Encode() {
				t.Errorf("%q gave %s", value, got.URL)
			}
		}
		got, ok := render(source, value)
		if other, alsoOK := render(source, "1"); ok && alsoOK && !got.HostFromData && got.URL.Host != other.URL.Host {
			t.Errorf("%s counts as typed, and gave %s and %s", source, got.URL, other.URL)
		}
	})
}

// FuzzDuration holds that a duration is never negative, reads as Go's own do, and is read again as it is shown.
func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"500ms", "1h30m", "7d", "1d12h", "1.5d", "9999d2562047h", "-1s", "1d-1h", "0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := ParseDuration(text)
		if usual, unusual := time.ParseDuration(text); unusual == nil && usual >= 0 && (err != nil || got != usual) {
			t.Errorf("%q gave %s, %v", text, got, err)
		}
		if again, _ := ParseDuration(Duration(got).String()); got < 0 || again != got {
			t.Errorf("%q gave %s, and then %s", text, got, again)
		}
	})
}

// FuzzJSON holds that data is read again as it is written, with every digit.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"a": [1.0, -0, 1e3, 9007199254740993.0, 123456789012345678901234567890]}`, `"\ud83d"`, `1e400`, `[1e21, 0.1, -0.0]`, `1 2`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		data, err := ParseJSON(text)
		if err != nil {
			return
		}
		if again, err := ParseJSON(JSON(data)); err != nil || string(JSON(again)) != string(JSON(data)) {
			t.Errorf("%s was read as %s, and that as %s: %v", text, JSON(data), JSON(again), err)
		}
	})
}

// FuzzSlips holds that the search for slips only ever refuses a file, on one of its lines, and never changes what it says.
func FuzzSlips(f *testing.F) {
	for _, seed := range []string{"a: {text: Hello, world}", "a: {b:1}", "when: ! done", "a: 1 // c", "a:\n\u00a0\u00a0b: 1", "a: {{ x }}", "é: [! a]\r\nb: {c, d}\r", "a: \"x\u2028y\"\nb: {c}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		tree, problems := Parse(source)
		stored, refused := ParseStored(source)
		if problems == nil && (refused != nil || string(tree.JSON()) != string(stored.JSON())) {
			t.Errorf("%q is read in two ways", source)
		}
		if problems != nil && (problems[0].Line < 1 || problems[0].Line > len(source)+2) {
			t.Errorf("%q has a problem on line %d", source, problems[0].Line)
		}
	})
}

// FuzzRename holds that an expression still compiles after its nodes are renamed, and reads none by its old id.
func FuzzRename(f *testing.F) {
	for _, seed := range []string{"nodes.a + nodes?.b", `nodes["a"].é + nodes['\x61']`, "nodes.नाम.a", "let nodes = x; nodes.a", "'nodes.a' // nodes.a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := ParseExpr(source); err != nil || !utf8.ValidString(source) {
			return
		}
		renamed := RenameNodesIn(source, func(id string) string { return map[bool]string{true: "renamed", false: id}[id == "a"] })
		if e, err := ParseExpr(renamed); err != nil || slices.Contains(e.reads.names, "nodes") && slices.Contains(e.reads.fields["nodes"], "a") {
			t.Errorf("%q became %q: %v", source, renamed, err)
		}
	})
}
