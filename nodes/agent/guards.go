package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
	"tenon/nodes/model"
)

// The points of a round where guards stand.
const (
	beforeModel = "before_model"
	afterModel  = "after_model"
	beforeTool  = "before_tool"
	roundEnd    = "round_end"
)

// withheld is the Finish of a response that a guard blocked. Its text is the reason, and the journal has no more of it.
const withheld model.Finish = "withheld"

type guard struct {
	At      string        `json:"at" required:"true" enum:"before_model,after_model,before_tool,round_end" title:"Checks" titles:"Text on its way to the model|The model's response|A tool call's arguments|A round's results and candidate" help:"Where in each round it stands: before or after the model, before a tool, or at the end."`
	PII     []string      `json:"pii" enum:"email,phone,card,iban,ssn" title:"Personal data" oneof:"Looks for" titles:"Email|Phone|Card|IBAN|SSN" unset:"none" help:"Kinds of personal data to look for."`
	Pattern graph.Pattern `json:"pattern" oneof:"Looks for" unset:"none" help:"A regular expression to look for."`
	When    graph.Expr    `json:"when" sees:"text call counts" title:"Condition" oneof:"Looks for" unset:"none" help:"Blocks if true. It reads text, counts, and before a tool call.tool and call.args."`
	Action  string        `json:"action" enum:"block,redact" default:"block" titles:"Block|Redact" help:"Blocking ends the agent with policy_blocked. Redacting replaces what was found."`
	Message string        `json:"message" use:"rare" unset:"a standard text" help:"The error's message, or what stands in for redacted text."`
}

func (g guard) addTo(shape *graph.Shape, field string) {
	shape.Bars = append(shape.Bars, graph.Bar{Name: "a guard at " + g.At, Terms: fmt.Sprint(g.When, g.Pattern.Regexp, g.PII, g.Action)})
	tests := slices.DeleteFunc([]bool{g.When.IsSet(), g.Pattern.Regexp != nil, len(g.PII) > 0}, func(set bool) bool { return !set })
	switch {
	case len(tests) != 1:
		shape.Invalid(field, "a guard has exactly one of when, pattern and pii")
	case g.When.IsSet() && g.Action == "redact":
		shape.Invalid(field+".action", "when finds no text to redact; use pattern or pii, or the action block")
	}
}

func (s *settings) guarded(point string) bool {
	return slices.ContainsFunc(s.Guards, func(g guard) bool { return g.At == point })
}

// screen applies a point's guards in order, redacting the texts in place. It returns why one blocks, or "".
// c is the call, before a tool.
func (l *loop) screen(point, address string, c *call, texts ...*string) (blocks string) {
	for i, g := range l.Guards {
		if g.At != point {
			continue
		}
		why := cmp.Or(g.Message, fmt.Sprintf("guards[%d] blocked it at %s", i, point))
		if g.When.IsSet() {
			switch holds, err := g.When.Bool(l.guardEnv(c, texts)); {
			case err != nil && point == afterModel: // The error may quote the response.
				return fmt.Sprintf("guards[%d] could not be decided, so it blocks: {{ %s }} failed", i, g.When)
			case err != nil:
				return fmt.Sprintf("guards[%d] could not be decided, so it blocks: %v", i, err)
			case holds:
				return why
			}
			continue
		}
		for _, text := range texts {
			scrubbed := g.scrub(*text)
			if scrubbed == *text {
				continue
			}
			if g.Action == "block" {
				return why
			}
			*text = scrubbed
			l.step.Emit(fmt.Sprint(address, "/", point, "/", i), eventRedacted, guarding{At: point})
		}
	}
	return ""
}

func (l *loop) guardEnv(c *call, texts []*string) graph.Env {
	var all []string
	for _, text := range texts {
		if *text != "" {
			all = append(all, *text)
		}
	}
	tally, _ := graph.ParseJSON(graph.JSON(l.counts))
	env := l.step.Env().With("text", strings.Join(all, "\n")).With("counts", tally).With("call", nil)
	if c != nil {
		args, _ := graph.ParseJSON([]byte(*texts[0]))
		env = env.With("call", map[string]any{"tool": c.tool.Name, "args": args})
	}
	return env
}

// guard is screen, with a block as the agent's stop.
func (l *loop) guard(point, address string, c *call, texts ...*string) error {
	if why := l.screen(point, address, c, texts...); why != "" {
		return l.blocked(point, address, why)
	}
	return nil
}

