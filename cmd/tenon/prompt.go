package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"strings"

	"tenon/graph"
	"tenon/runtime"
)

// showQuestion shows all of a request, since it is what a yes would send.
func showQuestion(out *printer, question runtime.Pending) {
	if question.Form {
		out.printf("\n%s asks:\n%s%s\n", question.Node, gutter, strings.ReplaceAll(strings.TrimSpace(question.Reason), "\n", "\n"+gutter))
		if question.Parameters != nil {
			out.printf("Its fields are %s\n%s\n", strings.Join(fieldNames(question), ", "), indented(question.Args, "  "))
		}
		return
	}
	state := "needs approval"
	if question.Kind == runtime.PendingInDoubt {
		state = "is in doubt"
	}
	out.printf("\n%s %s. %s\n%s\n", question.Node, state, oneLine(question.Reason), indented(question.Preview, "  "))
	for _, earlier := range question.Earlier {
		out.printf("  Earlier, in run %s: %s, %s, %s\n", earlier.Run, earlier.Node, oneLine(earlier.Destination), earlier.Status)
	}
}

func fieldNames(form runtime.Pending) []string {
	schema, _ := graph.Parse(form.Parameters) // The runtime wrote it.
	return schema.Get("properties").Keys
}

func showQuestions(pending []runtime.Pending) {
	for _, question := range pending {
		showQuestion(stderr, question)
	}
}

// A prompt asks the person at the terminal. No answer is the default.
type prompt struct {
	in  *bufio.Reader
	out *printer
}

func newPrompt(in io.Reader, out *printer) *prompt { return &prompt{bufio.NewReader(in), out} }

// ask reports false if the input ends, or ctx does. After that it must not be called again.
func (p *prompt) ask(ctx context.Context, question runtime.Pending) (runtime.Decision, bool) {
	choices := "Send it? [a]pprove, [r]eject: "
	switch {
	case question.Kind == runtime.PendingInDoubt:
		choices = "Check with the receiver. Type delivered, resend or fail: "
	case question.Args != nil:
		choices = "Send it? [a]pprove, [e]dit, [r]eject: "
	}
	instead := "Approve with these instead"
	if question.Form {
		choices, instead = strings.Replace(choices, "Send it?", "Your answer?", 1), "Approve with these fields changed"
	}
	for {
		word, ok := p.line(ctx, choices)
		if !ok {
			return runtime.Decision{}, false
		}
		decision := runtime.Decision{ID: question.ID, Decision: choiceOf(question.Kind, word)}
		switch {
		case decision.Decision == runtime.Reject:
			decision.Reason, ok = p.line(ctx, "Why? (optional): ")
			return decision, ok
		case decision.Decision == edit && question.Args != nil:
			p.out.printf("The arguments are %s\n", question.Args)
			args, ok := p.line(ctx, instead+" (JSON on one line; empty to go back): ")
			// The engine reads null as no edit, which would approve the old arguments.
			if !ok || strings.HasPrefix(args, "{") {
				decision.Decision, decision.Args = runtime.Approve, json.RawMessage(args)
				return decision, ok
			}
			if args != "" {
				p.out.printf("The arguments must be a JSON object.\n")
			}
		case decision.Decision != "" && decision.Decision != edit:
			return decision, true
		}
	}
}

// edit is the prompt's own choice. It becomes an approval with other arguments.
const edit runtime.Choice = "edit"

// choiceOf returns "" for a word that answers nothing. A write in doubt takes only
// whole words: a letter meant for an approval must not send it twice.
func choiceOf(kind runtime.PendingKind, word string) runtime.Choice {
	choices := map[string]runtime.Choice{
		"a": runtime.Approve, "approve": runtime.Approve, "y": runtime.Approve, "yes": runtime.Approve,
		"r": runtime.Reject, "reject": runtime.Reject, "n": runtime.Reject, "no": runtime.Reject,
		"e": edit, "edit": edit,
	}
	if kind == runtime.PendingInDoubt {
		choices = map[string]runtime.Choice{"delivered": runtime.MarkDelivered, "resend": runtime.Resend, "fail": runtime.Fail}
	}
	return choices[strings.ToLower(word)]
}

// line reads one line. A read cannot be interrupted, so ctx leaves it behind.
func (p *prompt) line(ctx context.Context, label string) (string, bool) {
	if ctx.Err() != nil {
		return "", false
	}
	p.out.printf("%s", label)
	lines := make(chan string, 1)
	go func() {
		defer close(lines)
		if line, err := p.in.ReadString('\n'); err == nil {
			lines <- line
		}
	}()
	select {
	case line, ok := <-lines:
		if !ok {
			p.out.printf("\n")
		}
		return strings.TrimSpace(line), ok
	case <-ctx.Done():
		return "", false
	}
}
