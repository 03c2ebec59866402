package web

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
	"tenon/runtime"
	"tenon/store"
)

// The properties of the input that a chat fills.
const (
	chatMessageField = "message"
	chatFilesField   = "files"
	chatSystemField  = "system"
)

// chatForm is how a conversation becomes a graph's input.
type chatForm struct {
	plan *graph.Plan
	// field takes the message's text. It is "" if the input is that text.
	field string
	// declared names the properties of the input's schema.
	declared []string
}

// chatFormOf refuses a graph that a message cannot start, or that has nothing to answer with.
func chatFormOf(plan *graph.Plan) (chatForm, error) {
	form := chatForm{plan: plan}
	unfit := func(why string, args ...any) (chatForm, error) {
		return form, refuse(http.StatusBadRequest, "not_a_chat", "the graph %q cannot be chatted with: %s", plan.Name, fmt.Sprintf(why, args...))
	}
	if !slices.ContainsFunc(plan.Steps, func(n *graph.Node) bool { return n.Shape.Response }) {
		return unfit("it has no output.response to answer with")
	}
	schema := outlineOf(plan.Entry.Shape.Input)
	if schema.is("string") {
		return form, nil
	}
	if !schema.allows("object") {
		return unfit("its input is neither text nor an object")
	}
	form.declared = slices.Collect(maps.Keys(schema.Properties))
	reserved := func(name string) bool { return name == chatFilesField || name == chatSystemField }
	required := slices.DeleteFunc(schema.Required, reserved)
	texts := slices.DeleteFunc(slices.Clone(form.declared), func(name string) bool { return reserved(name) || !schema.property(name).is("string") })
	switch {
	case len(required) > 1 || len(required) == 1 && !schema.property(required[0]).allows("string"):
		return unfit("a message fills one text property, and its input requires %s", strings.Join(required, ", "))
	case len(required) == 1:
		form.field = required[0]
	case len(form.declared) == 0 || slices.Contains(form.declared, chatMessageField):
		form.field = chatMessageField
	case len(texts) == 1:
		form.field = texts[0]
	default:
		return unfit("give its input a text property named %s, or require exactly one", chatMessageField)
	}
	return form, nil
}

// start stores the last message's files, and returns a start that lacks only its graph.
func (f chatForm) start(ctx context.Context, req chatRequest, files nodes.Files) (runtime.Start, error) {
	start := runtime.Start{User: cmp.Or(req.User, req.SafetyIdentifier)}
	system, messages, err := req.transcript()
	if err != nil {
		return start, err
	}
	declaresFiles := slices.Contains(f.declared, chatFilesField)
	last := messages[len(messages)-1]
	if len(last.uploads) > 0 && !declaresFiles && f.plan.Entry.Shape.Input.IsSet() {
		return start, unsupportedChat("messages: the graph %q takes no files, since its input's schema has no property %s", f.plan.Name, chatFilesField)
	}
	var attached []nodes.File
	for _, upload := range last.uploads {
		file, err := files.Put(ctx, upload)
		if err != nil {
			return start, err
		}
		attached = append(attached, file)
	}
	for _, m := range messages[:len(messages)-1] {
		start.History = withSpeech(start.History, m)
	}
	// A repeat of an Idempotency-Key must have the same earlier messages too.
	start.Asked = store.Digest(graph.JSON(start.History))
	if f.field == "" {
		start.Input = graph.JSON(last.text)
		return start, nil
	}
	input := map[string]any{f.field: last.text}
	if declaresFiles || len(attached) > 0 {
		input[chatFilesField] = list(attached)
	}
	if slices.Contains(f.declared, chatSystemField) {
		input[chatSystemField] = system
	}
	start.Input = graph.JSON(input)
	return start, nil
}

// withSpeech adds an earlier message to the turns, each of which the user begins. As in any conversation, its files leave only their names.
func withSpeech(turns []nodes.Turn, m said) []nodes.Turn {
	text := []byte(m.text)
	for _, upload := range m.uploads {
		text = fmt.Appendf(text, "\n\n[Attached to this message, and no longer shown: %q]", cmp.Or(upload.Name, "file"))
	}
	speech := nodes.Speech{Role: m.role, Text: string(text)}
	if strings.TrimSpace(speech.Text) == "" { // Providers refuse an empty message.
		return turns
	}
	if speech.Role == "user" || len(turns) == 0 {
		turns = append(turns, nodes.Turn{})
	}
	turn := &turns[len(turns)-1]
	turn.Speeches = append(turn.Speeches, speech)
	return turns
}

// speaker returns the agent whose first words are sure to be the output, unless a call fails, or "".
// That takes an output which is just its text, with nothing in it, after it or beside it that could turn the text down.
func (f chatForm) speaker() string {
	steps := f.plan.Steps
	if len(steps) < 2 {
		return ""
	}
	agent, end := steps[len(steps)-2], steps[len(steps)-1]
	if !end.Shape.Yields.Is("nodes."+agent.ID+".text") || !agent.Shape.Streams || agent.Shape.Revises || len(agent.Tools) > 0 || agent.Handles() {
		return ""
	}
	if slices.ContainsFunc(steps[:len(steps)-2], func(n *graph.Node) bool { return !agent.Follows(n) }) {
		return ""
	}
	return agent.ID
}