func (l *loop) blocked(point, address, why string) error {
	l.candidate, l.verdict = nil, nil // What was blocked must not reach an error branch.
	l.step.Emit(address, eventBlocked, guarding{At: point, Message: why})
	return nodes.Errorf(policyBlocked, "%s", why)
}

// mask hides what the guards at these points look for, whatever their action. It is for text
// that is stored, recalled or shown to the judge, where a block would come too late or never end.
func (l *loop) mask(text string, points ...string) string {
	for _, g := range l.Guards {
		if slices.Contains(points, g.At) {
			text = g.scrub(text)
		}
	}
	return text
}

// withheldText stands in for text that a guard would block.
const withheldText = "[Withheld by a guard.]"

// wouldBlock reports whether a guard at these points will block this text, when its turn comes.
func (l *loop) wouldBlock(text string, points ...string) bool {
	return slices.ContainsFunc(l.Guards, func(g guard) bool {
		if g.Action != "block" || !slices.Contains(points, g.At) {
			return false
		}
		if !g.When.IsSet() {
			return g.scrub(text) != text
		}
		holds, err := g.When.Bool(l.guardEnv(nil, []*string{&text}))
		return holds || err != nil
	})
}

// early gives a result that is needed before its guards have had their turn: for the judge, or for later turns.
func (l *loop) early(result string) string {
	if l.wouldBlock(result, beforeModel, roundEnd) {
		return withheldText
	}
	return l.mask(result, beforeModel, roundEnd)
}

// remark gives words about the candidate, which may quote it before round_end has had its turn.
func (l *loop) remark(text string) string {
	if l.wouldBlock(l.candidate.Text, roundEnd) {
		return withheldText
	}
	return l.mask(text, roundEnd)
}

// responseScreen is nil unless there is an after_model guard.
func (l *loop) responseScreen() func(model.Response) model.Response {
	if !l.guarded(afterModel) {
		return nil
	}
	return func(r model.Response) model.Response {
		before := string(graph.JSON(r))
		r.Calls = slices.Clone(r.Calls)
		texts := []*string{&r.Text}
		for i := range r.Calls {
			texts = append(texts, &r.Calls[i].Args)
			if _, known := l.tools.byWire[r.Calls[i].Name]; !known { // Then the name is the model's own text.
				texts = append(texts, &r.Calls[i].Name)
			}
		}
		if why := l.screen(afterModel, l.round, nil, texts...); why != "" {
			return model.Response{Finish: withheld, Text: why, Usage: r.Usage}
		}
		// Reasoning is no answer, so it blocks nothing. But viewers see it, and the replay repeats it all.
		if r.Reasoning = l.mask(r.Reasoning, afterModel); string(graph.JSON(r)) != before {
			r.Replay = nil
		}
		return r
	}
}

// guardCall returns the arguments to use. A redaction that breaks the schema is a fault, for the model to hear.
func (l *loop) guardCall(c *call, address string, args json.RawMessage) (_ json.RawMessage, fault *nodes.Error, err error) {
	text := string(args)
	if err := l.guard(beforeTool, address, c, &text); err != nil || text == string(args) {
		return args, nil, err
	}
	args, fault = checkArgs(c.tool, text)
	return args, fault, nil
}

// endRound guards the round's results, and its candidate.
func (l *loop) endRound(calls []*call, accepted bool) error {
	var texts []*string
	for _, c := range calls {
		texts = append(texts, &c.reply)
	}
	if l.candidate == nil {
		return l.guard(roundEnd, l.round, nil, texts...)
	}
	before := l.candidate.Text
	if err := l.guard(roundEnd, l.round, nil, append(texts, &l.candidate.Text)...); err != nil || l.candidate.Text == before {
		return err
	}
	if l.candidate.Data = nil; accepted && l.parseAnswer() != nil {
		return l.blocked(roundEnd, l.round, "once redacted, the answer does not match output_schema")
	}
	return nil
}

// maskCandidate gives an error branch the last candidate, whose round may have stopped before its round_end guards.
func (l *loop) maskCandidate() *candidate {
	if l.candidate == nil || l.wouldBlock(l.candidate.Text, roundEnd) {
		return nil
	}
	masked := candidate{Text: l.mask(l.candidate.Text, roundEnd)}
	if data := l.mask(string(l.candidate.Data), roundEnd); json.Valid([]byte(data)) {
		masked.Data = json.RawMessage(data)
	}
	return &masked
}
