package graph

import (
	"errors"
	"strings"
	"testing"
	"time"
)

var testEnv = func() Env {
	names, err := ParseJSON([]byte(`{
		"input": {"id": 9007199254740993, "huge": 123456789012345678901234567890, "max": 9223372036854775807, "none": null,
			"message": "{{ input.secret }}", "secret": "s3", "quote": "say \"hi\" \\ \n", "price": 2.5, "नाम": {"पूरा": "x"},
			"tags": ["a", "b"], "user": {"name": "Kim", "age": 30}, "items": [{"n": 1}, {"n": 2}]},
		"args": {"given": "yes", "nested": {}}}`))
	if err != nil {
		panic(err)
	}
	return Env{Names: names.(map[string]any), Now: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}
}()

func decodeOne[T any](t *testing.T, written string) (T, Problems) {
	t.Helper()
	var settings struct {
		X T `json:"x"`
	}
	tree, problems := Parse([]byte(`{"x": ` + written + `}`))
	if problems != nil {
		t.Fatal(problems)
	}
	problems = Decode(tree, &settings)
	return settings.X, problems
}

func render(t *testing.T, written string) (string, error) {
	t.Helper()
	value, problems := decodeOne[Value](t, written)
	if problems != nil {
		return "", errors.New(problems[0].String())
	}
	got, err := value.Render(testEnv)
	return string(JSON(got)), err
}

func TestTemplateValues(t *testing.T) {
	for template, want := range map[string]string{
		`{{ input.id }}`:                        `9007199254740993`,
		`{{ input.id + 2 }}`:                    `9007199254740995`,
		`{{ input.id * 2 / 2 }}`:                `9007199254740993`,
		`{{ input.id == 9007199254740993 }}`:    `true`,
		`{{ input.id == 9007199254740992 }}`:    `false`,
		`id {{ input.id }}, {{input.huge}}`:     `"id 9007199254740993, 123456789012345678901234567890"`,
		`{{ fromJSON(toJSON(input.id)) }}`:      `9007199254740993`,
		`{{ 7 / 2 }} {{ input.price * 2 }}`:     `"3.5 5"`,
		`{{ input.user }}`:                      `{"age":30,"name":"Kim"}`,
		`is {{ input.user }} {{ input.tags }}`:  `"is {\"age\":30,\"name\":\"Kim\"} [\"a\",\"b\"]"`,
		`said {{ input.message }}`:              `"said {{ input.secret }}"`,
		`{{ input.quote }}`:                     `"say \"hi\" \\ \n"`,
		`{{ "{{" }} x }} {{ '}}' }}`:            `"{{ x }} }}"`,
		`{{ {a: {b: 1}} }}`:                     `{"a":{"b":1}}`,
		`{{ input.none }}`:                      `null`,
		`{{ input?.absent }}`:                   `null`,
		`{{ input.absent?.deep.deeper }}`:       `null`,
		`{{ input.absent.deep ?? "x" }}`:        `"x"`,
		`{{ input.tags[5] ?? input.tags[-1] }}`: `"b"`,
		`{{ "absent" in input }}`:               `false`,
		`{{ map(input.items, .n * 2) }}`:        `[2,4]`,
		`{{ sum(input.items, .n) }}`:            `3`,
		`{{ let u = input.user; u.age }}`:       `30`,
		`{{ keys(input.user) }}`:                `["age","name"]`,
		`{{ values(input.user) }}`:              `[30,"Kim"]`,
		`{{ groupBy(input.items, .n)[1] }}`:     `[{"n":1}]`,
		`{{ string(input.tags) }}`:              `"[\"a\",\"b\"]"`,
		`{{ "안녕하세요"[1:3] + "안녕, 세상"[:indexOf("안녕, 세상", ",")] }}`:              `"녕하안녕"`,
		`{{ [input.tags[1:], input.none?.[:1]] }}`:                            `[["b"],null]`,
		`{{ [round(input.id), floor(-2.5), ceil(2.1), int("7"), int(2.9)] }}`: `[9007199254740993,-3,3,7,2]`,
		`{{ [3 ** 39, 2 ** -1, (-1) ** 1001] }}`:                              `[4052555153018976267,0.5,-1]`,
		`{{ fromJSON("[9007199254740993.0, -0.0, 1.50]") }}`:                  `[9007199254740993,0,1.5]`,
		`{{ 1..3 }}`:                   `[1,2,3]`,
		`{{ now() + duration("1h") }}`: `"2026-01-02T04:04:05Z"`,
		`{{ now().Year() }}`:           `2026`,
		`{{ input.नाम?.पूरा + "a.नाम" }}`: `"xa.नाम"`,
	} {
		if got, err := render(t, string(JSON(template))); err != nil || got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", template, got, err, want)
		}
	}
}

