package flow_test

import (
	"strings"
	"testing"

	"tenon/graph"
	"tenon/nodes/builtin"
)

func TestTriggersAreCheckedAsTheGraphCompiles(t *testing.T) {
	const needsDay = "schema: {type: object, required: [day]}, "
	for settings, want := range map[string]string{
		`webhook: {}`: "",
		`webhook: github, user: "{{ input.id }}", schedule: "@daily"`:                       "",
		needsDay + `schedule: {cron: "@daily", input: {day: "{{ trigger.scheduled_at }}"}}`: "",

		`webhook: gitlab`:                                  `did you mean "github"`,
		`webhook: {respond: output, timeout: 6m}`:          "at most 5m",
		`webhook: none, user: "{{ run.id }}"`:              "user is read before there is a run",
		`webhook: none, delivery_id: input.id`:             "only the first would run",
		`user: "{{ input.id }}"`:                           "no effect without a webhook",
		`schedule: "0 25 * * *"`:                           "schedule.cron: ",
		`schedule: {cron: "@daily", timezone: Mars}`:       "schedule.timezone: ",
		`schedule: {cron: "@daily", input: "{{ input }}"}`: `unknown name "input"`,
		needsDay + `schedule: "@daily"`:                    "every tick would be refused",
	} {
		source := "version: 1\nname: g\nnodes:\n  start: {type: input, settings: {" + settings + "}}\n"
		_, report := graph.Compile([]byte(source), builtin.Registry(), nil)
		if got := report.Problems.In("g"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
}
