package web

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestNextTimes(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	a := s.expect(call{route: "GET /next-times?cron=30+9+*+*+*&timezone=Asia/Kolkata", status: 200, want: fields{"times.#": "5", "problem": ""}})
	if at := a.text("times.4"); !strings.HasSuffix(at, "T09:30:00+05:30") {
		t.Errorf("the fifth time is %s", at)
	}
	a = s.expect(call{route: "GET /next-times?cron=@daily&timezone=Mars", status: 200, want: fields{"times": "[]"}})
	if !strings.Contains(a.text("problem"), "not a time zone") {
		t.Error(a.body)
	}
}

func TestAScheduleSkipsWhileItsRunWaitsAndEndsWithItsVersion(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const source = `version: 1
name: clock
nodes:
  start: {type: input, settings: {%s}}
  pause: {type: wait, settings: {for: 1h}}
edges: [{from: start, to: pause}]
`
	state := call{route: "GET /graphs/clock/schedule", status: 200}
	// await returns the ticks with an outcome, once there are n.
	await := func(n int, outcome string) []gjson.Result {
		for since := time.Now(); time.Since(since) < patience; time.Sleep(20 * time.Millisecond) {
			if ticks := gjson.Get(s.expect(state).body, `ticks.#(outcome=="`+outcome+`")#`).Array(); len(ticks) >= n {
				return ticks
			}
		}
		t.Fatalf("no tick was %s", outcome)
		return nil
	}

	s.publish("clock", fmt.Sprintf(source, `schedule: "@yearly"`))
	for range 2 {
		s.publish("clock", fmt.Sprintf(source, `schedule: "* * * * * *"`))
	}
	waiting := await(1, "skipped")[0].Get("run").String()
	s.expect(call{route: "GET /runs?graph=clock", status: 200, want: fields{"runs.#.id": `["` + waiting + `"]`}})
	s.expect(call{route: "POST /runs/" + waiting + "/cancel", status: 200})
	second := await(2, "started")[0].Get("run").String()
	s.expect(call{route: "GET /runs/" + second, status: 200, want: fields{"version": "3", "input": "{}"}})

	s.publish("clock", fmt.Sprintf(source, ""))
	state.want = fields{"cron": "", "next_at": ""}
	times := strings.Split(strings.Trim(s.expect(state).raw("ticks.#.at"), "[]"), ",")
	if len(slices.Compact(slices.Clone(times))) != len(times) {
		t.Errorf("a time came twice: %s", times)
	}
}
