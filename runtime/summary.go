package runtime

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tenon/nodes"
)

// Summary is what a run's events add up to.
type Summary struct {
	Agents []AgentSummary `json:"agents" doc:"One for each time that an agent ran, in order."`
	Time   TimeSplit      `json:"time"`
}

// TimeSplit says where a run's time went. What ran in parallel is added up, so the parts can exceed the whole.
type TimeSplit struct {
	Model     millis `json:"model_ms"`
	RetryWait millis `json:"retry_wait_ms"`
	Tools     millis `json:"tools_ms" doc:"Reads and writes, by tools, steps and outputs."`
	Judge     millis `json:"judge_ms"`
	People    millis `json:"people_ms" doc:"From each question to its answer."`
}

func (t TimeSplit) String() string {
	return fmt.Sprintf("model %s, retry wait %s, tools %s, judge %s, people %s",
		t.Model.duration(), t.RetryWait.duration(), t.Tools.duration(), t.Judge.duration(), t.People.duration())
}

// AgentSummary is what one agent did.
type AgentSummary struct {
	Node string `json:"node"`
	Step string `json:"step" doc:"Its address, which tells apart the calls of an agent that is a tool."`

	Recalled        int       `json:"recalled" doc:"Lessons, notes and earlier turns."`
	Lessons         int       `json:"lessons" doc:"Those put into the prompt."`
	Searches        int       `json:"searches"`
	Promoted        []string  `json:"promoted"`
	Scores          []float64 `json:"scores" doc:"Each judged candidate's."`
	Iterations      int       `json:"iterations"`
	Rewrites        int       `json:"rewrites"`
	ProviderRetries int       `json:"provider_retries"`
	StopReason      string    `json:"stop_reason,omitempty" doc:"Absent while it has not stopped."`

	MostProviderRetries int          `json:"most_provider_retries" doc:"The most that one call needed, which is what provider_retries limits."`
	Limits              *AgentLimits `json:"limits,omitempty" doc:"Absent if its journal does not have them."`

	Stages []Stage `json:"stages" doc:"The same in words: Memory, State, ToolSearch, Judge, Loop."`

	// asked says that it looked for memories, and prompted what it then put into its prompt.
	asked    bool
	prompted struct{ Lessons, Notes, Turns int }
	fellBack string
}

// AgentLimits are an agent's limits on its three reasons for calling the model again.
type AgentLimits struct {
	ProviderRetries int `json:"provider_retries"`
	MaxIterations   int `json:"max_iterations"`
	MaxRetries      int `json:"max_retries"`
}

// Stage is one part of an agent's line.
type Stage struct {
	Name     string `json:"name"`
	Happened bool   `json:"happened"`
	Text     string `json:"text"`
}

// String gives the agent's one line.
func (a AgentSummary) String() string {
	parts := make([]string, len(a.Stages))
	for i, stage := range a.Stages {
		parts[i] = stage.Name + ": " + stage.Text
	}
	return strings.Join(parts, " → ")
}

// summarizer folds events into a Summary. It knows agents by their events alone.
type summarizer struct {
	agents []*AgentSummary
	byNode map[string][]*AgentSummary
	time   TimeSplit
}

func (s *summarizer) apply(e Event) {
	if e.Type == "agent.started" {
		a := &AgentSummary{Node: e.Node, Step: e.Step[:strings.LastIndex(e.Step, "/")]}
		a.Limits = dataOf[struct{ Limits *AgentLimits }](e).Limits
		s.agents, s.byNode[e.Node] = append(s.agents, a), append(s.byNode[e.Node], a)
	}
	for _, a := range slices.Backward(s.byNode[e.Node]) {
		if e.Step == a.Step || under(e.Step, a.Step) {
			a.apply(e)
			break
		}
	}
}

func (a *AgentSummary) apply(e Event) {
	switch e.Type {
	case eventMemoryRecalled, eventHistoryRecalled:
		found := dataOf[struct{ Memories, Turns []json.RawMessage }](e)
		a.asked, a.Recalled = true, a.Recalled+len(found.Memories)+len(found.Turns)
	case "agent.prompted":
		a.prompted = dataOf[struct{ Lessons, Notes, Turns int }](e)
		a.Lessons = a.prompted.Lessons
	case "tool.searched":
		a.Searches++
		for _, name := range dataOf[struct{ Promoted []string }](e).Promoted {
			if !slices.Contains(a.Promoted, name) {
				a.Promoted = append(a.Promoted, name)
			}
		}
	case "judge.scored":
		a.Scores = append(a.Scores, dataOf[struct{ Score float64 }](e).Score)
	case "agent.rewriting":
		a.Rewrites++
	case eventModelResponded:
		a.Iterations++
	case eventModelRetried, string(nodes.ActJudge) + callRetried:
		a.ProviderRetries++
		a.MostProviderRetries = max(a.MostProviderRetries, dataOf[modelFailure](e).Attempt)
	case string(nodes.ActModel) + callFallback, string(nodes.ActJudge) + callFallback:
		a.fellBack = string(dataOf[fallback](e).To)
	case eventNodeFinished, eventNodeFailed, eventToolFinished:
		end := dataOf[struct {
			Error  nodes.Error
			Result struct {
				StopReason string `json:"stop_reason"`
			}
		}](e)
		a.StopReason = cmp.Or(end.Error.Code, end.Result.StopReason)
	}
}

// summary gives an agent that the run's end cut short the stop reason cancelled.
func (s *summarizer) summary(ended bool) Summary {
	summary := Summary{Agents: make([]AgentSummary, len(s.agents)), Time: s.time}
	for i, folded := range s.agents {
		a := *folded
		if a.Promoted, a.Scores = append([]string{}, a.Promoted...), append([]float64{}, a.Scores...); ended {
			a.StopReason = cmp.Or(a.StopReason, string(Cancelled))
		}
		a.Stages = a.stages()
		summary.Agents[i] = a
	}
	return summary
}

func (a AgentSummary) stages() []Stage {
	stage := func(name string, happened bool, text, otherwise string) Stage {
		if !happened {
			text = otherwise
		}
		return Stage{Name: name, Happened: happened, Text: text}
	}
	scores := make([]string, len(a.Scores))
	for i, score := range a.Scores {
		scores[i] = fmt.Sprintf("%.2f", score)
	}
	state := counted(a.Lessons, "lesson", "lessons")
	if a.prompted.Notes > 0 {
		state += ", " + counted(a.prompted.Notes, "note", "notes")
	}
	if a.prompted.Turns > 0 {
		state += ", " + counted(a.prompted.Turns, "turn", "turns")
	}
	loop := counted(a.Iterations, "iteration", "iterations") + ", " + counted(a.Rewrites, "rewrite", "rewrites") + ", " +
		counted(a.ProviderRetries, "provider retry", "provider retries")
	if a.fellBack != "" {
		loop += ", fell back to " + a.fellBack
	}
	return []Stage{
		stage("Memory", a.asked, fmt.Sprint(a.Recalled, " recalled"), "not used"),
		stage("State", a.Lessons+a.prompted.Notes+a.prompted.Turns > 0, state+" in the prompt", "nothing added"),
		stage("ToolSearch", a.Searches > 0, counted(a.Searches, "search", "searches")+", promoted "+cmp.Or(strings.Join(a.Promoted, ", "), "none"), "no search"),
		stage("Judge", len(scores) > 0, strings.Join(scores, ", "), "not judged"),
		stage("Loop", true, loop+"; "+cmp.Or(a.StopReason, "not stopped yet"), ""),
	}
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