func TestTemplateErrorsNameTheCause(t *testing.T) {
	for template, want := range map[string]string{
		`{{ input.user.nmae }}`:             `x: {{ input.user.nmae }}: input.user.nmae is missing (did you mean "name"?)`,
		`{{ input.absent == 1 }}`:           `input.absent is missing`,
		`{{ input.absent ? 1 : 2 }}`:        `input.absent is missing`,
		`{{ input.none.x }}`:                `input.none is nil`,
		`{{ input.tags[2] }}`:               `input.tags[2] is missing: input.tags is a list of 2`,
		`{{ filter(input.items, .m > 0) }}`: `.m is missing`,
		`{{ upper(input.absent) ?? "" }}`:   `input.absent is missing`,
		`hi {{ input.none }}`:               `{{ input.none }}: it is nil`,
		`{{ string(input.none) }}`:          `string was given nil`,
		`{{ input.max + 1 }}`:               `past the largest integer`,
		`{{ sum([input.max, 1]) }}`:         `past the largest integer`,
		`{{ input.huge > 1 }}`:              `invalid operation`,
		`{{ 1 / 0 }}`:                       `division by zero`,
		`{{ 3 ** 40 }}`:                     `past the largest integer`,
		`{{ int(1e30) }}`:                   `past the largest integer`,
		`{{ 10.5 ** 400 }}`:                 `not a number`,
		`{{ nope }}`:                        `unknown name "nope"`,
		`{{ input.id + }}`:                  `[invalid_expression]`,
		`{{ input.id`:                       `no closing }}`,
		`{{ }}`:                             `empty`,
	} {
		if got, err := render(t, string(JSON(template))); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "<nil>") {
			t.Errorf("%s\n got %s, %v\nwant an error with %q", template, got, err, want)
		}
	}
}

func TestValueKeepsItsStructure(t *testing.T) {
	got, err := render(t, `{"a": "{{ args.given }}", "b": "{{ args.absent }}", "c": "{{ args?.absent }}", "d": "{{ args.nested.absent }}",
		"e": "{{ args.absent ?? 1 }}", "empty": "", "null": null, "list": [0, false, "{{ input.message }}"], "{{ key }}": 1}`)
	const want = `{"a":"yes","e":1,"empty":"","list":[0,false,"{{ input.secret }}"],"null":null,"{{ key }}":1}`
	if err != nil || got != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestAConditionMustBeTrueOrFalse(t *testing.T) {
	e, _ := ParseExpr("input.none")
	if _, err := e.Bool(testEnv); err == nil || !strings.Contains(err.Error(), "true or false, and this gave nil") {
		t.Errorf("got %v", err)
	}
}

func TestKeysThatBecomeAlikeKeepTheirValues(t *testing.T) {
	data, _ := ParseJSON([]byte(`{"a": true, "b": false, "c": null}`))
	if got := string(JSON(MapText(data, func(string) string { return "x" }))); got != `{"x":true,"x 2":false,"x 3":null}` {
		t.Errorf("got %s", got)
	}
}
